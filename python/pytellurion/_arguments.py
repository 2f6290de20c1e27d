"""From what users pass to what the library takes. Whatever does not fit raises Error."""

import datetime
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Error

J2000 = 2451545.0


class AstropyTime(Protocol):
    @property
    def tdb(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Date: TypeAlias = str | float | datetime.date | np.datetime64 | AstropyTime
"""Text as the commands take it, a Julian date in TDB, a date in UTC, or an Astropy time."""
Step: TypeAlias = str | float | datetime.timedelta | np.timedelta64
"""Days, or text such as "10m", "1h" or "30d"."""
XY: TypeAlias = Sequence[float] | NDArray[np.floating[Any]]
Region: TypeAlias = Sequence[XY]
"""Two opposite corners."""
BodyNames: TypeAlias = str | int | Iterable[str | int]
Settings: TypeAlias = Mapping[str, object]


def wrong(name: str, expected: str, value: object) -> Error:
    found = repr(value)
    return Error(f"`{name}` takes {expected}, not {found if len(found) < 60 else type(value)}.")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "text", value)
    if "\0" in value or any("\ud800" <= letter <= "\udfff" for letter in value):
        raise wrong(name, "text that is valid UTF-8", value)
    return value


def path(name: str, value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise wrong(name, "a path", value)
    return text(name, os.path.expanduser(os.fsdecode(value)))


def array(name: str, value: object, unit: str | None = None) -> NDArray[np.float64]:
    """Without a copy where it can be. An Astropy quantity is converted; masked values are NaN."""
    try:
        if hasattr(value, "to_value"):
            value = value.to_value(unit or "")
        if np.asarray(value).dtype.kind not in "fiuO":
            raise TypeError
        if isinstance(value, np.ma.MaskedArray):
            return np.where(np.ma.getmaskarray(value), np.nan, np.asarray(value, np.float64))
        return np.require(np.asarray(value, np.float64), requirements="A")
    except (TypeError, ValueError, OverflowError):
        raise wrong(name, f"numbers in {unit}" if unit else "numbers", value) from None


def number(name: str, value: object, unit: str | None = None) -> float:
    found = array(name, value, unit)
    if found.shape != () or not np.isfinite(found):
        raise wrong(name, "a finite number", value)
    return float(found)


def floats(name: str, value: object) -> NDArray[np.floating[Any]]:
    """As `array`, but float32 stays so."""
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        return np.require(np.ma.filled(value, np.nan), requirements=["A", "E"])
    return array(name, value)


def whole(name: str, value: object, most: int = 2**31 - 1) -> int:
    found = number(name, value)
    if not (found.is_integer() and 0 <= found <= most):
        raise wrong(name, f"a whole number from 0 to {most}", value)
    return int(found)


def column(name: str, value: object, count: int, unit: str | None = None) -> NDArray[np.float64]:
    """One value for each row, or one for all."""
    found = array(name, value, unit)
    if found.shape not in ((), (count,)):
        raise Error(f"`{name}` takes one value or {count}, not the shape {found.shape}.")
    return np.broadcast_to(found, (count,))


def point(name: str, value: object) -> tuple[float, float]:
    found = array(name, value)
    if found.shape != (2,) or not (np.abs(found) < 1e15).all():
        raise wrong(name, "a point, (x, y)", value)
    return float(found[0]), float(found[1])


def points(name: str, value: object) -> list[tuple[float, float]]:
    found = array(name, value)
    if found.ndim != 2 or found.shape[1] != 2 or not (np.abs(found) < 1e15).all():
        raise wrong(name, "points, [(x, y), (x, y), ...]", value)
    return [(x, y) for x, y in found.tolist()]


def _days_of_one(name: str, value: object) -> float:
    given = value
    if isinstance(value, datetime.datetime) and value.tzinfo:
        value = value.astimezone(datetime.timezone.utc).replace(tzinfo=None)
    if isinstance(value, datetime.date):
        value = value.isoformat()
    elif isinstance(value, np.datetime64):
        value = str(np.datetime_as_string(value, unit="us"))
    days = _native.parse_time(text(name, value)) if isinstance(value, str) else None
    if days is None:
        raise wrong(name, 'a date such as "2029-04-13T21:46" (UTC) or 2461041.5 (TDB)', given)
    return days


def dates(name: str, value: Date | ArrayLike) -> NDArray[np.float64]:
    """TDB days from J2000, in the shape of `value`."""
    tdb = getattr(value, "tdb", None)
    if tdb is not None:
        days = (array(name, tdb.jd1) - J2000) + array(name, tdb.jd2)
    elif (given := np.asarray(value, object if isinstance(value, list) else None)).size and all(
        isinstance(one, numbers.Real) for one in given.flat[:1]
    ):
        days = array(name, given) - J2000
        if (days < -2e6).any():
            raise Error(f'`{name}` is too small for a Julian date. Write an MJD as "MJD61100".')
    else:
        days = np.reshape([date(name, one) if hasattr(one, "tdb") else _days_of_one(name, one)
                           for one in given.flat], given.shape)  # fmt: skip
    if not np.isfinite(days).all():
        raise wrong(name, "finite dates", value)
    return np.asarray(days, np.float64)


def date(name: str, value: Date) -> float:
    days = dates(name, value)
    if days.shape != ():
        raise wrong(name, "one date", value)
    return float(days)


def date_text(days: float) -> str:
    return f"J2000{days:+}"


def _step_text(name: str, value: Step) -> str:
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, np.timedelta64):
        return f"{number(name, value / np.timedelta64(1, 's'))}s"
    return text(name, value) if isinstance(value, str) else repr(number(name, value, "day"))


