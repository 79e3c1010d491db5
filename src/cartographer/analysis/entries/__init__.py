"""Where execution starts: candidates, their features, and the choice among them."""

from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.evidence import describe_entry
from cartographer.analysis.entries.selection import find_entries

__all__ = ["Entry", "describe_entry", "find_entries"]
