"""Scattered samples."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _arguments as given
from . import _native
from ._calls import Error, call
from ._layers import Layer
from ._results import Table


class Points(Layer):
    """Samples with a place, a value, and any further columns."""

    _kind = "points"

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        crs: Any = None,
        *,
        columns: Mapping[str, ArrayLike] | None = None,
        z_unit: str | None = None,
        nodata: float | str | None = None,
        name: str = "points",
    ) -> None:
        """From arrays of one length. A row with NaN in x, y or z is left out.

        `z` is heights in metres, unless `z_unit` names another unit. `crs` may have a vertical
        datum, as "EPSG:4979" has.
        """
        arrays = {**(columns or {}), "x": x, "y": y, "z": z}
        variables: _native.Variables = {
            given.text("columns", key): (
                given.floats(key, getattr(one, "value", one)).ravel(),
                [],
                {"units": str(getattr(one, "unit", ""))},
            )
            for key, one in arrays.items()
        }
        if len({len(one[0]) for one in variables.values()}) > 1:
            raise Error("the arrays of points differ in length.")
        options = given.overrides(
            crs=crs, z_unit=z_unit, nodata=nodata, columns="x,y,z", as_="points"
        )
        label = given.text("name", name)
        self._dataset = call(lambda t: _native.points_of_variables(variables, label, options, t))

    @property
    def table(self) -> Table:
        """`x`, `y`, the value, and the other columns, as read-only arrays."""
        columns = dict(_native.columns_of_points(self._dataset))
        for one in columns.values():
            one.flags.writeable = False
        return Table(columns)

    @property
    def crs(self) -> str | None:
        """As WKT."""
        return self._dataset.place().crs() or None

    def __len__(self) -> int:
        return self.table.row_count
