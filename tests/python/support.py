"""The program beside the module, and the files that both read."""

import contextlib
import json
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pyproj
import pytellurion as tl
import rasterio
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(tl.__file__).parent / "bin/tellurion"
APOPHIS = ROOT / "examples/apophis.csv"
UTM = "EPSG:32632"
TRANSFORM = rasterio.Affine(20, 0, 640_000, 0, -20, 5_190_000)
PLACE = 640_810.0, 5_189_390.0
DEVICES = [str(one) for one in tl.devices().id[tl.devices().usable]]


def command(*words: object) -> str:
    return subprocess.check_output([PROGRAM, *map(str, words)], text=True)


def report(*words: object) -> Any:
    return json.loads(command(*words, "--json", "--device", "cpu"))


def python(code: str, **options: Any) -> str:
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120, **options)


def hills(rows: int = 90, columns: int = 120, east: float = 0) -> NDArray[np.float32]:
    y, x = np.mgrid[:rows, :columns]
    waves = 90 * np.sin((x - east) / 7) * np.cos(y / 9) + 40 * np.sin((x - east + 2 * y) / 13)
    return np.asarray(2500 + waves, np.float32)


def write_tiff(
    path: str | Path, array: NDArray[Any], transform: Any = TRANSFORM, crs: str = UTM
) -> Path:
    rows, columns = array.shape
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, crs, transform, array.dtype) as file:
        file.write(array, 1)
    return Path(path)


def box(west: float, south: float, east: float, north: float) -> dict[str, Any]:
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Polygon", "coordinates": [ring]}


def write_geojson(path: str | Path, geometry: dict[str, Any], crs: str = UTM) -> Path:
    feature = {"type": "Feature", "properties": {"name": "A"}, "geometry": geometry}
    named = {"type": "name", "properties": {"name": crs}}
    Path(path).write_text(
        json.dumps({"type": "FeatureCollection", "crs": named, "features": [feature]})
    )
    return Path(path)


def same_bits(a: Any, b: Any) -> bool:
    first, second = np.asarray(a), np.asarray(b)
    return (
        first.size > 0
        and first.dtype == second.dtype
        and np.array_equal(first, second, equal_nan=True)
    )


def attempt(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *map(str, words)], text=True, capture_output=True, timeout=120)


def refusal(*words: object) -> str:
    done = attempt(*words)
    assert done.returncode in (1, 2), done.stdout + done.stderr
    return done.stderr


def info(*words: object) -> Any:
    return json.loads(command("info", *words, "--json"))


def write_cf(path: str, values: Any, axes: Any, others: Any = (), **attributes: object) -> str:
    """The variable /z. `axes` and `others` have (name, values, attributes) for each."""
    with h5py.File(path, "w") as file:
        file["z"] = np.asarray(values, np.float32)
        file["z"].attrs.update({"units": "m"} | attributes)
        for name, places, notes in [*axes, *others]:
            file[name] = places
            file[name].attrs.update(notes)
        for dimension, (name, *_) in enumerate(axes):
            file[name].make_scale(name)
            file["z"].dims[dimension].attach_scale(file[name])
    return path


def utm_axes(rows: int, columns: int) -> list[Any]:
    """Those of TRANSFORM."""
    return [
        ("y", 5_189_990 - 20.0 * np.arange(rows), {"units": "m"}),
        ("x", 640_010 + 20.0 * np.arange(columns), {"units": "m"}),
    ]


def days(values: Any, units: str = "days since 2010-01-01") -> Any:
    return "time", np.asarray(values, float), {"units": units}


def centres(transform: Any, rows: int, columns: int) -> Any:
    row, column = np.mgrid[:rows, :columns] + 0.5
    return transform.c + transform.a * column, transform.f + transform.e * row


def reproject(source: str, target: str, x: Any, y: Any) -> Any:
    return pyproj.Transformer.from_crs(source, target, always_xy=True).transform(x, y)


@contextlib.contextmanager
def warnings_heard() -> Iterator[list[str]]:
    heard: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield heard
    heard += [str(one.message) for one in caught]
