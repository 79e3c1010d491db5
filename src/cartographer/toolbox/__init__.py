"""A model's read-only tools, and the check of its claims against what it was shown."""

from cartographer.analysis.readable import holds_credentials
from cartographer.toolbox.evidence import Evidence
from cartographer.toolbox.reading import RepositoryText, numbered, quoted, read_lines
from cartographer.toolbox.sanitising import one_line, sanitised
from cartographer.toolbox.searching import search_text
from cartographer.toolbox.tools import Queries, read_only_tools

__all__ = [
    "Evidence",
    "Queries",
    "RepositoryText",
    "holds_credentials",
    "numbered",
    "one_line",
    "quoted",
    "read_lines",
    "read_only_tools",
    "sanitised",
    "search_text",
]
