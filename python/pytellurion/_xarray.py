"""Reads an xarray grid's place from its coordinates and CF attributes, without importing xarray."""

from typing import Any

import numpy as np

from ._calls import Error

_EAST = {"x", "lon", "longitude", "easting", "projection_x_coordinate"}
_NORTH = {"y", "lat", "latitude", "northing", "projection_y_coordinate"}


def is_xarray(value: object) -> bool:
    return hasattr(value, "dims") and hasattr(value, "coords")


def _words_of(grid: Any, dimension: str) -> set[str]:
    attributes = grid[dimension].attrs
    words = dimension, attributes.get("standard_name"), attributes.get("axis")
    return {str(word).lower() for word in words}


def _edge_and_step(grid: Any, dimension: str) -> tuple[float, float]:
    stored = np.asarray(grid[dimension])
    if stored.dtype.kind not in "fiu":
        raise Error(f"the coordinate {dimension} holds no numbers.")
    centres = stored.astype(np.float64)
    step = (centres[-1] - centres[0]) / (len(centres) - 1)
    slack = max(abs(step) / 100, 2 * float(np.spacing(np.abs(stored).max())))
    if not (np.abs(centres - (centres[0] + step * np.arange(len(centres)))) <= slack).all():
        raise Error(f"the coordinate {dimension} is not evenly spaced. Interpolate the grid first.")
    return float(centres[0] - step / 2), float(step)


def facts_of_xarray(grid: Any, needs_place: bool) -> tuple[Any, list[float] | None, dict[str, Any]]:
    """The samples, GDAL's six numbers, and the name, CRS, units and nodata that the grid states."""
    if hasattr(grid, "data_vars"):
        names = [name for name, variable in grid.data_vars.items() if variable.ndim >= 2]
        if len(names) != 1:
            raise Error(f"the dataset holds the grids {names}. Pass one: dataset[name].")
        grid = grid.set_coords([name for name in grid if grid[name].ndim == 0])[names[0]]
    grid = grid.squeeze()
    if grid.ndim != 2:
        raise Error(f"a grid has two dimensions, and this has {grid.dims}. Choose with .isel().")
    if _words_of(grid, grid.dims[0]) & _EAST or _words_of(grid, grid.dims[1]) & _NORTH:
        grid = grid.transpose()
    north, east = grid.dims
    attributes = grid.attrs
    facts = {"unit": str(attributes.get("units", ""))}
    if grid.name is not None:
        facts["name"] = str(grid.name)
    for holder in (attributes, *(one.attrs for one in grid.coords.values())):
        for key in ("crs", "spatial_ref", "crs_wkt"):
            if key in holder:
                facts["crs"] = str(holder[key])
    for key in ("nodata", "missing_value", "_FillValue"):
        if key in attributes:
            facts["nodata"] = repr(float(attributes[key]))
    samples = np.asarray(grid)
    if attributes.get("scale_factor", 1) != 1 or attributes.get("add_offset", 0) != 0:
        raise Error("the grid is still packed. Open it with mask_and_scale=True.")
    if attributes.get("positive") == "down":
        samples = np.where(samples == float(facts.pop("nodata", "nan")), np.nan, -1.0 * samples)
    if not (needs_place and east in grid.coords and north in grid.coords):
        return samples, None, facts
    unit = str(grid[east].attrs.get("units", ""))
    is_degrees = unit.startswith("degree") or _words_of(grid, east) & {"lon", "longitude"}
    facts["xy_unit"] = "degrees" if is_degrees else unit
    (x, across), (y, down) = _edge_and_step(grid, east), _edge_and_step(grid, north)
    return samples, [x, across, 0, y, 0, down], facts
