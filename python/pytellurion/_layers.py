"""What lies on the ground: heights, values, images and vectors."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as given
from . import _native
from ._calls import Error, call, quick
from ._pickling import Packed
from ._xarray import is_xarray, variables_of

SomeLayer = TypeVar("SomeLayer", bound="Layer")


class Layer:
    """One piece of data, which never changes. `tl.render` and `tl.show` take any of them."""

    _kind: ClassVar[str]
    _dataset: _native.Dataset

    @classmethod
    def _of(cls: type[SomeLayer], dataset: _native.Dataset) -> SomeLayer:
        layer = cls.__new__(cls)
        layer._dataset = dataset
        return layer

    @classmethod
    def _of_files(cls: type[SomeLayer], files: _native.Files) -> SomeLayer:
        return cls._of(files.datasets()[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of_files, (Packed(self._dataset.files()),)

    def __copy__(self: SomeLayer) -> SomeLayer:
        return self

    @property
    def name(self) -> str:
        return self._dataset.name()

    def layer(self: SomeLayer, **settings: object) -> SomeLayer:
        """The same data with another look, as --layer gives it.

        The keys are those of layer.* in `tl.settings()`. `clip` and `arrows` take paths, or layers
        that are drawn in the same call.
        """

        def named(one: object) -> object:
            if isinstance(one, (list, tuple)):
                return [named(item) for item in one]
            return one.name if isinstance(one, Layer) else one

        texts = given.settings({key: named(one) for key, one in settings.items()})
        return self._of(quick(lambda: self._dataset.with_layer(texts)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


def _geotransform(transform: Any) -> list[float]:
    """In GDAL's order. Six bare numbers could be in either, so the order must be evident."""
    if hasattr(transform, "to_gdal"):
        transform = transform.to_gdal()
        return [given.number("transform", one) for one in transform]
    values = given.array("transform", transform).ravel()
    is_matrix = values.size == 9 and values[6:].tolist() == [0, 0, 1]
    if is_matrix or (values.size == 6 and values[1] == values[3] == 0):
        return [float(one) for one in values[[2, 0, 1, 5, 3, 4]]]
    if values.size == 6 and values[2] == values[4] == 0:
        return [float(one) for one in values]
    raise given.wrong("transform", "an Affine, its 3×3 matrix, or six numbers with no rotation",
                      transform)  # fmt: skip


class Grid(Layer):
    """Samples on a map. Unless it is rotated, the first row is the northern one."""

    def __init__(
        self,
        array: ArrayLike | Any,
        transform: Any = None,
        crs: Any = None,
        *,
        nodata: float | str | None = None,
        z_unit: str | None = None,
        cell_size: float | Sequence[float] | None = None,
        name: str | None = None,
    ) -> None:
        """From rows × columns of numbers, or from an xarray grid with its coordinates.

        `transform` leads from the outer corner of the first cell, as rasterio's does. `crs` is a
        code, WKT, a pyproj or rasterio CRS, "degrees" or "metres". NaN and masked values are
        missing. `z_unit` is the unit of the numbers.
        """
        corners = None if transform is None else _geotransform(transform)
        own_name = None
        if is_xarray(array):
            variables, own_name = variables_of(array)
        else:
            units: dict[str, str | list[float]] = {"units": str(getattr(array, "unit", ""))}
            samples = given.floats("array", getattr(array, "value", array))
            if samples.ndim == 3 and len(samples) == 1:
                samples = samples[0]
            if samples.ndim != 2 or min(samples.shape) < 2:
                raise Error(f"a grid has rows and columns, at least 2×2, not {samples.shape}.")
            variables = {"samples": (samples, [], units)}
        label = given.text("name", name or own_name or self._kind)
        overrides = given.overrides(
            crs=crs, nodata=nodata, z_unit=z_unit, cell_size=cell_size, as_=self._kind
        )
        self._dataset = call(
            lambda task: _native.grid_of_variables(variables, label, corners, overrides, task)
        )

    @cached_property
    def _place(self) -> _native.Place:
        return self._dataset.place()

    @cached_property
    def array(self) -> NDArray[np.float32]:
        """Rows × columns, with NaN where there is no value. It is read-only."""
        samples = call(lambda task: _native.read_grid(self._dataset, task))
        samples.flags.writeable = False
        return samples

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)

    @property
    def shape(self) -> tuple[int, int]:
        return self._place.shape()

    @property
    def crs(self) -> str | None:
        """As WKT."""
        return self._place.crs() or None

    @property
    def unit(self) -> str:
        return self._dataset.unit()

    @property
    def transform(self) -> tuple[float, ...]:
        """The matrix from column and row to x and y: `rasterio.Affine(*grid.transform[:6])`."""
        x, a, b, y, d, e = self._place.lattice()
        return a, b, x - (a + b) / 2, d, e, y - (d + e) / 2, 0, 0, 1

    def _axis(self, first: int, step: int, count: int) -> NDArray[np.float64]:
        lattice = self._place.lattice()
        if lattice[2] or lattice[4]:
            raise Error(f"{self.name} is rotated, so only `transform` gives its coordinates.")
        return np.asarray(lattice[first] + lattice[step] * np.arange(count), np.float64)

    @property
    def x(self) -> NDArray[np.float64]:
        """The centres of the columns."""
        return self._axis(0, 1, self.shape[1])

    @property
    def y(self) -> NDArray[np.float64]:
        """The centres of the rows."""
        return self._axis(3, 5, self.shape[0])

    def to_xarray(self) -> Any:
        """An `xarray.DataArray` over the same memory, with its CRS where rioxarray keeps it."""
        import xarray

        units = ("degrees_north", "degrees_east") if self._place.is_degrees() else (None, None)
        coordinates: dict[str, Any] = {
            name: (name, values, {"units": unit} if unit else {})
            for name, values, unit in zip("yx", (self.y, self.x), units, strict=True)
        }
        if self.crs:
            coordinates["spatial_ref"] = ((), 0, {"crs_wkt": self.crs})
        return xarray.DataArray(
            self.array, coordinates, ("y", "x"), self.name, {"units": self.unit}
        )

    def save(self, path: given.Path) -> None:
        """Writes a GeoTIFF (.tif) or CF-style HDF5 (.h5), as `measure -o` does."""
        file, dataset = given.path("path", path), self._dataset
        call(lambda task: _native.save_grid(file, dataset, task))

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.name!r}, {self.shape[0]} rows × {self.shape[1]} columns>"
        )


