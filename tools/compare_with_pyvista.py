#!/usr/bin/env python3
"""Time a turn round a DEM with `tellurion bench terrain` and with PyVista, all on the CPU.

Both draw 1920×1080 pixels at their default settings, with the grid twice as large as fits the
picture. Only Tellurion casts shadows. Each runs in a process of its own, and its first frames do
not count. Needs a display, such as xvfb-run's, and the PyPI packages pyvista and rasterio.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
METRES_IN_A_DEGREE = 111_195.0


def turn_with_pyvista(dem: Path, frames: int, picture: Path | None) -> None:
    import pyvista
    import rasterio

    with rasterio.open(dem) as file:
        heights = file.read(1, masked=True).astype("f4").filled(math.nan)[::-1]
        across, down = file.res
        if file.crs and file.crs.is_geographic:
            latitude = math.radians((file.bounds.top + file.bounds.bottom) / 2)
            across *= METRES_IN_A_DEGREE * math.cos(latitude)
            down *= METRES_IN_A_DEGREE
    rows, columns = heights.shape
    grid = pyvista.ImageData(dimensions=(columns, rows, 1), spacing=(across, down, 1))
    grid["height"] = heights.ravel()
    plotter = pyvista.Plotter(off_screen=True, window_size=[1920, 1080])
    plotter.add_mesh(grid.warp_by_scalar("height"), scalars="height")
    plotter.camera.zoom(2)
    plotter.show(auto_close=False)
    seconds = []
    for frame in range(-1, frames):
        plotter.camera.azimuth = 360 * frame / frames
        start = time.process_time()
        plotter.render()
        plotter.render_window.WaitForCompletion()
        seconds.append(time.process_time() - start)
    if picture:
        plotter.screenshot(picture)
    print(json.dumps([{"cpu_s": statistics.median(seconds[1:])}]))


def run(label: str, command: list[str]) -> float:
    """Prints the figures, and returns the CPU seconds of the median frame."""
    environment = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{label} failed")
    seconds = float(json.loads(output)[0]["cpu_s"])
    print(f"{label:10} {seconds:6.2f} s of CPU a frame {usage.ru_maxrss / 1024:6.0f} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dem", type=Path, help="a GeoTIFF of heights in metres")
    parser.add_argument("--frames", type=int, default=8, help="in one turn")
    parser.add_argument("--picture", type=Path, help="where to keep PyVista's last frame")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/tellurion")
    parser.add_argument("--pyvista", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.pyvista:
        turn_with_pyvista(arguments.dem, arguments.frames, arguments.picture)
        return
    flags = ["--terrain-turn", str(arguments.dem), "--terrain-frames", str(arguments.frames)]
    flags += ["--device", "cpu", "--json"]
    ours = run("Tellurion", [str(arguments.program), "bench", "terrain", *flags])
    theirs = run("PyVista", [sys.executable, __file__, "--pyvista", *sys.argv[1:]])
    print(f"PyVista takes {theirs / ours:.1f} times as long as Tellurion")


if __name__ == "__main__":
    main()
