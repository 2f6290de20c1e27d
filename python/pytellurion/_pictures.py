"""Pictures, sessions and the window."""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import _arguments as given
from . import _native
from ._calls import Error, call, quick
from ._files import SomeData, inputs_of
from ._prefix import PROGRAM, program_environment

# The library's Embedding: small data, all data, or only what no file holds.
_EMBED_SMALL, _EMBED_ALL, _EMBED_ARRAYS = range(3)


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """Rows × columns × RGBA. It is a NumPy array that shows itself in a notebook."""

    _inputs: Sequence[str] = ()

    @classmethod
    def _of(cls, pixels: np.ndarray[Any, Any], inputs: Sequence[str]) -> "Picture":
        picture = pixels.view(cls)
        picture._inputs = inputs
        return picture

    def __array_finalize__(self, whole: Any) -> None:
        self._inputs = getattr(whole, "_inputs", ())

    def _is_whole(self) -> bool:
        return self.ndim == 3 and self.shape[2] == 4 and self.dtype == np.uint8 and self.size > 0

    def _repr_png_(self) -> bytes | None:
        pixels = np.ascontiguousarray(self)
        return quick(lambda: _native.encode_png(pixels)) if self._is_whole() else None

    def save(self, path: given.Path) -> None:
        """Writes a PNG file. `render(..., output=)` also writes JPEG, PDF and GeoTIFF."""
        file = given.path("path", path)
        if not (self._is_whole() and file.lower().endswith(".png")):
            raise Error(
                "a picture of rows × columns × 4 bytes is saved to a name that ends in .png."
            )
        quick(lambda: _native.save_png(file, np.ascontiguousarray(self), list(self._inputs)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from a picture is a plain array or number."""
        return np.asarray(array)[()]


def _scene(
    data: object, view: str | None, time: given.Date | None, set: given.Settings | None
) -> tuple[list["_native.Input"], str | None, float | None, dict[str, str]]:
    chosen = None if view is None else given.text("view", view)
    date = None if time is None else given.date("time", time)
    return inputs_of("data", data), chosen, date, given.settings(set)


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
