"""The stages joined into the public `Map` and `Index`, which are thin facades over plain data."""

from cartographer.api.answers import Explanation, Places, Route
from cartographer.api.index import Index, index_repo
from cartographer.api.map import Map, map_repo

__all__ = ["Explanation", "Index", "Map", "Places", "Route", "index_repo", "map_repo"]
