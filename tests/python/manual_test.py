"""Runs the manual's examples as they are written, each page in a folder of its own."""

import gzip
import os
import re
import shutil
import subprocess
import warnings
from pathlib import Path

import h5py
import numpy as np
import pytest
import rasterio
from support import PROGRAM, ROOT, TRANSFORM, UTM, box, hills, write_geojson, write_tiff

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page: Path) -> list[str]:
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [
        line for line in lines if re.match(r"tellurion [a-z]+( |$)", line) and " bench" not in line
    ]


def name_of(page: Path) -> str:
    return str(page.relative_to(ROOT))


@pytest.fixture
def users_files() -> None:
    """What the manual supposes its reader to have."""
    Path("examples").symlink_to(ROOT / "examples")
    after = hills(east=0.4) + 2
    after[30:50, 40:70] -= 12
    for name, values in {
        "dem": hills(),
        "before": hills(),
        "after": after,
        "velocity": hills() - 2300,
    }.items():
        write_tiff(f"{name}.tif", values)
    with rasterio.open("ortho.tif", "w", "GTiff", 120, 90, 3, UTM, TRANSFORM, "uint8") as file:
        file.write(np.stack([hills(east=east) % 256 for east in (0, 9, 18)]).astype(np.uint8))
    with h5py.File("surfaces.nc", "w") as file:
        file["z"] = [hills() - 5 * step for step in range(7)]
        axes = {"time": np.arange(7) * 3650, "y": np.arange(90) * 30, "x": np.arange(120) * 30}
        for axis, (name, values) in zip(file["z"].dims, axes.items(), strict=True):
            file[name] = values
            file[name].attrs["units"] = "days since 1950-01-01" if name == "time" else "m"
            file[name].make_scale(name)
            axis.attach_scale(file[name])
    write_geojson("glacier.geojson", box(640_800, 5_189_000, 641_400, 5_189_400))
    shutil.copy(ROOT / "tests/fixtures/formats/mpc_orbits.dat", "MPCORB.DAT")
    Path("MPCORB.DAT.gz").write_bytes(gzip.compress(Path("MPCORB.DAT").read_bytes()))
    shutil.copy(ROOT / "tests/fixtures/formats/ascii_grid.asc", "old.asc")
    with h5py.File("survey.nc", "w") as file:
        file["bed"], file["surface"] = hills() - 100, hills()
    for tile in ("n37w119.hgt", "n37w120.hgt"):
        hills(1201, 1201).astype(">i2").tofile(tile)
    Path("log.csv").write_text("utc,ra_deg,dec_deg,radius_deg\n2026-03-01T04:05:06,150.1,2.2,90\n")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=name_of)
def test_python_examples(page: Path, users_files: None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default")
        exec(compile("".join(blocks(page, "python")), page, "exec"), {})


def made_small(line: str) -> str:
    line = re.sub(r"--count \d+", "--count 500", re.sub(r"--clones \d+", "--clones 500", line))
    if line.startswith("tellurion render") and " -o " in line:
        line = re.sub(r" --(size \d+x\d+(?= )|frames \d+|range \S+|dpi \d+)", "", line)
        line += " --dpi 72" if "mm " in line else " --size 320x240"
        line += " --frames 2" if re.search(r"\.mp4|%0", line) else ""
    return line.replace("risk.clones=10000", "risk.clones=500")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name_of)
def test_commands(page: Path, users_files: None, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(PROGRAM.parent), prepend=os.pathsep)
    lines = map(made_small, commands(page))
    failed = [line for line in lines if subprocess.run(["bash", "-xc", line]).returncode]
    assert not failed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page: Path) -> None:
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]
