"""What this installation offers."""

import json

from . import _native
from ._calls import call
from ._results import Table, table_of_rows


def devices() -> Table:
    """The devices that `device=` can name, fastest first, with the reason for each unusable one."""
    rows = [json.loads(row) for row in call(_native.devices)]
    names = ["id", "name", "backend", "driver", "memory_bytes", "usable", "fp64", "reason"]
    return table_of_rows(rows, names)


def settings() -> Table:
    """The keys that `set=` and `Layer.layer` take, with their defaults, units and ranges."""
    rows = [json.loads(row) for row in _native.settings()]
    return table_of_rows(rows, ["key", "default", "unit", "range", "help"])
