"""Propagation, close approaches, impact risk and ephemerides."""

import csv
import io
import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as given
from . import _native
from ._bodies import Bodies
from ._calls import Error, call
from ._files import Data, SomeData, bodies_of, grid_of
from ._results import LazyColumn, Result, Table, names_column, table_of, table_of_rows, utc_column


class States(Table):
    """A row for each body at each date, with the columns of `tellurion propagate`."""

    position: NDArray[np.float64]
    """N×3 in au on ICRF axes; with `every`, dates × N × 3."""
    velocity: NDArray[np.float64]
    """The same in au/day."""
    dates_jd_tdb: NDArray[np.float64]
    """Each date once."""


def _settings(set: given.Settings | None, keep_duplicates: bool) -> dict[str, str]:
    return given.settings(set) | ({"orbits.keep_duplicates": "on"} if keep_duplicates else {})


def propagate(
    data: SomeData,
    to: given.Date,
    *,
    from_: given.Date | None = None,
    every: given.Step | None = None,
    bodies: given.BodyNames | None = None,
    center: str | None = None,
    elements: bool = False,
    keep_duplicates: bool = False,
    set: given.Settings | None = None,
    device: str = "auto",
) -> States:
    """Integrates bodies to a date, or with `every` to each date from `from_` on.

    The result has the given bodies in their order, or else those that `bodies` names, which may
    be planets. `center` is the barycenter by default. With `elements` it is the Sun, and the
    table gains osculating J2000 ecliptic elements.
    """
    arguments = (
        _settings(set, keep_duplicates),
        given.date("to", to),
        given.date_or_none("from_", from_),
        given.step_or_none(every),
        given.body_names("bodies", bodies),
        None if center is None else given.body_name("center", center),
        bool(elements),
        given.text("device", device),
    )
    files = bodies_of(data)
    listed, names, origin = call(lambda task: _native.propagate(files, *arguments, task))
    found = dict(listed)
    days, numbers = found["days"], found["body"]
    position, velocity = found["position"], found["velocity"]
    rows = len(days) * len(numbers)

    columns: dict[str, LazyColumn] = {
        "jd_tdb": lambda: np.repeat(days + given.J2000, len(numbers)),
        "utc": lambda: np.repeat(utc_column(days.view)(), len(numbers)),
        "body": lambda: np.tile(names_column(names, numbers)(), len(days)),
        **dict(zip(("x", "y", "z"), position.reshape(rows, 3).T, strict=True)),
        **dict(zip(("vx", "vy", "vz"), velocity.reshape(rows, 3).T, strict=True)),
        "center": lambda: np.full(rows, origin, object),
        "frame": lambda: np.full(rows, "icrf", object),
        "status": lambda: np.array(_native.statuses, object)[found["status"].ravel()],
    }
    if elements:
        keys = _native.element_columns.split(",")
        columns |= zip(keys, found["elements"].reshape(rows, len(keys)).T, strict=True)
    states = States(columns)
    states.position = position[0] if every is None else position
    states.velocity = velocity[0] if every is None else velocity
    states.dates_jd_tdb = days + given.J2000
    return states


def approaches(
    data: SomeData,
    to: given.Date,
    *,
    from_: given.Date | None = None,
    with_: given.BodyNames = "Earth",
    within: float = 0.05,
    bodies: given.BodyNames | None = None,
    keep_duplicates: bool = False,
    set: given.Settings | None = None,
    device: str = "auto",
) -> Table:
    """Close approaches to massive bodies, `within` au, and impacts, in order of time.

    The columns are those of `tellurion propagate --encounters`. An impact on the way from a body's
    epoch to `from_` is listed too.
    """
    arguments = (
        _settings(set, keep_duplicates),
        given.date("to", to),
        given.date_or_none("from_", from_),
        given.body_names("bodies", bodies),
        given.body_names("with_", with_) or [],
        given.number("within", within, "au"),
        given.text("device", device),
    )
    files = bodies_of(data)
    columns, names = call(lambda task: _native.approaches(files, *arguments, task))
    return table_of(columns, **{"body": names, "with": names})


class Encounter(Result):
    """The clones' passes of one massive body at about one date."""

    body: str
    with_: str
    utc: str
    nominal_km: float | None
    sigma_km: float
    min_km: float
    v_infinity_km_s: float | None
    passes: int
    impacts: int
    probability: float
    probability_low: float
    probability_high: float
    b_plane: Table
    """clone, xi_km, zeta_km and impact, for those of the first 10,000 clones that pass."""


class Risk(Result):
    """What `tellurion risk --json` prints, and the impacts that its -o writes."""

    clones: int
    seed: int
    encounters: list[Encounter]
    table: Table
    """The encounters again, as columns."""
    impacts: Table
    """A row for each clone that strikes: when, where, how fast and how steeply."""


def risk(
    data: SomeData,
    to: given.Date,
    *,
    from_: given.Date | None = None,
    bodies: given.BodyNames | None = None,
    clones: int = 100_000,
    seed: int = 1,
    with_: given.BodyNames | None = None,
    within: float = 0.05,
    keep_duplicates: bool = False,
    set: given.Settings | None = None,
    device: str = "auto",
) -> Risk:
    """Impact probabilities by Monte Carlo, for the bodies that have a covariance.

    `with_` is the Earth and the Moon by default. Clone 0 is the nominal orbit.
    """
    arguments = (
        _settings(set, keep_duplicates),
        given.date("to", to),
        given.date_or_none("from_", from_),
        given.body_names("bodies", bodies),
        given.whole("clones", clones, 2**53),
        given.whole("seed", seed, 2**53),
        given.body_names("with_", with_),
        given.number("within", within, "au"),
        given.text("device", device),
    )
    files = bodies_of(data)
    report, impacts, names, planes = call(lambda task: _native.risk(files, *arguments, task))
    result = Risk(report)
    result.encounters = [Encounter(row) for row in json.loads(report)["encounters"]]
    for encounter, plane in zip(result.encounters, planes, strict=True):
        encounter.b_plane = table_of(plane)
    keys = [key.removesuffix("_") for key in Encounter.__annotations__ if key != "b_plane"]
    result.table = table_of_rows(result.encounters, keys)
    result.impacts = table_of(impacts, **{"body": names, "with": names})
    return result


