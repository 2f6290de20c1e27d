#!/usr/bin/env python3
"""Write resources/colormaps/*.txt: 256 sRGB colours each, from low to high.

Needs the PyPI packages matplotlib and cmcrameri.
"""

import math
from pathlib import Path

import cmcrameri.cm
import matplotlib
import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "colormaps"
FROM_MATPLOTLIB = ["viridis", "cividis"]
FROM_CRAMERI = ["batlow", "bilbao", "grayC", "lajolla", "lipari", "oleron", "romaO", "vik"]

# Position, Oklab lightness, chroma and hue. Lightness rises evenly, and starts high enough to
# leave room for hill shading.
SEA = [(0.0, 0.30, 0.075, 262.0), (0.5, 0.56, 0.100, 245.0), (1.0, 0.82, 0.060, 218.0)]
LAND = [
    (0.00, 0.570, 0.075, 152.0),
    (0.20, 0.650, 0.085, 128.0),
    (0.42, 0.738, 0.080, 96.0),
    (0.64, 0.826, 0.062, 72.0),
    (0.84, 0.906, 0.026, 62.0),
    (1.00, 0.970, 0.003, 62.0),
]

# Ottosson (2020), "A perceptual color space for image processing".
OKLAB_TO_CONES = [
    [1.0, 0.3963377774, 0.2158037573],
    [1.0, -0.1055613458, -0.0638541728],
    [1.0, -0.0894841775, -1.2914855480],
]
CONES_TO_LINEAR_RGB = [
    [4.0767416621, -3.3077115913, 0.2309699292],
    [-1.2684380046, 2.6097574011, -0.3413193965],
    [-0.0041960863, -0.7034186147, 1.7076147010],
]


def ramp(stops: list[tuple[float, float, float, float]]) -> NDArray[np.float64]:
    """128 colours through the stops."""
    position, *channels = np.array(stops).T
    lightness, chroma, hue = (np.interp(np.linspace(0, 1, 128), position, c) for c in channels)
    angle = hue * math.pi / 180
    lab = np.array([lightness, chroma * np.cos(angle), chroma * np.sin(angle)])
    linear = np.clip(np.array(CONES_TO_LINEAR_RGB) @ (np.array(OKLAB_TO_CONES) @ lab) ** 3, 0, 1).T
    curved = 1.055 * linear ** (1 / 2.4) - 0.055
    return np.asarray(np.where(linear <= 0.0031308, 12.92 * linear, curved))


def write(name: str, colors: NDArray[np.float64]) -> None:
    levels = np.rint(255 * colors[:, :3]).astype(int)
    (FOLDER / f"{name}.txt").write_text("".join(f"{r:02x}{g:02x}{b:02x}\n" for r, g, b in levels))


def main() -> None:
    for name in FROM_MATPLOTLIB:
        write(name, matplotlib.colormaps[name](np.arange(256)))
    for name in FROM_CRAMERI:
        write(name, getattr(cmcrameri.cm, name)(np.arange(256)))
    write("relief", np.concatenate([ramp(SEA), ramp(LAND)]))


if __name__ == "__main__":
    main()
