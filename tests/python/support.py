"""The program beside the module, and the files that both read."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytellurion as tl
import rasterio
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(tl.__file__).parent / "bin/tellurion"
APOPHIS = ROOT / "examples/apophis.csv"
UTM = "EPSG:32632"
TRANSFORM = rasterio.Affine(20, 0, 640_000, 0, -20, 5_190_000)
PLACE = 640_810.0, 5_189_390.0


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
