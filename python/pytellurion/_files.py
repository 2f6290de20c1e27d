"""Files, and every way in which an argument can stand for data."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from . import _arguments as given
from . import _native
from ._bodies import Bodies
from ._calls import Error, call
from ._layers import Image, Layer, Terrain, Values, Vectors
from ._pickling import Packed
from ._points import Points
from ._xarray import is_xarray

SomeLayer = TypeVar("SomeLayer", bound=Layer)

_KINDS: dict[str, type[Layer]] = {
    one._kind: one for one in (Terrain, Values, Image, Vectors, Points, Bodies)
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

    def __reduce__(self) -> tuple[Any, ...]:
        return File, (self.path, Packed(self._files))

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
    def points(self) -> Points:
        return self._only(Points, 'points (`as_="points"` opens a table so)')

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
    columns: Sequence[str | int] | None = None,
    keep: Mapping[str, Sequence[float]] | None = None,
    crs: Any = None,
    z_unit: str | None = None,
    cell_size: float | Sequence[float] | None = None,
    nodata: float | str | None = None,
    layer: Mapping[str, object] | None = None,
    strict: bool = False,
    follow_links: bool = False,
) -> File:
    """Opens any file that the commands do, "PATH:/dataset" inside one, or "sample:NAME".

    `as_` is "terrain", "values", "image", "vectors" or "points". `columns` names the x, y and
    perhaps value of points, and `keep` filters them, as in {"quality": (0, 1)}.
    `step` picks one step of a time axis.
    `slice` picks along other dimensions, as in {"depth": 4}. `crs`, `z_unit`, `cell_size` and
    `nodata` correct what the file says or leaves out. With `strict`, a row of bodies that cannot
    be read is an error.
    """
    argument = given.path("path", path)
    overrides = given.overrides(
        as_=as_, step=step, crs=crs, z_unit=z_unit, cell_size=cell_size, nodata=nodata
    )
    overrides |= given.overrides(columns=columns)
    if keep:
        overrides["keep"] = ";".join(f"{key}={ends}" for key, ends in given.settings(keep).items())
    if slice:
        overrides["slice"] = ",".join(f"{name}={index}" for name, index in slice.items())
    request = argument, overrides, given.settings(layer), bool(strict)
    return File(argument, call(lambda t: _native.open_file(request, bool(follow_links), t)))


def listed(value: object) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [one for item in value for one in listed(item)]
    return [] if value is None else [value]


def inputs_of(name: str, data: object, takes: Sequence[str] = ()) -> list["_native.Input"]:
    """Each path, file or piece of data in its order, for a parameter that takes these kinds."""

    def input_of(one: object) -> "_native.Input":
        if isinstance(one, (str, os.PathLike)):
            return given.path(name, one), {}, {}, False
        if isinstance(one, File):
            return one._files
        if is_xarray(one):
            one = (Values if takes and takes[0] == "values" else Terrain)(one)
        elif "vectors" in takes and hasattr(one, "__geo_interface__"):
            one = Vectors(one)
        if not isinstance(one, Layer) or (takes and one._kind not in takes):
            kinds = ", ".join(_KINDS[kind].__name__ for kind in takes or _KINDS)
            raise given.wrong(name, f"{kinds} or a file", one)
        return one._dataset.files()

    return [input_of(one) for one in listed(data)]
