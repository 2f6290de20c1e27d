"""python/native. Dates are TDB days from J2000, and reports are the commands' JSON."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Doubles: TypeAlias = NDArray[np.float64]
_Columns: TypeAlias = list[tuple[str, NDArray[Any]]]
_Texts: TypeAlias = dict[str, str]
_XY: TypeAlias = tuple[float, float]
_Region: TypeAlias = tuple[_XY, _XY] | None
_Queries: TypeAlias = list[str] | None
_FileArgument: TypeAlias = tuple[str, _Texts, _Texts, bool]
_Grids: TypeAlias = list[tuple[Place, str, str, _Floats]]

version: str
statuses: list[str]
element_columns: str

class Error(Exception): ...
class Film: ...

class Task:
    def cancel(self) -> None: ...
    def warnings(self) -> list[str]: ...
    def progress(self) -> tuple[str, float]: ...

class Names:
    def take(self, numbers: list[int], /) -> list[str]: ...

class Place:
    def shape(self) -> tuple[int, int]: ...
    def crs(self) -> str: ...
    def is_degrees(self) -> bool: ...
    def lattice(self) -> list[float]: ...

class Dataset:
    def kind(self) -> str: ...
    def name(self) -> str: ...
    def place(self) -> Place: ...
    def unit(self) -> str: ...
    def with_layer(self, layer: _Texts, /) -> Dataset: ...

class Files:
    def datasets(self) -> list[Dataset]: ...
    def has_session(self) -> bool: ...
    def extend(self, more: Files, /) -> None: ...
    def append(self, dataset: Dataset, /) -> None: ...

def start(prefix: str, /) -> None: ...
def devices(task: Task, /) -> list[str]: ...
def settings() -> list[str]: ...
def parse_time(text: str, /) -> float | None: ...
def time_of_mjd_utc(date: float, /) -> float: ...
def parse_step(text: str, /) -> float | None: ...
def utc_texts(dates: list[float], decimals: int, /) -> list[str]: ...
def open_files(
    files: list[_FileArgument], has_terrain: bool, follows_links: bool, task: Task, /
) -> Files: ...
def import_files(
    files: list[_FileArgument], output: str, is_mosaic: bool, datum: str | None, task: Task, /
) -> None: ...
def grid_of_array(
    array: NDArray[Any],
    transform: list[float] | None,
    labels: _Texts,
    overrides: _Texts,
    task: Task,
    /,
) -> Dataset: ...
def values_on(place: Place, array: _Floats, name: str, unit: str, task: Task, /) -> Dataset: ...
def save_grid(
    path: str, place: Place, array: _Floats, name: str, unit: str, task: Task, /
) -> None: ...
def read_grid(grid: Dataset, task: Task, /) -> _Floats: ...
def vectors_of(
    features: list[tuple[list[tuple[int, list[_XY]]], list[str]]],
    fields: list[str],
    crs: str,
    name: str,
    /,
) -> Dataset: ...
def bodies_of_states(
    position: _Doubles,
    velocity: _Doubles,
    epochs: _Doubles,
    center: str,
    frame: str,
    names: list[str],
    parameters: dict[str, _Doubles],
    task: Task,
    /,
) -> Dataset: ...
def bodies_of_elements(
    elements: dict[str, _Doubles],
    epochs: _Doubles,
    center: str,
    frame: str,
    names: list[str],
    parameters: dict[str, _Doubles],
    task: Task,
    /,
) -> Dataset: ...
def generate_bodies(count: int, population: str, seed: int, task: Task, /) -> Dataset: ...
def columns_of_bodies(bodies: Dataset, /) -> tuple[_Columns, Names, list[str]]: ...
def take_rows(bodies: Dataset, rows: list[int], /) -> Dataset: ...
def propagate(
    files: Files,
    settings: _Texts,
    to: float,
    from_: float | None,
    every: float | None,
    bodies: _Queries,
    center: str | None,
    elements: bool,
    device: str,
    task: Task,
    /,
) -> tuple[_Columns, Names, str]: ...
def approaches(
    files: Files,
    settings: _Texts,
    to: float,
    from_: float | None,
    bodies: _Queries,
    with_: list[str],
    within: float,
    device: str,
    task: Task,
    /,
) -> tuple[_Columns, Names]: ...
def risk(
    files: Files,
    settings: _Texts,
    to: float,
    from_: float | None,
    bodies: _Queries,
    clones: int,
    seed: int,
    with_: _Queries,
    within: float,
    device: str,
    task: Task,
    /,
) -> tuple[str, _Columns, Names, list[_Columns]]: ...
def clones(
    files: Files, settings: _Texts, body: str, count: int, seed: int, device: str, task: Task, /
) -> Dataset: ...
def ephemeris(
    files: Files,
    settings: _Texts,
    site: str,
    terrain: Dataset | None,
    from_: float | None,
    to: float | None,
    every: float | None,
    field: list[float] | None,
    fields: list[tuple[float, float, float, float, float, str]] | None,
    fields_file: str | None,
    fields_text: str | None,
    bodies: _Queries,
    limit: float | None,
    device: str,
    task: Task,
    /,
) -> tuple[_Columns, Names, Names]: ...
def check_output(output: str, inputs: list[Dataset], /) -> None: ...
def read_at(terrain: Dataset, point: _XY, task: Task, /) -> str: ...
def observe(
    terrain: Dataset,
    far: list[Dataset],
    point: _XY,
    body: str,
    time: float | None,
    observer_height: float,
    files: Files,
    settings: _Texts,
    device: str,
    task: Task,
    /,
) -> str: ...
def profile(
    terrain: Dataset, line: Dataset | None, points: list[_XY], others: list[Dataset], task: Task, /
) -> _Columns: ...
def difference(
    terrain: Dataset,
    others: list[Dataset],
    region: _Region,
    min_change: float,
    inside: Dataset | None,
    stable_outside: Dataset | None,
    aligns: bool,
    output: str | None,
    device: str,
    task: Task,
    /,
) -> tuple[list[tuple[str, _Columns]], _Grids]: ...
def viewshed(
    terrain: Dataset,
    point: _XY,
    observer_height: float,
    target_height: float,
    radius: float | None,
    refraction: float | None,
    output: str | None,
    device: str,
    task: Task,
    /,
) -> tuple[str, _Grids]: ...
def sun_hours(
    terrain: Dataset,
    far: list[Dataset],
    day: float,
    region: _Region,
    output: str | None,
    device: str,
    task: Task,
    /,
) -> tuple[str, _Grids]: ...
def derive(
    terrain: Dataset,
    far: list[Dataset],
    name: str,
    region: _Region,
    output: str | None,
    device: str,
    task: Task,
    /,
) -> tuple[str, _Grids]: ...
def horizon(
    terrain: Dataset,
    far: list[Dataset],
    point: _XY,
    observer_height: float,
    device: str,
    task: Task,
    /,
) -> tuple[str, _Columns]: ...
def visibility(
    terrain: Dataset,
    far: list[Dataset],
    body: str,
    from_: float,
    to: float,
    every: float,
    observer_height: float,
    point: _XY | None,
    region: _Region,
    files: Files,
    output: str | None,
    device: str,
    task: Task,
    /,
) -> tuple[tuple[str, _Grids], _Columns]: ...
def film_of(
    width: float,
    height: float,
    is_paper: bool,
    dpi: float | None,
    is_transparent: bool,
    frames: int,
    fps: int,
    to: float | None,
    turn: float,
    zoom_to: float | None,
    visits_viewpoints: bool,
    /,
) -> Film: ...
def render(
    files: Files,
    view: str | None,
    time: float | None,
    settings: _Texts,
    film: Film,
    has_frames: bool,
    tile: int | None,
    output: str | None,
    device: str,
    orbit_device: str | None,
    is_staged: bool,
    task: Task,
    /,
) -> NDArray[np.uint8] | None: ...
def encode_png(pixels: NDArray[np.uint8], /) -> bytes: ...
def save_session(
    files: Files,
    view: str | None,
    time: float | None,
    settings: _Texts,
    path: str,
    embedding: int,
    task: Task,
    /,
) -> None: ...
