"""An xarray grid as the variables of a netCDF file, without importing xarray."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arguments as given
from . import _native
from ._calls import Error


def is_xarray(value: object) -> bool:
    return hasattr(value, "dims") and hasattr(value, "coords")


def _attributes_of(attributes: Mapping[Any, Any]) -> dict[str, str | list[float]]:
    return {
        str(key): np.ravel(value).astype(float).tolist()
        if np.asarray(value).dtype.kind in "fiu"
        else str(value)
        for key, value in attributes.items()
    }


def variables_of(grid: Any) -> tuple["_native.Variables", str | None]:
    """The grid as "samples" beside its coordinates, and its name."""
    own = {}
    if hasattr(grid, "data_vars"):
        names = [name for name, variable in grid.data_vars.items() if variable.ndim >= 2]
        if len(names) != 1:
            raise Error(f"the dataset holds the grids {names}. Pass one: dataset[name].")
        own = {key: value for key, value in grid.attrs.items() if key in ("crs", "crs_wkt")}
        grid = grid.set_coords([name for name in grid if grid[name].ndim == 0])[names[0]]
    grid = grid.squeeze()
    if grid.ndim != 2:
        raise Error(f"a grid has two dimensions, and this has {grid.dims}. Choose with .isel().")
    own |= {"coordinates": " ".join(map(str, grid.coords)), **grid.attrs}
    if "grid_mapping" in grid.encoding:
        own.setdefault("grid_mapping", grid.encoding["grid_mapping"])
    # xarray unpacks the samples, and leaves their range as it was stored.
    scale, offset = grid.encoding.get("scale_factor", 1), grid.encoding.get("add_offset", 0)
    for key, slack in (("valid_range", [-0.5, 0.5]), ("valid_min", -0.5), ("valid_max", 0.5)):
        if key in own and np.asarray(own[key]).dtype.kind in "iu" and (scale, offset) != (1, 0):
            own[key] = np.sort(np.ravel(np.add(own[key], slack) * scale + offset))
    samples = given.floats("array", np.asarray(grid))
    variables = {"samples": (samples, list(map(str, grid.dims)), _attributes_of(own))}
    for name, coordinate in grid.coords.items():
        is_numbers = coordinate.dtype.kind in "fiu"
        if not is_numbers and name in grid.dims:
            raise Error(f"the coordinate {name} holds no numbers.")
        cells = given.floats(name, np.atleast_1d(np.asarray(coordinate) if is_numbers else 0.0))
        dimensions = list(map(str, coordinate.dims))
        variables[str(name)] = cells, dimensions, _attributes_of(coordinate.attrs)
    return variables, None if grid.name is None else str(grid.name)
