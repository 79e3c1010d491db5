"""A folder into files, each with a role. Nothing here knows any language's syntax."""

from cartographer.sources.settings import read_settings
from cartographer.sources.tree import SourceTree, open_tree

__all__ = ["SourceTree", "open_tree", "read_settings"]
