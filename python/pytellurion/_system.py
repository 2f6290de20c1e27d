"""What this installation offers."""

from . import _native
from ._calls import call
from ._results import Table, table_of


def devices() -> Table:
    """The devices that `device=` can name, fastest first, with the reason for each unusable one."""
    return table_of(call(_native.devices))


def settings() -> Table:
    """The keys that `set=` and `Layer.layer` take, with their defaults, units and ranges."""
    return table_of(_native.settings())