class Terrain(Grid):
    """Heights in metres."""

    _kind = "terrain"


class Values(Grid):
    """Numbers of any kind, which colour a terrain. Measurements give their grids as these."""

    _kind = "values"


class MeasuredValues(Values):
    """A measurement's array. It becomes a layer only if it is drawn or measured."""

    def __init__(self, grid: _native.Grid, files: list[str]) -> None:
        self._grid, self._files = grid, files
        self._name, self._unit = grid.labels()
        vars(self).update(_place=grid.place(), array=grid.array())
        self.array.flags.writeable = False

    @classmethod
    def _of(cls, dataset: _native.Dataset) -> Any:
        return Values._of(dataset)

    @cached_property
    def _dataset(self) -> _native.Dataset:  # type: ignore[override]
        return call(lambda task: self._grid.dataset(self._files, task))

    @property
    def name(self) -> str:
        return self._name

    @property
    def unit(self) -> str:
        return self._unit


class Image(Layer):
    """A colour picture that lies on a terrain. `tl.open(path, as_="image")` gives one."""

    _kind = "image"


_POINT, _LINE, _SHELL, _HOLE = range(4)


def _parts_of(geometry: Mapping[str, Any] | None) -> Iterator[tuple[int, Any]]:
    if geometry is None:
        return
    for member in geometry.get("geometries", ()):
        yield from _parts_of(member)
    kind, coordinates = geometry["type"], geometry.get("coordinates", ())
    for one in coordinates if kind.startswith("Multi") else [coordinates] * bool(len(coordinates)):
        if kind.endswith("Polygon"):
            yield from ((_HOLE if index else _SHELL, ring) for index, ring in enumerate(one))
        else:
            yield (_POINT, [one]) if kind.endswith("Point") else (_LINE, one)


class Vectors(Layer):
    """Points, lines and polygons with their attributes."""

    _kind = "vectors"

    def __init__(self, features: Any, crs: Any = None, *, name: str = "vectors") -> None:
        """From a GeoDataFrame, a Shapely geometry or a GeoJSON dict.

        `crs` is needed unless the features carry theirs. GeoJSON's own is "EPSG:4326".
        """
        crs = getattr(features, "crs", None) if crs is None else crs
        if crs is None:
            raise Error('these vectors do not name their CRS. Give `crs`, such as "EPSG:4326".')
        whole = getattr(features, "__geo_interface__", features)
        try:
            listed = whole["features"] if whole["type"] == "FeatureCollection" else [whole]
            listed = [one if one["type"] == "Feature" else {"geometry": one} for one in listed]
            cells = [one.get("properties") or {} for one in listed]
            fields = list({field: None for row in cells for field in row})
            rows = [
                (
                    [
                        (kind, given.points("features", [vertex[:2] for vertex in vertices]))
                        for kind, vertices in _parts_of(feature["geometry"])
                    ],
                    ["" if row.get(field) is None else str(row[field]) for field in fields],
                )
                for feature, row in zip(listed, cells, strict=True)
            ]
        except (AttributeError, LookupError, TypeError):
            raise given.wrong(
                "features", "a GeoDataFrame, a geometry or GeoJSON", features
            ) from None
        place, label = given.crs_text(crs), given.text("name", name)
        self._dataset = quick(
            lambda: _native.vectors_of(rows, list(map(str, fields)), place, label)
        )
