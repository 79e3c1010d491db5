"""A model's read-only tools, and the check of its claims against what it was shown."""

from cartographer.toolbox.evidence import Evidence
from cartographer.toolbox.reading import numbered, read_lines
from cartographer.toolbox.sanitising import one_line, sanitised
from cartographer.toolbox.tools import Queries, read_only_tools

__all__ = [
    "Evidence",
    "Queries",
    "numbered",
    "one_line",
    "read_lines",
    "read_only_tools",
    "sanitised",
]
