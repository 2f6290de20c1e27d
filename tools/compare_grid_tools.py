#!/usr/bin/env python3
"""Time `calc`, `stats` and `grid` on the CPU beside gdal_calc, rasterstats and SciPy.

Each is a whole process, with its helpers, and Tellurion starts with an empty cache. Needs GDAL's
gdal_calc.py, and the PyPI packages h5py, rasterstats and scipy.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import rasterio

ROOT = Path(__file__).resolve().parent.parent
WEST, NORTH, CELL = 400_000.0, 5_200_000.0, 10.0
RASTERSTATS = """import rasterstats
rows = rasterstats.zonal_stats("o.geojson", "a.tif", stats="count min max mean std median sum")
print(rows[0]["mean"], rows[0]["median"])"""
SCIPY = """import h5py, numpy, scipy.stats
with h5py.File("p.h5") as file:
    x, y, z = (file[name][:] for name in "xyz")
print(scipy.stats.binned_statistic_2d(x, y, z, bins=1000, range=[[0, 1e4]] * 2)[0][0, -1])"""


def write_grids(side: int) -> None:
    random = np.random.default_rng(1)
    transform = rasterio.transform.from_origin(WEST, NORTH, CELL, CELL)
    for name, wave in (("a.tif", 210), ("b.tif", 330)):
        with rasterio.open(
            name, "w", "GTiff", side, side, 1, "EPSG:32632", transform, "float32", -9999
        ) as file:
            for top in range(0, side, 256):
                y, x = np.ogrid[top : min(top + 256, side), :side]
                band = 600 * np.sin(x / wave) * np.cos(y / 170) + random.random(
                    (len(y), side), "f4"
                )
                file.write(band.astype("f4"), 1, window=((top, top + len(y)), (0, side)))
    turn, step = np.linspace(0, 2 * np.pi, 41), side * CELL / 100
    features = []
    for i in range(10_000):
        reach = step * random.uniform(0.3, 0.48, 41)
        ring = np.transpose(
            [
                WEST + (i % 100 + 0.5) * step + reach * np.cos(turn),
                NORTH - (i // 100 + 0.5) * step + reach * np.sin(turn),
            ]
        )
        ring[-1] = ring[0]
        shape = {"type": "Polygon", "coordinates": [ring.round(2).tolist()]}
        features.append({"type": "Feature", "properties": {}, "geometry": shape})
    crs = {"type": "name", "properties": {"name": "EPSG:32632"}}
    Path("o.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})
    )


def resident_bytes(process: int) -> int:
    """With its children."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        lists = [one.read_text() for one in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0
    children = map(int, " ".join(lists).split())
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))


def measure(label: str, *words: object) -> None:
    before, peak = os.times(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([str(word) for word in words], stdout=output)
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.03)
        output.seek(0)
        first = " | ".join(output.read().splitlines()[:2])[-110:]
    if process.returncode != 0:
        sys.exit(f"{label} failed")
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{label:24} {seconds:6.2f} CPU s {peak / 1e6:6.0f} MB  {first}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=8192)
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()
    program, cpu = ROOT / "build/bin/tellurion", ("--device", "cpu")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["TELLURION_CACHE_DIR"] = folder
        write_grids(options.side)
        with h5py.File("p.h5", "w") as file:
            file["x"], file["y"], heights = np.random.default_rng(1).uniform(
                0, 1e4, (3, options.points)
            )
            file["z"] = heights.astype("f4")
        measure("calc", program, "calc", "hypot(a, b)", "a.tif", "b.tif", "-o", "c.tif", *cpu)
        measure("stats", program, "stats", "a.tif", "--inside", "o.geojson", *cpu)
        measure(
            "grid", program, "grid", "p.h5", "--crs", "metres", "--cell", 10, "-o", "g.h5", *cpu
        )
        if options.alone:
            return
        peer = "gdal_calc.py", "--quiet", "-A", "a.tif", "-B", "b.tif", "--calc", "hypot(A, B)"
        measure("gdal_calc, uncompressed", *peer, "--outfile", "d.tif")
        packing = [
            f"--co={one}" for one in ("TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=3", "ZLEVEL=1")
        ]
        measure("gdal_calc, deflated", *peer, *packing, "--outfile", "e.tif")
        measure("rasterstats", sys.executable, "-c", RASTERSTATS)
        measure("binned_statistic_2d", sys.executable, "-c", SCIPY)


if __name__ == "__main__":
    main()