def body_name(name: str, value: object) -> str:
    return str(value) if isinstance(value, numbers.Integral) else text(name, value)


def argument_text(name: str, value: Any, kind: str, unit: str) -> str:
    """A value of one of the library's kinds, as the library takes it."""
    match kind:
        case "number":
            return repr(number(name, value, unit))
        case "switch":
            return "on" if value else "off"
        case "date":
            return date_text(date(name, value))
        case "duration":
            return _step_text(name, value)
        case "point":
            return "{!r},{!r}".format(*point(name, value))
        case "line":
            corners = points(name, getattr(value, "coords", value))
            return ":".join(f"{x!r},{y!r}" for x, y in corners)
        case "names" if isinstance(value, Iterable) and not isinstance(value, str):
            # Text is split at commas, as on the command line. The items of a list are not.
            return "".join(body_name(name, one) + "\n" for one in value)
        case "names":
            return body_name(name, value)
        case "file" | "output":
            return path(name, value)
    if unit and not isinstance(value, str):
        value = array(name, value, unit)
    return crs_text(value) if hasattr(value, "to_wkt") else setting_text(name, value)


def setting_text(name: str, value: object) -> str:
    """As a setting takes it."""
    if isinstance(value, (bool, np.bool_)):
        return "on" if value else "off"
    if isinstance(value, (list, tuple, np.ndarray)):
        return ",".join(setting_text(name, one) for one in np.atleast_1d(np.array(value, object)))
    if isinstance(value, os.PathLike):
        return path(name, value)
    return "none" if value is None else text(name, str(value))


def settings(value: Settings | None) -> dict[str, str]:
    if not isinstance(value, Mapping | None):
        raise wrong("set", 'a dict such as {"terrain.exaggeration": 2}', value)
    return {text("set", key): setting_text(key, one) for key, one in (value or {}).items()}


def crs_text(value: object) -> str:
    """Text, an EPSG number, or a CRS of pyproj or rasterio."""
    if isinstance(value, numbers.Integral):
        return f"EPSG:{value}"
    return text("crs", value.to_wkt() if hasattr(value, "to_wkt") else value)


def overrides(**given: object) -> dict[str, str]:
    """Those that are given, under the names of their flags."""
    return {
        name.strip("_").replace("_", "-"): crs_text(one)
        if name == "crs"
        else setting_text(name, one)
        for name, one in given.items()
        if one is not None
    }
