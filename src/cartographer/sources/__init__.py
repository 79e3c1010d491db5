"""A folder into files, each with a role. Nothing here knows any language's syntax."""

from cartographer.sources.inventory import own_files, promote_imported_scripts, take_inventory
from cartographer.sources.settings import read_settings
from cartographer.sources.tree import SourceTree, open_tree

__all__ = [
    "SourceTree",
    "open_tree",
    "own_files",
    "promote_imported_scripts",
    "read_settings",
    "take_inventory",
]
