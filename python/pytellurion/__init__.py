"""Terrain and asteroid orbits on any GPU or CPU: measure, propagate, predict and draw.

    import pytellurion as tl

    dem = tl.open("sample:jacksboro").terrain
    tl.viewshed(dem, (-84.25, 36.6)).visible_fraction

Arguments and results have the names of the `tellurion` command's flags and JSON keys.
"""

from . import _native
from ._bodies import Bodies
from ._calls import Error, TellurionWarning, show_progress
from ._files import File, import_files, open
from ._layers import Image, Layer, Terrain, Values, Vectors
from ._measures import (
    Derived,
    Difference,
    Horizon,
    Point,
    Sighting,
    SiteVisibility,
    SunHours,
    Viewshed,
    VisibilityMap,
    at,
    derive,
    difference,
    horizon,
    observe,
    profile,
    sun_hours,
    viewshed,
    visibility,
)
from ._orbits import Encounter, Risk, States, approaches, clones, ephemeris, propagate, risk
from ._pictures import Picture, render, save_session, show
from ._results import Result, Table
from ._system import devices, settings

__version__ = _native.version

__all__ = [
    "Bodies",
    "Derived",
    "Difference",
    "Encounter",
    "Error",
    "File",
    "Horizon",
    "Image",
    "Layer",
    "Picture",
    "Point",
    "Result",
    "Risk",
    "Sighting",
    "SiteVisibility",
    "States",
    "SunHours",
    "Table",
    "TellurionWarning",
    "Terrain",
    "Values",
    "Vectors",
    "Viewshed",
    "VisibilityMap",
    "approaches",
    "at",
    "clones",
    "derive",
    "devices",
    "difference",
    "ephemeris",
    "horizon",
    "import_files",
    "observe",
    "open",
    "profile",
    "propagate",
    "render",
    "risk",
    "save_session",
    "settings",
    "show",
    "show_progress",
    "sun_hours",
    "viewshed",
    "visibility",
]
