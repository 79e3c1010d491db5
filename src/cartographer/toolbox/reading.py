"""The repository's lines, numbered and redacted."""

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.readable import is_readable
from cartographer.errors import TargetError, UsageError
from cartographer.records.map import Excerpt
from cartographer.toolbox.searching import search_text

# Enough for most functions, and few enough that one read cannot fill a context.
_MOST_LINES = 120


class RepositoryText:
    """What a model may read and search: source, tests, documents, templates and configuration."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def read(self, path: str, start: int = 1, end: int | None = None) -> str:
        files = files_named(self._codebase, path)
        if len(files) != 1:
            raise TargetError(f"{path!r} names no single file that may be read")
        return _headed_lines(self._codebase, files[0], start, end)

    def search(self, text: str, under: str = "") -> str:
        return search_text(self._codebase.tree, self._rows, text, under)

    def _rows(self, file: str) -> dict[int, str]:
        return numbered(self._codebase, file, 1, len(self._codebase.lines(file)))


def read_lines(codebase: Codebase, path: str, start: int = 1, end: int | None = None) -> str:
    """Lines of an indexed source file, under a heading that says which part of it they are."""
    files = [file for file in files_named(codebase, path) if file in codebase.files]
    if len(files) != 1:
        raise TargetError(f"{path!r} names no single indexed source file")
    return _headed_lines(codebase, files[0], start, end)


def numbered(codebase: Codebase, file: str, first: int, last: int) -> dict[int, str]:
    """Each line that is not blank, by its number and with its number before it."""
    lines = quoted(codebase, file, first, last).text.split("\n")
    return {number: f"{number}  {text}" for number, text in enumerate(lines, first) if text.strip()}


def quoted(codebase: Codebase, file: str, first: int, last: int) -> Excerpt:
    lines = excerpt(codebase, file, first, before=0, after=last - first)
    if file in codebase.files:
        return lines
    # Documents and configuration need no quotes around a value, so every word is judged.
    return replace(lines, text=codebase.redactor.prose(lines.text))


def files_named(codebase: Codebase, path: str) -> list[str]:
    """The readable file with this path, or else those whose path ends in it."""
    path = path.strip().removeprefix("./")
    if path in codebase.files:
        return [path]
    found = [each for each in codebase.tree.paths if each == path or each.endswith(f"/{path}")]
    readable = [each for each in found if each in codebase.files or is_readable(each)]
    return [path] if path in readable else readable


def _headed_lines(codebase: Codebase, file: str, start: int, end: int | None) -> str:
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
