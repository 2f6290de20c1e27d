"""Terrain and asteroid orbits on any GPU or CPU: measure, propagate, predict and draw.

    import pytellurion as tl

    dem = tl.open("sample:jacksboro").terrain
    tl.viewshed(dem, (-84.25, 36.6)).visible_fraction

Arguments and results have the names of the `tellurion` command's flags and JSON keys.
"""

from . import _native, _operations
from ._bodies import Bodies
from ._calls import Error, TellurionWarning, show_progress
from ._files import File, open
from ._layers import Image, Layer, Terrain, Values, Vectors
from ._operations import *  # noqa: F403
from ._perform import States
from ._pictures import Picture, save_session, show
from ._points import Points
from ._results import Result, Table
from ._system import devices, settings

__version__ = _native.version

__all__ = [
    "Bodies",
    "Error",
    "File",
    "Image",
    "Layer",
    "Picture",
    "Points",
    "Result",
    "States",
    "Table",
    "TellurionWarning",
    "Terrain",
    "Values",
    "Vectors",
    "devices",
    "open",
    "save_session",
    "settings",
    "show",
    "show_progress",
]
__all__ += _operations.__all__
