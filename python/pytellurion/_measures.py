"""Measurements of a terrain at full resolution. Points are in the terrain's own coordinates."""

import os
from collections.abc import Sequence
from typing import Any, TypeVar, overload

from . import _arguments as given
from . import _native
from ._calls import Error, call, quick
from ._files import Data, File, SomeData, bodies_of, grid_of, listed, vectors_of
from ._layers import Grid, MeasuredValues, Values, Vectors
from ._results import Result, Table, table_of, table_of_rows


class GridResult(Result):
    """Figures, and the grids behind them unless those went to `output`."""

    grids: dict[str, Values]

    @property
    def grid(self) -> Values:
        """The first of `grids`. `numpy.asarray(result.grid)` is its array."""
        if not self.grids:
            raise Error("the grid went to `output`, and was not kept.")
        return next(iter(self.grids.values()))


SomeResult = TypeVar("SomeResult", bound=GridResult)


def _with_grids(kind: type[SomeResult], report: str, grids: Sequence[Any]) -> SomeResult:
    result = kind(report)
    result.grids = {grid[1]: MeasuredValues(*grid) for grid in grids}
    return result


def _far(far: object) -> list[_native.Dataset]:
    return [grid_of("far", one) for one in listed(far)]


def _destination(
    output: given.Path | None, device: str, *inputs: _native.Dataset | None
) -> tuple[str | None, str]:
    path = None if output is None else given.path("output", output)
    if path is not None:
        quick(lambda: _native.check_output(path, [one for one in inputs if one]))
    return path, given.text("device", device)


class Point(Result):
    """The ground at one place. `aspect_deg` is from the grid's north."""

    x: float
    y: float
    height_m: float | None
    slope_deg: float | None
    aspect_deg: float | None
    true_aspect_deg: float | None
    longitude_deg: float | None
    latitude_deg: float | None


def at(terrain: Data, at: given.XY) -> Point:
    """Height, slope and aspect at (x, y)."""
    point, ground = given.point("at", at), grid_of("terrain", terrain, Grid)
    return Point(call(lambda task: _native.read_at(ground, point, task)))


class Sighting(Result):
    """A body in the sky of a place, without refraction."""

    body: str
    utc: str
    azimuth_deg: float
    altitude_deg: float
    ra_deg: float
    dec_deg: float
    distance_au: float
    magnitude: float | None
    elongation_deg: float
    phase_deg: float
    skyline_deg: float | None
    is_above_skyline: bool | None


def observe(
    terrain: Data,
    at: given.XY,
    sky: str | int,
    time: given.Date | None = None,
    *,
    data: SomeData | None = None,
    far: SomeData | None = None,
    observer_height: float = 2,
    set: given.Settings | None = None,
    device: str = "cpu",
) -> Sighting:
    """Where the body `sky` is seen from (x, y), as `measure --at --sky`. `data` may hold it."""
    arguments = (
        grid_of("terrain", terrain),
        _far(far),
        given.point("at", at),
        given.body_name("sky", sky),
        given.date_or_none("time", time),
        given.number("observer_height", observer_height, "m"),
        bodies_of(data),
        given.settings(set),
        given.text("device", device),
    )
    return Sighting(call(lambda task: _native.observe(*arguments, task)))


def profile(
    terrain: Data, line: Sequence[given.XY] | Data, *, against: SomeData | None = None
) -> Table:
    """distance_m, x, y and height_m along [(x, y), (x, y), ...] or the first line of some vectors.

    Each terrain or layer of values in `against` adds a column.
    """
    is_vectors = isinstance(line, (str, os.PathLike, File, Vectors)) or hasattr(line, "crs")
    arguments = (
        grid_of("terrain", terrain, Grid),
        vectors_of("line", line) if is_vectors else None,
        [] if is_vectors else given.points("line", getattr(line, "coords", line)),
        [grid_of("against", one, Grid) for one in listed(against)],
    )
    return table_of(call(lambda task: _native.profile(*arguments, task)))


