"""Source lines with their numbers, from indexed files only."""

from collections.abc import Iterable

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.errors import TargetError, UsageError

# Enough for most functions, and few enough that one read cannot fill a context.
_MOST_LINES = 120


def read_lines(codebase: Codebase, path: str, start: int = 1, end: int | None = None) -> str:
    """Redacted lines under a heading that says which part of the file they are."""
    file = indexed_file(codebase, path)
    if not file:
        raise TargetError(f"{path!r} names no single indexed source file")
    total = len(codebase.lines(file))
    start = max(1, start)
    if start > total:
        raise UsageError(f"{file} has only {total} lines")
    if end is not None and end < start:
        raise UsageError(f"the end, {end}, is before the start, {start}")
    wanted = min(total, end or total)
    last = min(wanted, start + _MOST_LINES - 1)
    rows = numbered(codebase, file, start, last).values()
    rest = [f"[{wanted - last} more lines left out; read on from {last + 1}]"] * (last < wanted)
    return "\n".join([f"{file}, lines {start}-{last} of {total}", *rows, *rest]) + "\n"


def numbered(codebase: Codebase, file: str, first: int, last: int) -> dict[int, str]:
    """Each redacted line that is not blank, by its number and with its number before it."""
    lines = excerpt(codebase, file, first, before=0, after=last - first).text.split("\n")
    return {number: f"{number}  {text}" for number, text in enumerate(lines, first) if text.strip()}


def indexed_file(codebase: Codebase, path: str) -> str | None:
    """The indexed file with this path, or the only one whose path ends in it."""
    path = path.strip().removeprefix("./")
    if path in codebase.files:
        return path
    matches = ending_in(path, codebase.files)
    return matches[0] if len(matches) == 1 else None


def ending_in(ending: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path == ending or path.endswith(f"/{ending}")]
