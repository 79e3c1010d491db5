"""The stages joined into the public `Map` and `Index`, which are thin facades over plain data."""

from cartographer.api.index import Index, index_repo
from cartographer.api.map import Map, map_repo

__all__ = ["Index", "Map", "index_repo", "map_repo"]