class Difference(GridResult):
    """Another terrain minus the first. `grid` has the differences in metres."""

    name: str
    gain_m3: float
    loss_m3: float
    net_m3: float
    net_error_m3: float | None
    """1σ."""
    compared_area_m2: float
    mean_m: float | None
    rms_m: float | None
    min_m: float | None
    max_m: float | None
    void_fraction: float | None
    stable_area_m2: float
    stable_median_m: float | None
    stable_nmad_m: float | None
    correlation_range_m: float | None
    datum_shift: str | None
    datum_shift_accuracy_m: float | None
    shift_m: list[float] | None
    """With `align`: the east, north and up that were added to the other terrain."""
    tilt_m_per_km: float | None
    tilt_azimuth_deg: float | None
    height_bias_m_per_km: float | None
    """With `align`: what was removed from the other terrain, if the stable ground shows it."""
    total_m3: float | None
    total_error_m3: float | None
    total_area_m2: float | None
    """With `inside`: of the whole outlines, with their voids filled by bands of height."""
    features: Table | None
    """With `inside`: the figures of each outline."""
    histogram: Table


@overload
def difference(
    terrain: Data,
    against: Data,
    *,
    inside: Data | None = None,
    stable_outside: Data | None = None,
    align: bool = False,
    region: given.Region | None = None,
    min_change: float = 0,
    output: given.Path | None = None,
    device: str = "auto",
) -> Difference: ...
@overload
def difference(
    terrain: Data,
    against: list[Any] | tuple[Data, ...],
    *,
    inside: Data | None = None,
    stable_outside: Data | None = None,
    align: bool = False,
    region: given.Region | None = None,
    min_change: float = 0,
    output: given.Path | None = None,
    device: str = "auto",
) -> list[Difference]: ...
def difference(
    terrain: Data,
    against: SomeData,
    *,
    inside: Data | None = None,
    stable_outside: Data | None = None,
    align: bool = False,
    region: given.Region | None = None,
    min_change: float = 0,
    output: given.Path | None = None,
    device: str = "auto",
) -> Difference | list[Difference]:
    """Volumes gained and lost: `against` minus `terrain`, on the first one's cells.

    Only cells `inside` some outlines count. The ground outside `stable_outside`, which defaults
    to `inside`, gives the error, and with `align` the shift. A list gives a list.
    """
    base = grid_of("terrain", terrain, Grid)
    others = [grid_of("against", one, Grid) for one in listed(against)]
    if not others:
        raise Error("`against` needs a terrain.")
    outlines = vectors_of("inside", inside), vectors_of("stable_outside", stable_outside)
    arguments = (
        given.region(region),
        given.number("min_change", min_change, "m"),
        *outlines,
        bool(align),
        *_destination(output, device, base, *others, *outlines),
    )
    reports, grids = call(lambda task: _native.difference(base, others, *arguments, task))
    results = []
    for index, (report, histogram) in enumerate(reports):
        result = _with_grids(Difference, report, grids[index : index + 1])
        result.name, result.histogram = others[index].name(), table_of(histogram)
        if (rows := result.get("features")) is not None:
            result.features = table_of_rows(rows, list(rows[0] if rows else ()))
        results.append(result)
    return results if isinstance(against, (list, tuple)) else results[0]


class Viewshed(GridResult):
    """`grid` is 1 where the ground is seen, 0 where it is hidden, and NaN elsewhere."""

    eye_height_m: float
    radius_m: float | None
    visible_area_m2: float
    examined_area_m2: float
    visible_fraction: float | None


def viewshed(
    terrain: Data,
    at: given.XY,
    *,
    observer_height: float = 2,
    target_height: float = 0,
    radius: float | None = None,
    refraction: float | None = None,
    output: given.Path | None = None,
    device: str = "auto",
) -> Viewshed:
    """What an observer at (x, y) sees. Lengths are in metres; `refraction` is 1/7 on the Earth."""
    ground = grid_of("terrain", terrain)
    arguments = (
        given.point("at", at),
        given.number("observer_height", observer_height, "m"),
        given.number("target_height", target_height, "m"),
        given.number_or_none("radius", radius, "m"),
        given.number_or_none("refraction", refraction),
        *_destination(output, device, ground),
    )
    return _with_grids(Viewshed, *call(lambda task: _native.viewshed(ground, *arguments, task)))


class SunHours(GridResult):
    """`grid` has each cell's hours of direct sun."""

    noon_utc: str
    mean_hours: float | None
    min_hours: float | None
    max_hours: float | None


def sun_hours(
    terrain: Data,
    time: given.Date,
    *,
    far: SomeData | None = None,
    region: given.Region | None = None,
    output: given.Path | None = None,
    device: str = "auto",
) -> SunHours:
    """Hours of direct sun on one day. `far` are coarser terrains round the first."""
    ground, around = grid_of("terrain", terrain), _far(far)
    arguments = (
        given.date("time", time),
        given.region(region),
        *_destination(output, device, ground, *around),
    )
    return _with_grids(SunHours, *call(lambda t: _native.sun_hours(ground, around, *arguments, t)))


