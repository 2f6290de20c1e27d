"""Pictures, films, sessions and the window."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from . import _arguments as given
from . import _native
from ._calls import Error, call, quick
from ._files import SomeData, files_of
from ._prefix import PROGRAM, program_environment

# The library's Embedding: small data, all data, or only what no file holds.
_EMBED_SMALL, _EMBED_ALL, _EMBED_ARRAYS = range(3)


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """Rows × columns × RGBA. It is a NumPy array that shows itself in a notebook."""

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 4 or self.dtype != np.uint8 or not self.size:
            return None
        return quick(lambda: _native.encode_png(np.ascontiguousarray(self)))

    def save(self, path: given.Path) -> None:
        """Writes a PNG file. `render(..., output=)` also writes JPEG, PDF and GeoTIFF."""
        file, encoded = Path(given.path("path", path)), self._repr_png_()
        if encoded is None or file.suffix.lower() != ".png":
            raise Error(
                "a picture of rows × columns × 4 bytes is saved to a name that ends in .png."
            )
        file.write_bytes(encoded)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from a picture is a plain array or number."""
        return np.asarray(array)[()]


def _sides(size: Sequence[int] | str) -> tuple[float, float, bool]:
    """The width, the height, and whether they are in millimetres."""
    if not isinstance(size, str) and given.array("size", size).shape == (2,):
        return given.whole("size", size[0]), given.whole("size", size[1]), False
    if found := re.fullmatch(r"(\d+\.?\d*)x(\d+\.?\d*) ?(mm)?", str(size)):
        return float(found[1]), float(found[2]), bool(found[3])
    raise given.wrong("size", '(width, height) in pixels, or text such as "180x120mm"', size)


def _scene(
    data: object, view: str | None, time: given.Date | None, set: given.Settings | None
) -> tuple[_native.Files, str | None, float | None, dict[str, str]]:
    chosen = None if view is None else given.text("view", view)
    date, settings = given.date_or_none("time", time), given.settings(set)
    return files_of(data), chosen, date, settings


@overload
def render(
    *data: SomeData,
    size: Sequence[int] | str | None = None,
    dpi: float | None = None,
    view: str | None = None,
    time: given.Date | None = None,
    set: given.Settings | None = None,
    transparent: bool = False,
tile: int | None = None,
    device: str = "auto",
    orbit_device: str | None = None,
    transfer: str = "auto",
) -> Picture: ...
@overload
def render(
    *data: SomeData,
    size: Sequence[int] | str | None = None,
    dpi: float | None = None,
    view: str | None = None,
    time: given.Date | None = None,
    set: given.Settings | None = None,
    transparent: bool = False,
    output: given.Path,
    to: given.Date | None = None,
    turn: float = 0,
    zoom_to: float | None = None,
    viewpoints: bool = False,
    frames: int | None = None,
    fps: int = 30,
tile: int | None = None,
    device: str = "auto",
    orbit_device: str | None = None,
    transfer: str = "auto",
) -> None: ...
def render(
    *data: SomeData,
    size: Sequence[int] | str | None = None,
    dpi: float | None = None,
    view: str | None = None,
    time: given.Date | None = None,
    set: given.Settings | None = None,
    transparent: bool = False,
    output: given.Path | None = None,
    to: given.Date | None = None,
    turn: float = 0,
    zoom_to: float | None = None,
    viewpoints: bool = False,
    frames: int | None = None,
    fps: int = 30,
tile: int | None = None,
    device: str = "auto",
    orbit_device: str | None = None,
    transfer: str = "auto",
) -> Picture | None:
    """Draws terrains, layers, bodies or a session, with no display.

    `size` is (width, height) in pixels, by default (1920, 1080), or for paper "180x120mm" at `dpi`.
    `view` is "terrain" or "orbits", and `set` takes any of `tl.settings()`. With `output`, the
    picture goes to a file: .png, .jpg, .pdf, or in map mode .tif. A film goes to a_%04d.png or
    .mp4; over its frames the date runs `to`, and the camera may `turn`, `zoom_to` or visit a
    session's `viewpoints`.
    """
    path = None if output is None else given.path("output", output)
    if size is None:
        size = "180x120mm" if path and path.lower().endswith(".pdf") else (1920, 1080)
    sheet = *_sides(size), given.number_or_none("dpi", dpi), bool(transparent)
    if transfer not in ("auto", "staged"):
        raise given.wrong("transfer", '"auto" or "staged"', transfer)
    last_date = given.date_or_none("to", to)
    degrees, last_zoom = given.number("turn", turn, "deg"), given.number_or_none("zoom_to", zoom_to)
    moves = last_date is not None or degrees != 0 or last_zoom is not None or bool(viewpoints)
    count = (120 if moves else 1) if frames is None else given.whole("frames", frames)
    if output is None and (moves or count != 1):
        raise Error('a film needs `output`, such as "film.mp4" or "frame_%04d.png".')
    rate, visits = given.whole("fps", fps), bool(viewpoints)
    arguments = (
        quick(lambda: _native.film_of(*sheet, count, rate, last_date, degrees, last_zoom, visits)),
        frames is not None,
        None if tile is None else given.whole("tile", tile),
        path,
        given.text("device", device),
        None if orbit_device is None else given.text("orbit_device", orbit_device),
        transfer == "staged",
    )
    if not data:
        raise Error('render needs something to draw, such as "sample:jacksboro".')
    request = _scene(data, view, time, set) + arguments
    pixels = call(lambda task: _native.render(*request, task))
    return None if pixels is None else pixels.view(Picture)


def save_session(
    path: given.Path,
    *data: SomeData,
    view: str | None = None,
    time: given.Date | None = None,
    set: given.Settings | None = None,
    embed: bool = False,
) -> None:
    """Saves a scene for the window. With `embed` it holds all its data, however large."""
    file, scene = given.path("path", path), _scene(data, view, time, set)
    call(lambda t: _native.save_session(*scene, file, _EMBED_ALL if embed else _EMBED_SMALL, t))


def show(
    *data: SomeData,
    view: str | None = None,
    time: given.Date | None = None,
    set: given.Settings | None = None,
    device: str = "auto",
) -> "subprocess.Popen[bytes]":
    """Opens the window in a process of its own, and returns at once. `.wait()` waits for it."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise Error("the window needs a display, and DISPLAY names none. `render` needs none.")
    command = [PROGRAM, "--device", given.text("device", device)]
    scene = _scene(data or ("sample:jacksboro", "sample:solar-system"), view, time, set)
    session = Path(tempfile.mkdtemp(prefix="tellurion-"), "Python.tellurion")
    try:
        call(lambda task: _native.save_session(*scene, str(session), _EMBED_ARRAYS, task))
        written = session.stat().st_mtime_ns
        window = subprocess.Popen(
            [*command, str(session)], env=program_environment(), start_new_session=True
        )
    except BaseException:
        shutil.rmtree(session.parent)
        raise

    def tidy() -> None:
        window.wait()
        # Whatever the user has saved there stays.
        if list(session.parent.iterdir()) == [session] and session.stat().st_mtime_ns == written:
            shutil.rmtree(session.parent)

    threading.Thread(target=tidy, daemon=True).start()
    return window
