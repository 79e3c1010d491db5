"""A folder into files, each with a role. Nothing here knows any language's syntax.

Each name is imported on use: a worker needs only `content`, and an unchanged run needs no roles.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartographer.sources.inventory import take_inventory
    from cartographer.sources.settings import read_settings
    from cartographer.sources.tree import SourceTree, open_tree

__all__ = ["SourceTree", "open_tree", "read_settings", "take_inventory"]

_HOMES = {
    "SourceTree": "tree",
    "open_tree": "tree",
    "read_settings": "settings",
    "take_inventory": "inventory",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
