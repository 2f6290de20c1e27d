"""The package is a prefix of its own, with bin, lib and share."""

import os
import sys

PREFIX = os.path.dirname(os.path.abspath(__file__))
PROGRAM = os.path.join(PREFIX, "bin", "tellurion")

# Where the GDAL helper looks for rasterio and pyogrio: beside this package, and where pip installs.
os.environ["TELLURION_PYTHON_PATH"] = os.pathsep.join(
    [os.path.dirname(PREFIX), *(folder for folder in sys.path if folder.endswith("-packages"))]
)


def program_environment() -> dict[str, str]:
    """The wheel has a Qt of its own, which the desktop's plugins do not fit."""
    environment = dict(os.environ)
    if os.path.isdir(plugins := os.path.join(PREFIX, "plugins")):
        for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_PLATFORMTHEME", "WAYLAND_DISPLAY"):
            environment.pop(name, None)
        environment["QT_PLUGIN_PATH"] = plugins
        if environment.get("QT_QPA_PLATFORM") != "offscreen":
            environment["QT_QPA_PLATFORM"] = "xcb"
    return environment
