#!/usr/bin/env python3
"""Time `tellurion measure --against --align --device cpu` beside xDEM, from files to a volume.

Both read the same two GeoTIFFs and one outline, fit Nuth and Kääb's shift on the ground outside it,
resample the later DEM and sum the change inside. Each runs in a process of its own, and Tellurion
starts with an empty cache. Needs the PyPI package xdem.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
CRS = "EPSG:32632"
WEST, NORTH, CELL = 400_000.0, 5_200_000.0, 10.0
SHIFT = (-11.0, 7.0, -2.5)
LOWERING = 20.0


def relief(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    heights = 2000 + 600 * np.sin(x / 2100) * np.cos(y / 1700)
    return np.asarray(heights + 90 * np.sin(x / 330 + 1) * np.sin(y / 410))


def write_inputs(folder: Path, side: int) -> float:
    """Returns the true change of volume."""
    low, high = side // 4 * CELL, side // 2 * CELL
    random = np.random.default_rng(1)
    transform = rasterio.transform.from_origin(WEST, NORTH, CELL, CELL)
    profile = {"width": side, "height": side, "count": 1, "dtype": "float32", "nodata": -9999}
    for name, (east, north, up), lowering in (("before", (0, 0, 0), 0), ("after", SHIFT, LOWERING)):
        path = folder / f"{name}.tif"
        with rasterio.open(path, "w", "GTiff", crs=CRS, transform=transform, **profile) as file:
            for top in range(0, side, 256):
                rows = np.arange(top, min(top + 256, side))
                x = (np.arange(side) + 0.5)[None, :] * CELL + east
                y = (rows + 0.5)[:, None] * CELL - north
                inside = (low < x) & (x < high) & (low < y) & (y < high)
                band = relief(x, y) - up - lowering * inside + random.normal(0, 0.5, inside.shape)
                file.write(band.astype("f4"), 1, window=((top, top + len(rows)), (0, side)))
    corners = [(low, low), (high, low), (high, high), (low, high), (low, low)]
    polygon = {"type": "Polygon", "coordinates": [[(WEST + x, NORTH - y) for x, y in corners]]}
    outline = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": CRS}},
        "features": [{"type": "Feature", "properties": {}, "geometry": polygon}],
    }
    (folder / "outline.geojson").write_text(json.dumps(outline))
    return -LOWERING * (high - low) ** 2


def measure_with_xdem() -> None:
    import geoutils
    import xdem

    before, after = xdem.DEM("before.tif"), xdem.DEM("after.tif")
    inside = geoutils.Vector("outline.geojson").create_mask(before)
    fit = xdem.coreg.NuthKaab()
    change = fit.fit_and_apply(before, after, inlier_mask=~inside, random_state=1) - before
    found = fit.meta["outputs"]["affine"]
    shift = [float(found[f"shift_{axis}"]) for axis in "xyz"]
    volume = float(change[inside].sum(dtype="f8")) * CELL**2
    print(json.dumps({"differences": [{"shift_m": shift, "net_m3": volume}]}))


def run(label: str, command: list[str], folder: Path, true_volume: float) -> float:
    """Prints the figures, and returns the CPU seconds of the process and its children."""
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{label} failed")
    found = json.loads(output)["differences"][0]
    seconds = usage.ru_utime + usage.ru_stime
    print(
        f"{label:18} {seconds:6.1f} s of CPU {usage.ru_maxrss / 1024:6.0f} MB, "
        f"shift off by {np.abs(np.subtract(found['shift_m'], SHIFT)).max():.3f} m, "
        f"volume by {abs(found['net_m3'] / true_volume - 1):.2%}"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8192, help="the side of the DEMs")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/tellurion")
    parser.add_argument("--xdem", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.xdem:
        measure_with_xdem()
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        volume = write_inputs(folder, arguments.size)
        flags = (
            "before.tif --against after.tif --inside outline.geojson --align --device cpu --json"
        )
        command = [str(arguments.program.resolve()), "measure", *flags.split()]
        ours = run("Tellurion", command, folder, volume)
        run("Tellurion, again", command, folder, volume)
        script = str(Path(__file__).resolve())
        theirs = run("xDEM", [sys.executable, script, "--xdem"], folder, volume)
        print(f"xDEM takes {theirs / ours:.1f} times as long as Tellurion's first run")


if __name__ == "__main__":
    main()
