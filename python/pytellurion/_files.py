"""Files, and every way in which an argument can stand for data."""

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from . import _arguments as given
from . import _native
from ._bodies import Bodies
from ._calls import Error, call, quick
from ._layers import Grid, Image, Layer, Terrain, Values, Vectors
from ._xarray import is_xarray

SomeLayer = TypeVar("SomeLayer", bound=Layer)

_KINDS: dict[str, type[Layer]] = {
    one._kind: one for one in (Terrain, Values, Image, Vectors, Bodies)
}


class File:
    """What a file or a session holds. Wherever data is wanted, the whole file will do."""

    def __init__(self, path: str, files: _native.Files) -> None:
        self.path = path
        self._files = files
        self.layers: list[Layer] = [
            _KINDS[one.kind()]._of(one) for one in files.datasets() if one.kind() in _KINDS
        ]
        """All its data."""

    def _only(self, kind: type[SomeLayer], word: str) -> SomeLayer:
        found = [one for one in self.layers if isinstance(one, kind)]
        if len(found) > 1:
            raise Error(f"{self.path} holds {found}. Take one from its `layers`.")
        if not found:
            raise Error(f"{self.path} holds no {word}, but {self.layers}.")
        return found[0]

    @property
    def terrain(self) -> Terrain:
        return self._only(Terrain, "terrain")

    @property
    def bodies(self) -> Bodies:
        return self._only(Bodies, "bodies")

    @property
    def vectors(self) -> Vectors:
        return self._only(Vectors, "vectors")

    @property
    def values(self) -> Values:
        """A raster is values if it was opened with `as_="values"`."""
        return self._only(Values, 'values (`as_="values"` opens a raster so)')

    @property
    def image(self) -> Image:
        return self._only(Image, 'image (`as_="image"` opens a raster so)')

    def __repr__(self) -> str:
        return f"<File {self.path!r} with {self.layers}>"


Data: TypeAlias = given.Path | File | Layer
"""A path, "PATH:/inner" or "sample:NAME"; an open file; or its data."""
SomeData: TypeAlias = Data | Sequence[Data]


def open(
    path: given.Path,
    *,
    as_: str | None = None,
    step: int | None = None,
    slice: Mapping[str | int, int] | None = None,
    crs: Any = None,
    z_unit: str | None = None,
    cell_size: float | Sequence[float] | None = None,
    nodata: float | str | None = None,
    layer: Mapping[str, object] | None = None,
    strict: bool = False,
    follow_links: bool = False,
) -> File:
    """Opens any file that the commands do, "PATH:/dataset" inside one, or "sample:NAME".

    `as_` is "terrain", "values", "image" or "vectors", and `step` picks one step of a time axis.
    `slice` picks along other dimensions, as in {"depth": 4}. `crs`, `z_unit`, `cell_size` and
    `nodata` correct what the file says or leaves out. With `strict`, a row of bodies that cannot
    be read is an error.
    """
    argument = given.path("path", path)
    overrides = given.overrides(
        as_=as_, step=step, crs=crs, z_unit=z_unit, cell_size=cell_size, nodata=nodata
    )
    if slice:
        overrides["slice"] = ",".join(f"{name}={index}" for name, index in slice.items())
    request = argument, overrides, given.settings(layer), bool(strict)
    return File(
        argument, call(lambda t: _native.open_files([request], False, bool(follow_links), t))
    )


def import_files(files: given.Path | Sequence[given.Path], output: given.Path, *,
                 mosaic: bool = False, vertical_datum: Any = None) -> None:  # fmt: skip
    """Converts files to Tellurion's HDF5, or joins the parts of a run, as `tellurion import` does.

    With `mosaic`, the terrains become one grid, with later files on top. Heights are converted to
    `vertical_datum`, a CRS such as "EPSG:5773".
    """
    requests = [(given.path("files", one), {}, {}, False) for one in listed(files)]  # type: ignore[var-annotated]
    path = given.path("output", output)
    datum = None if vertical_datum is None else given.crs_text(vertical_datum)
    call(lambda task: _native.import_files(requests, path, bool(mosaic), datum, task))


def listed(value: object) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [one for item in value for one in listed(item)]
    return [] if value is None else [value]


def _is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def files_of(data: object) -> _native.Files:
    """All of it in its order, as a command would have opened it."""
    items = [Terrain(one) if is_xarray(one) else one for one in listed(data)]
    has_terrain = any(
        isinstance(layer, Terrain) for one in items for layer in getattr(one, "layers", [one])
    )
    files = _native.Files()

    def add_paths(paths: list[Any]) -> None:
        requests = [(given.path("path", one), {}, {}, False) for one in paths]  # type: ignore[var-annotated]
        call(lambda task: files.extend(_native.open_files(requests, has_terrain, False, task)))

    def add(one: object) -> None:
        if isinstance(one, File):
            quick(lambda: files.extend(one._files))
        elif isinstance(one, Layer):
            files.append(one._dataset)
        else:
            raise given.wrong("data", "paths, files, Terrain, Values, Vectors or Bodies", one)

    for are_paths, group in itertools.groupby(items, _is_path):
        if are_paths:
            add_paths(list(group))
        else:
            for one in group:
                add(one)
    return files


def bodies_of(data: object) -> _native.Files:
    """Each item must hold bodies, or be a session."""
    items = [open(one) if _is_path(one) else one for one in listed(data)]
    for one in items:
        if isinstance(one, File) and not one._files.has_session():
            one._only(Bodies, "bodies")
        elif not isinstance(one, (File, Bodies)):
            raise given.wrong("data", "Bodies, or a file of them", one)
    return files_of(items)


def grid_of(name: str, data: Any, kind: type[Grid] = Terrain) -> _native.Dataset:
    """Values stand for heights only where `kind` is Grid."""
    if is_xarray(data):
        data = Terrain(data)
    if _is_path(data):
        data = open(data)
    if isinstance(data, File):
        has_terrain = any(isinstance(one, Terrain) for one in data.layers)
        data = data._only(Terrain if has_terrain else kind, "terrain")
    if not isinstance(data, kind):
        raise given.wrong(name, "a Terrain, an xarray grid or a file", data)
    return data._dataset


def vectors_of(name: str, data: Any) -> _native.Dataset | None:
    if _is_path(data):
        data = open(data, as_="vectors")
    if isinstance(data, File):
        data = data.vectors
    elif hasattr(data, "__geo_interface__"):
        data = Vectors(data)
    if not isinstance(data, Vectors | None):
        raise given.wrong(name, "Vectors, a GeoDataFrame or a file", data)
    return None if data is None else data._dataset
