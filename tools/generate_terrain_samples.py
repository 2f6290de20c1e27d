#!/usr/bin/env python3
"""Write resources/samples/earth.h5 and jacksboro.h5.

Needs Debian's ferret-datasets and python-matplotlib-data, and h5py, NumPy and SciPy.
"""

from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.io import netcdf_file
from scipy.ndimage import map_coordinates

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "samples"
ETOPO5 = "/usr/share/ferret-vis/data/etopo5.cdf"
JACKSBORO = "/usr/share/matplotlib/mpl-data/sample_data/jacksboro_fault_dem.npz"
WGS84 = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]'
)


def write(
    name: str,
    heights: NDArray[np.float64],
    longitudes: NDArray[np.float64],
    latitudes: NDArray[np.float64],
    credit: str,
) -> None:
    """A CF grid, as a user might write one."""
    with h5py.File(FOLDER / f"{name}.h5", "w", libver="earliest") as file:
        file.attrs["source"] = credit
        grid = file.create_dataset(
            name,
            data=np.rint(heights).astype("<i2"),
            chunks=(min(256, heights.shape[0]), heights.shape[1]),
            shuffle=True,
            compression="gzip",
            compression_opts=9,
            track_times=False,
        )
        grid.attrs["units"] = "m"
        grid.attrs["grid_mapping"] = "crs"
        axes = [("lat", latitudes, "degrees_north"), ("lon", longitudes, "degrees_east")]
        for dimension, (axis, values, units) in enumerate(axes):
            scale = file.create_dataset(axis, data=values, track_times=False)
            scale.attrs["units"] = units
            scale.make_scale(axis)
            grid.dims[dimension].attach_scale(scale)
        crs = file.create_dataset("crs", data=np.int8(0), track_times=False)
        crs.attrs["grid_mapping_name"] = "latitude_longitude"
        crs.attrs["semi_major_axis"] = 6378137.0
        crs.attrs["inverse_flattening"] = 298.257223563
        crs.attrs["crs_wkt"] = WGS84


def write_earth() -> None:
    """ETOPO5 runs east from 0° and north from the south pole, 12 samples to the degree."""
    with netcdf_file(ETOPO5, mmap=False) as file:
        relief = np.array(file.variables["ROSE"][:], dtype=np.float64)
    longitudes = np.arange(-180, 180, 0.125)
    latitudes = np.linspace(90, -90, 1441)
    places = np.meshgrid((latitudes + 90) * 12, longitudes % 360 * 12, indexing="ij")
    heights = map_coordinates(relief, places, order=1, mode="grid-wrap")
    credit = "NOAA National Geophysical Data Center, ETOPO5, resampled to 7.5 minutes"
    write("earth", heights, longitudes, latitudes, credit)


def write_jacksboro() -> None:
    """The file gives the outer edges of the cells, and its ymin is the northern one."""
    dem = np.load(JACKSBORO)
    rows, columns = dem["elevation"].shape
    longitudes = dem["xmin"] + (np.arange(columns) + 0.5) / 1200
    latitudes = dem["ymin"] - (np.arange(rows) + 0.5) / 1200
    credit = "U.S. Geological Survey, the Jacksboro fault, Tennessee"
    write("jacksboro", dem["elevation"], longitudes, latitudes, credit)


if __name__ == "__main__":
    write_earth()
    write_jacksboro()
