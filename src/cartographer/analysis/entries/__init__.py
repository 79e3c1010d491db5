"""Where execution starts: the graph's candidates, grouped and ranked."""

from collections.abc import Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries.entry import Entry

__all__ = ["Entry", "find_entries"]

_ORIGINS = ("manifest", "framework", "convention", "export")


def find_entries(codebase: Codebase, extra: Sequence[str] = ()) -> list[Entry]:
    """The entry points, best first. `extra` holds those that the settings name."""
    starts = sorted(codebase.graph.starts, key=lambda start: _ORIGINS.index(start.origin))
    return [
        Entry(codebase.symbols[start.symbol], start.kind, start.name, start)
        for start in starts
        if start.server is None and codebase.is_subject(codebase.symbols[start.symbol])
    ]
