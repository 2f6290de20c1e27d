"""Data goes through pickle as a session that holds all of it."""

import tempfile
from pathlib import Path
from typing import Any

from . import _native
from ._calls import call


def _unpacked(contents: bytes, origin: tuple[str, list[str], bool]) -> _native.Files:
    # The library keeps the file open for as long as it reads from it.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.tellurion")
        path.write_bytes(contents)
        return call(lambda task: _native.unpack(str(path), *origin, task))


class Packed:
    """Is unpickled as the files that it was given."""

    def __init__(self, files: _native.Files) -> None:
        self._files = files

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.tellurion")
            call(lambda task: self._files.pack(str(path), task))
            return _unpacked, (path.read_bytes(), self._files.origin())
