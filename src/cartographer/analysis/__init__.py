"""Turns the graph into the map's data."""

from cartographer.analysis.assembly import build_map
from cartographer.analysis.codebase import Codebase

__all__ = ["Codebase", "build_map"]