def clones(
    data: SomeData,
    body: str | int,
    clones: int,
    *,
    seed: int = 1,
    set: given.Settings | None = None,
    device: str = "auto",
) -> Bodies:
    """The first clones that `risk` draws of a body, to propagate, observe or draw."""
    arguments = (
        given.settings(set),
        given.body_name("body", body),
        given.whole("clones", clones),
        given.whole("seed", seed, 2**53),
        given.text("device", device),
    )
    files = bodies_of(data)
    return Bodies._of(call(lambda task: _native.clones(files, *arguments, task)))


def _rubin_text(table: Any) -> str | None:
    """Rubin's pointings as CSV, for the reader of files. None for any other table."""
    keys = {str(key).lower(): key for key in table.keys()} if hasattr(table, "keys") else {}  # noqa: SIM118
    if {"utc", "mjd_utc"} & {*keys} or not any(key.startswith("observation") for key in keys):
        return None
    titles = [f"{title} ({getattr(table[key], 'unit', None) or ''})" for title, key in keys.items()]
    columns = [np.ravel(np.asarray(table[key])).tolist() for key in keys.values()]
    if len({len(column) for column in columns}) > 1:
        raise Error("the columns of `fields` differ in length.")
    text = io.StringIO()
    rows = [["" if cell != cell else cell for cell in row] for row in zip(*columns, strict=True)]
    csv.writer(text).writerows([titles, *rows])
    return text.getvalue()


def _fields_of(table: Any) -> list[tuple[float, float, float, float, float, str]]:
    if not hasattr(table, "keys"):
        raise given.wrong("fields", "a path, a DataFrame or a dict of columns", table)
    keys = list(table.keys())
    if not ({"ra_deg", "dec_deg", "radius_deg"} <= {*keys} and {"utc", "mjd_utc"} & {*keys}):
        raise Error(f"`fields` needs utc or mjd_utc, ra_deg, dec_deg and radius_deg, not {keys}.")
    if "utc" in keys:
        days = given.dates("utc", table["utc"]).ravel()
    else:
        modified = given.array("mjd_utc", table["mjd_utc"]).ravel()
        if not (np.abs(modified) < 1e6).all():
            raise Error("`mjd_utc` holds a number that is no modified Julian date.")
        days = np.array([_native.time_of_mjd_utc(one) for one in modified.tolist()])
    count = len(days)
    circle = [
        given.column(key, table[key], count, "deg") for key in ("ra_deg", "dec_deg", "radius_deg")
    ]
    limit = given.column("limit", table["limit"] if "limit" in keys else np.inf, count)
    names = np.ravel(table["field"]) if "field" in keys else np.arange(1, count + 1)
    if len(names) != count:
        raise Error(f"`field` has {len(names)} names for {count} fields.")
    columns = [days, *circle, np.where(np.isnan(limit), np.inf, limit), names.astype(str)]
    return list(zip(*(one.tolist() for one in columns), strict=True))


def ephemeris(
    data: SomeData | None = None,
    site: str | int | Sequence[float] = "500",
    from_: given.Date | None = None,
    to: given.Date | None = None,
    every: given.Step | None = None,
    *,
    bodies: given.BodyNames | None = None,
    field: Sequence[float] | None = None,
    fields: Any = None,
    limit: float | None = None,
    terrain: Data | None = None,
    keep_duplicates: bool = False,
    set: given.Settings | None = None,
    device: str = "auto",
) -> Table:
    """Where bodies are seen from a site: astrometric ICRF places, rates and magnitudes.

    `site` is an MPC code (500 is the Earth's centre), (longitude, latitude, height in metres), or
    (x, y) on `terrain`. `field` is (RA, Dec, radius) in degrees, and `limit` the faintest
    magnitude; it leaves out a body of unknown magnitude unless `bodies` names it. `fields`
    replaces the dates and the field with a survey's log: a CSV file or a table with utc or
    mjd_utc, ra_deg, dec_deg, radius_deg, and perhaps field and limit, or Rubin's pointings.
    """
    circle = None if field is None else given.array("field", field, "deg")
    if circle is not None and circle.shape != (3,):
        raise given.wrong("field", "(RA, Dec, radius) in degrees", field)
    is_file = isinstance(fields, (str, os.PathLike))
    rubin = _rubin_text(fields)
    arguments = (
        _settings(set, keep_duplicates),
        f"{site:03d}" if isinstance(site, int) else given.setting_text("site", site),
        None if terrain is None else grid_of("terrain", terrain),
        given.date_or_none("from_", from_),
        given.date_or_none("to", to),
        given.step_or_none(every),
        None if circle is None else circle.tolist(),
        None if fields is None or is_file or rubin else _fields_of(fields),
        given.path("fields", fields) if is_file else None,
        rubin,
        given.body_names("bodies", bodies),
        given.number_or_none("limit", limit),
        given.text("device", device),
    )
    files = bodies_of(data)
    columns, names, field_names = call(lambda task: _native.ephemeris(files, *arguments, task))
    return table_of(columns, body=names, field=field_names)