class Derived(GridResult):
    """`grid` is in degrees for slope and aspect, 1 to 255 for hillshade, 0 to 1 for sky view."""

    mean: float | None
    min: float | None
    max: float | None


def derive(
    terrain: Data,
    derive: str,
    *,
    far: SomeData | None = None,
    region: given.Region | None = None,
    output: given.Path | None = None,
    device: str = "auto",
) -> Derived:
    """A grid of "slope", "aspect", "hillshade" or "sky-view"."""
    ground, around = grid_of("terrain", terrain), _far(far)
    arguments = (
        given.text("derive", derive).replace("_", "-"),
        given.region(region),
        *_destination(output, device, ground, *around),
    )
    return _with_grids(Derived, *call(lambda t: _native.derive(ground, around, *arguments, t)))


class Horizon(Result):
    """The skyline round a place."""

    eye_height_m: float
    min_altitude_deg: float
    max_altitude_deg: float
    table: Table
    """azimuth_deg, clockwise from the true north, and altitude_deg."""


def horizon(
    terrain: Data,
    at: given.XY,
    *,
    far: SomeData | None = None,
    observer_height: float = 2,
    device: str = "auto",
) -> Horizon:
    """The skyline from (x, y), every quarter of a degree."""
    arguments = (
        grid_of("terrain", terrain),
        _far(far),
        given.point("at", at),
        given.number("observer_height", observer_height, "m"),
        given.text("device", device),
    )
    report, columns = call(lambda task: _native.horizon(*arguments, task))
    result = Horizon(report)
    result.table = table_of(columns)
    return result


class SiteVisibility(Result):
    """When a body's centre is seen from one place."""

    body: str
    dates: int
    visible_fraction: float
    longest_hidden_hours: float
    longest_hidden_from_utc: str | None
    table: Table
    """A row for each date, with the body's place, the skyline below it and is_visible."""


class VisibilityMap(GridResult):
    """The same from every cell: `grids` has visible_fraction and longest_hidden_hours."""

    body: str
    dates: int
    mean_visible_fraction: float | None
    min_visible_fraction: float | None
    max_visible_fraction: float | None
    min_longest_hidden_hours: float | None
    max_longest_hidden_hours: float | None


@overload
def visibility(
    terrain: Data,
    body: str | int,
    from_: given.Date,
    to: given.Date,
    every: given.Step = "1h",
    *,
    at: given.XY,
    far: SomeData | None = None,
    observer_height: float = 2,
    data: SomeData | None = None,
    device: str = "auto",
) -> SiteVisibility: ...
@overload
def visibility(
    terrain: Data,
    body: str | int,
    from_: given.Date,
    to: given.Date,
    every: given.Step = "1h",
    *,
    far: SomeData | None = None,
    observer_height: float = 2,
    data: SomeData | None = None,
    region: given.Region | None = None,
    output: given.Path | None = None,
    device: str = "auto",
) -> VisibilityMap: ...
def visibility(
    terrain: Data,
    body: str | int,
    from_: given.Date,
    to: given.Date,
    every: given.Step = "1h",
    *,
    at: given.XY | None = None,
    far: SomeData | None = None,
    observer_height: float = 2,
    data: SomeData | None = None,
    region: given.Region | None = None,
    output: given.Path | None = None,
    device: str = "auto",
) -> SiteVisibility | VisibilityMap:
    """How much of the time a body is above the skyline: `at` one place, or from every cell.

    `far` are coarser terrains round the first. `data` may hold the body.
    """
    if at is not None and (region is not None or output is not None):
        raise Error("`region` and `output` go with a map, and not with `at`.")
    ground, around = grid_of("terrain", terrain), _far(far)
    arguments = (
        given.body_name("body", body),
        given.date("from_", from_),
        given.date("to", to),
        given.step(every),
        given.number("observer_height", observer_height, "m"),
        None if at is None else given.point("at", at),
        given.region(region),
        bodies_of(data),
        *_destination(output, device, ground, *around),
    )
    (report, grids), columns = call(lambda t: _native.visibility(ground, around, *arguments, t))
    if at is None:
        return _with_grids(VisibilityMap, report, grids)
    site = SiteVisibility(report)
    site.table = table_of(columns)
    return site
