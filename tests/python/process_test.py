"""The module as a guest in somebody's interpreter."""

import ast
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytellurion as tl
import pytest
import rasterio
from support import APOPHIS, PROGRAM, ROOT, TRANSFORM, UTM, command, hills, python, same_bits

HEADLESS = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}


@pytest.mark.parametrize("first", ["pytellurion", "h5py, rasterio, pyproj"])
def test_beside_other_copies_of_hdf5_gdal_and_proj_with_no_display(first: str, dem: Path) -> None:
    code = f"""
import locale, {first}
import pytellurion as tl, h5py, rasterio, pyproj
dem = tl.open("dem.tif").terrain
dem.save("dem.h5")
with h5py.File("dem.h5") as ours, rasterio.open("dem.tif") as theirs:
    assert (ours["dem"][:] == theirs.read(1)).all() and theirs.crs.to_epsg() == 32632
east, north = pyproj.Transformer.from_crs(32632, 4326, always_xy=True).transform(640810, 5189390)
assert abs(tl.at("dem.h5", (640810, 5189390)).longitude_deg - east) < 1e-9
print(tl.render(dem, size=(40, 30)).shape, locale.setlocale(locale.LC_NUMERIC))
"""
    assert python(code, env=HEADLESS | {"LC_ALL": "C.UTF-8"}) == "(30, 40, 4) C\n"


def test_the_helper_works_with_another_version_of_gdal(dem: Path) -> None:
    home = Path(rasterio.__file__).parent
    libraries = home.with_suffix(".libs")
    # The helper takes the highest number that it finds.
    Path("libgdal.so.66").symlink_to(next(libraries.glob("libgdal*")))
    Path("helper").write_text(
        f"#!/bin/sh\nLD_LIBRARY_PATH={Path.cwd()}:{libraries} PROJ_DATA={home}/proj_data "
        f'exec {PROGRAM}-gdal "$@"'
    )
    Path("helper").chmod(0o755)
    code = "import pytellurion as tl; tl.open('dem.tif').terrain.save('copy.tif')"
    python(code, env=os.environ | {"TELLURION_GDAL_HELPER": str(Path("helper").resolve())})
    with rasterio.open(dem) as before, rasterio.open("copy.tif") as after:
        assert same_bits(before.read(1), after.read(1))
        assert (after.crs.to_epsg(), after.transform) == (32632, TRANSFORM)


def test_only_numpy_is_needed() -> None:
    code = """
import sys, pytellurion as tl
tl.propagate(tl.Bodies.generate(3), "2026-02-01").body
print({"pandas", "xarray", "astropy", "rasterio", "h5py"} & {*sys.modules})
"""
    assert python(code) == "set()\n"


def test_ctrl_c_stops_a_long_call_which_shows_progress_and_lets_threads_run() -> None:
    code = """
import contextlib, io, os, signal, threading, time, pytellurion as tl
tl.show_progress(True)
bodies, shown = tl.Bodies.generate(200_000), io.StringIO()
def interrupt():
    while "%" not in shown.getvalue():
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGINT)
threading.Thread(target=interrupt).start()
try:
    with contextlib.redirect_stderr(shown):
        tl.propagate(bodies, "2600-01-01", device="cpu")
except KeyboardInterrupt:
    print(tl.propagate(bodies[:2], "2026-02-01").position.shape)
"""
    assert python(code) == "(2, 3)\n"


def test_threads_get_the_same_answers() -> None:
    def work(_: int) -> object:
        return tl.propagate(APOPHIS, "2027-01-01").position

    with ThreadPoolExecutor(4) as pool:
        assert all(same_bits(one, work(0)) for one in pool.map(work, range(4)))


def test_a_forked_child_is_told_what_to_do_and_does_not_hang() -> None:
    code = """
import os, pytellurion as tl
tl.Bodies.generate(3)
if os.fork() == 0:
    try:
        tl.Bodies.generate(3)
    except tl.Error as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
"""
    assert "spawn" in python(code)


def test_the_window_and_a_session_take_arrays(monkeypatch: pytest.MonkeyPatch) -> None:
    data = tl.Terrain(hills(), TRANSFORM, UTM, name="hills"), tl.Bodies.generate(10)
    tl.save_session("both.tellurion", *data)
    again = tl.open("both.tellurion")
    assert same_bits(again.terrain, hills()) and same_bits(again.bodies.position, data[1].position)
    if "DISPLAY" not in os.environ:
        pytest.skip("there is no display")
    window = tl.show(*data)
    try:
        search = ["xdotool", "search", "--sync", "--pid", str(window.pid), "--name", "Python"]
        assert subprocess.check_output(search, timeout=100)
    finally:
        window.terminate()
    assert window.wait() == 0
    monkeypatch.delenv("DISPLAY")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(tl.Error, match="display"):
        tl.show(*data)


def test_the_command_the_version_and_the_lists() -> None:
    version = subprocess.check_output([sys.executable, "-m", "pytellurion", "--version"], text=True)
    assert version == command("--version") == f"tellurion {tl.__version__}\n"
    assert "cpu" in tl.devices().id and "terrain.exaggeration" in tl.settings().key


def test_the_stub_names_what_the_module_has_and_all_that_is_public_has_a_docstring() -> None:
    stub = ast.parse((ROOT / "python/pytellurion/_native.pyi").read_text())
    declared = {
        node.name: len(node.args.posonlyargs)
        for node in stub.body
        if isinstance(node, ast.FunctionDef)
    }
    # nanobind's docstring is the signature, in which arguments without names are arg, or arg0...
    bound = {
        name: len(re.findall(r"\barg\d*:", member.__doc__))
        for name, member in vars(tl._native).items()
        if callable(member) and not isinstance(member, type)
    }
    assert declared == bound
    assert all(getattr(tl, name).__doc__ for name in tl.__all__)
