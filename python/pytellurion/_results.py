"""The two shapes of a result: named figures, and tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Column: TypeAlias = NDArray[Any]
LazyColumn: TypeAlias = Column | Callable[[], Column]

_WHOLE, _FLAG, _TEXT, _UTC = range(2, 6)  # the library's Column::Type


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
        distinct, places = np.unique(np.nan_to_num(numbers, nan=-1), return_inverse=True)
        return np.array(names.take(distinct.astype(int).tolist()), object)[places]

    return make


def utc_column(days: Column) -> Callable[[], Column]:
    def make() -> Column:
        distinct, places = np.unique(days, return_inverse=True)
        return np.array(_native.utc_texts(distinct.tolist(), 3), object)[places]

    return make


def table_of(table: _native.Table) -> Table:
    def column(kind: int, cells: Column, names: _native.Names) -> LazyColumn:
        if kind in (_TEXT, _UTC):
            return names_column(names, cells) if kind == _TEXT else utc_column(cells)
        is_exact = kind in (_WHOLE, _FLAG) and not np.isnan(cells).any()
        return cells.astype(bool if kind == _FLAG else np.int64) if is_exact else cells

    return Table({name: column(*parts) for name, *parts in table.take_columns()})  # type: ignore[arg-type]


class Result(Mapping[str, Any]):
    """The figures that the command prints with --json, as attributes and as a mapping.

    A figure that cannot be known is None.
    """

    def __init__(self, figures: Iterable[tuple[str, Any]]) -> None:
        self._figures: dict[str, Any] = {}
        vars(self).update(dict.fromkeys(type(self).__annotations__))
        for key, value in figures:
            self._add(key, value)

    def _add(self, key: str, value: object) -> None:
        self._figures[key] = value
        setattr(self, key + "_" if key + "_" in vars(self) else key, value)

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
