"""The two shapes of a result: named figures, and tables."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import J2000

Column: TypeAlias = NDArray[Any]
LazyColumn: TypeAlias = Column | Callable[[], Column]


class Table(dict[str, Column]):
    """Columns of one length, as NumPy arrays: `table["ra_deg"]` or `table.ra_deg`.

    It is a dict, so `pandas.DataFrame(table)` and `astropy.table.Table(dict(table))` take it.
    Columns of text are made when they are first read, since millions of strings take time.
    """

    def __init__(self, columns: Mapping[str, LazyColumn]) -> None:
        super().__init__(columns)  # type: ignore[arg-type]

    def __getitem__(self, name: str) -> Column:
        column: LazyColumn = super().__getitem__(name)
        if callable(column):
            column = self[name] = column()
        return column

    def __getattr__(self, name: str) -> Column:
        if name.removesuffix("_") not in self:
            raise AttributeError(f"there is no column {name}, only {', '.join(self)}")
        return self[name.removesuffix("_")]

    def _whole(self) -> dict[str, Column]:
        return {name: self[name] for name in self}

    # dict's own would hand out the columns that are not made yet.
    def __iter__(self) -> Iterator[str]:
        return super().__iter__()

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default

    def values(self) -> Any:
        return self._whole().values()

    def items(self) -> Any:
        return self._whole().items()

    def pop(self, name: str, *default: Any) -> Any:
        self.get(name)
        return super().pop(name, *default)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._whole(),), vars(self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @property
    def row_count(self) -> int:
        made = (one for one in super().values() if not callable(one))
        return len(next(made, ()))

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` over the same arrays."""
        import pandas

        return pandas.DataFrame(self._whole(), copy=False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.row_count} rows: {', '.join(self)}>"


def names_column(names: _native.Names, numbers: Column) -> Callable[[], Column]:
    def make() -> Column:
        distinct, places = np.unique(numbers, return_inverse=True)
        return np.array(names.take(distinct.tolist()), object)[places]

    return make


def utc_column(days: Callable[[], Column]) -> Callable[[], Column]:
    def make() -> Column:
        distinct, places = np.unique(days(), return_inverse=True)
        return np.array(_native.utc_texts(distinct.tolist(), 3), object)[places]

    return make


def table_of(columns: Sequence[tuple[str, Column]], **names: _native.Names) -> Table:
    """Dates become jd_tdb and utc, flags booleans, and the columns in `names` text."""
    table: dict[str, LazyColumn] = {}
    for name, values in columns:
        if name.endswith("days"):
            if name == "days":
                table["jd_tdb"] = values + J2000
            table[name.replace("days", "utc")] = utc_column(values.view)
        elif name in names:
            table[name] = names_column(names[name], values)
        else:
            while name in table:
                name += "'"
            table[name] = values.view(bool) if values.dtype == np.uint8 else values
    return Table(table)


def table_of_rows(rows: Sequence[Mapping[str, Any]], names: Sequence[str]) -> Table:
    """What is null in a column of numbers is NaN."""

    def column(name: str) -> Column:
        cells = [np.nan if row.get(name) is None else row[name] for row in rows]
        return np.array(cells, object if any(isinstance(one, str) for one in cells) else None)

    return Table({name: column(name) for name in names})


class Result(Mapping[str, Any]):
    """The figures that the command prints with --json, as attributes and as a mapping.

    A figure that cannot be known is None.
    """

    def __init__(self, report: str | Mapping[str, Any]) -> None:
        figures = json.loads(report) if isinstance(report, str) else dict(report)
        self._figures: dict[str, Any] = {}
        for attribute, kind in get_type_hints(type(self)).items():
            key = attribute.removesuffix("_")
            if key in figures:
                value = figures.pop(key)
                is_float = float in (kind, *get_args(kind)) and isinstance(value, int)
                self._figures[key] = float(value) if is_float else value
            setattr(self, attribute, self._figures.get(key))
        self._figures.update(figures)
        vars(self).update(figures)

    def __getitem__(self, key: str) -> Any:
        return self._figures[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        def shown(value: object) -> str:
            is_long = isinstance(value, list) and len(repr(value)) > 80
            return f"[{len(value)} rows]" if is_long and isinstance(value, list) else repr(value)

        lines = "".join(f"    {key}={shown(value)},\n" for key, value in self.items())
        return f"{type(self).__name__}(\n{lines})"
