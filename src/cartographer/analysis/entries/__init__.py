"""Where execution starts: the graph's candidates, grouped and ranked."""

from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.evidence import describe_entry
from cartographer.analysis.entries.order import find_entries

__all__ = ["Entry", "describe_entry", "find_entries"]
