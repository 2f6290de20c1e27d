"""Runs any operation: from Python's values to the library's text, and from its results back."""

import contextlib
import csv
import os
import tempfile
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as given
from . import _native
from ._bodies import Bodies
from ._calls import Error, call
from ._files import File, inputs_of
from ._layers import Layer, MeasuredValues, Values
from ._pictures import Picture
from ._points import Points
from ._results import LazyColumn, Result, Table, names_column, table_of, utc_column


class GridResult(Result):
    """Figures, and the grids behind them unless those went to `output`."""

    grids: dict[str, Values]
    _series: Values | None = None

    @property
    def grid(self) -> Values:
        """The first of `grids`. `numpy.asarray(result.grid)` is its array.

        If `grids` are the steps of a time axis, by their dates, it has that axis.
        """
        if not self.grids:
            raise Error("the grid went to `output`, and was not kept.")
        return self._series or next(iter(self.grids.values()))


class States(Table):
    """A row for each body at each date, with the columns of `tellurion propagate`."""

    position: NDArray[np.float64]
    """N×3 in au on ICRF axes; with `every`, dates × N × 3."""
    velocity: NDArray[np.float64]
    """The same in au/day."""
    dates_jd_tdb: NDArray[np.float64]
    """Each date once."""


def _states_of(result: _native.Result, is_series: bool) -> States:
    listed, names, origin = result.states()
    found = dict(listed)
    days, position, velocity = found["days"], found["position"], found["velocity"]
    count = position.shape[1]
    rows = len(days) * count
    columns: dict[str, LazyColumn] = {
        "jd_tdb": lambda: np.repeat(days + given.J2000, count),
        "utc": lambda: np.repeat(utc_column(days)(), count),
        "body": lambda: np.tile(names_column(names, np.arange(count))(), len(days)),
        **dict(zip(("x", "y", "z"), position.reshape(rows, 3).T, strict=True)),
        **dict(zip(("vx", "vy", "vz"), velocity.reshape(rows, 3).T, strict=True)),
        "center": lambda: np.full(rows, origin, object),
        "frame": lambda: np.full(rows, "icrf", object),
        "status": lambda: np.array(_native.statuses, object)[found["status"].ravel()],
    }
    if "elements" in found:
        keys = _native.element_columns.split(",")
        columns |= zip(keys, found["elements"].reshape(rows, len(keys)).T, strict=True)
    states = States(columns)
    states.position = position if is_series else position[0]
    states.velocity = velocity if is_series else velocity[0]
    states.dates_jd_tdb = days + given.J2000
    return states


def _shaped(result: _native.Result, classes: Mapping[str, Any], files: list[str]) -> Any:
    tables = {name: table_of(table) for name, table in result.take_tables().items()}
    parts = [_shaped(part, classes, files) for part in result.take_parts()]
    if result.kind in ("Table", ""):
        return tables.get(result.main_table, parts or None)
    shaped = classes[result.kind](result.figures)
    vars(shaped).update(tables)
    shaped.grids = {one.labels()[0]: MeasuredValues(one, files) for one in result.take_grids()}
    if (layer := result.layer) and layer.kind() == "points":
        shaped.layer = Points._of(layer)
    elif layer:
        shaped._series = Values._of(layer)
    if result.parts_name:
        shaped._add(result.parts_name, parts)
    return shaped


def _cells_of(name: str, column: Any) -> list[Any]:
    if hasattr(column, "tdb") or (name.lower() == "utc" and np.asarray(column).dtype.kind != "U"):
        return [given.date_text(days) for days in given.dates(name, column).ravel().tolist()]
    cells: Any = np.ravel(np.ma.filled(np.ma.asarray(getattr(column, "value", column), object), ""))
    return ["" if cell != cell else cell for cell in cells.tolist()]


@contextlib.contextmanager
def _as_file(name: str, table: Any) -> Iterator[str]:
    """A table as CSV, so that it is read by the same rules as a file."""
    if not hasattr(table, "keys"):
        raise given.wrong(name, "a path, a DataFrame or a dict of columns", table)
    keys = list(table.keys())
    units = [str(getattr(table[key], "unit", None) or "") for key in keys]
    # A name's own ending, as in ra_deg, gives way to a quantity's unit.
    titles = [
        f"{str(key).removesuffix('_deg')} ({unit})" if unit else str(key)
        for key, unit in zip(keys, units, strict=True)
    ]
    columns = [_cells_of(str(key), table[key]) for key in keys]
    count = max(map(len, columns), default=0)
    if {len(column) for column in columns} - {1, count}:
        raise Error(f"the columns of `{name}` differ in length.")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".csv", newline="") as file:
        rows = zip(*(column * (count // len(column)) for column in columns if column), strict=True)
        csv.writer(file).writerows([titles, *rows])
        file.flush()
        try:
            yield file.name
        except Error as error:
            raise Error(str(error).replace(file.name, f"`{name}`")) from None


def _is_data(value: object) -> bool:
    return isinstance(value, (str, os.PathLike, File, Layer)) or hasattr(value, "crs")


def perform(operation: str, values: Mapping[str, Any], classes: Mapping[str, Any]) -> Any:
    """`values` are the arguments of the operation's function, and `classes` its module's names."""
    arguments, inputs = {}, {}
    settings = given.settings(values.get("set"))
    defaults = classes[operation].__kwdefaults__ or {}
    with contextlib.ExitStack() as files:
        for key, (kind, unit, takes) in _native.parameters(operation).items():
            name = key + "_" if key + "_" in values else key
            value = values.get(name)
            # What is left at its default is not given, like a flag that is left out.
            if value is None or value is defaults.get(name):
                continue
            if key == "inputs":
                arguments["names"] = ",".join(value)
                inputs[key] = inputs_of(name, list(value.values()), takes)
            elif kind == "data" or (takes and _is_data(value)):
                inputs[key] = inputs_of(name, value, takes)
            elif kind == "file" and not isinstance(value, (str, os.PathLike)):
                arguments[key] = files.enter_context(_as_file(name, value))
            else:
                arguments[key] = given.argument_text(name, value, kind, unit)
        if values.get("transfer", "auto") not in ("auto", "staged"):
            raise given.wrong("transfer", '"auto" or "staged"', values["transfer"])
        request = (
            settings,
            given.text("device", values.get("device", "auto")),
            given.text("orbit_device", values.get("orbit_device") or "auto"),
            values.get("transfer") == "staged",
        )
        result = call(lambda task: _native.perform(operation, arguments, inputs, *request, task))
    if result.kind == "States":
        return _states_of(result, "every" in arguments)
    if result.kind == "Bodies":
        return Bodies._of(result.dataset())
    if result.kind == "Picture":
        return Picture._of(result.pixels(), result.files)
    shaped = _shaped(result, classes, result.files)
    # A list gives a list.
    is_listed = any(isinstance(values.get(key), (list, tuple)) for key in inputs)
    return shaped[0] if isinstance(shaped, list) and not is_listed else shaped
