"""The stages joined into the public `Map` and `Index`, which are thin facades over plain data."""

from cartographer.agent import Model, Usage
from cartographer.api.answers import Diff, Explanation, ModelAnswer, Places, Route, Routes
from cartographer.api.index import Index, diff_repo, index_repo, map_repo
from cartographer.api.map import Map, NarrationError
from cartographer.drafting import Draft, Proposal

__all__ = [
    "Diff",
    "Draft",
    "Explanation",
    "Index",
    "Map",
    "Model",
    "ModelAnswer",
    "NarrationError",
    "Places",
    "Proposal",
    "Route",
    "Routes",
    "Usage",
    "diff_repo",
    "index_repo",
    "map_repo",
]
