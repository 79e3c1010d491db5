"""Two versions of a repository into what the change does to the system."""

from cartographer.analysis.diff.comparison import compare
from cartographer.analysis.diff.sides import Side

__all__ = ["Side", "compare"]
