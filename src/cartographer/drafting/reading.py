"""The read-only tools' view of files that may be changing."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cartographer.errors import TargetError, UsageError
from cartographer.redaction import redact
from cartographer.sources import SourceTree
from cartographer.toolbox import Queries, holds_credentials, search_text
from cartographer.toolbox.tools import Explained, Found, Writable

# As many as one result of a tool can hold.
_MOST_LINES = 120


class Span(NamedTuple):
    path: str
    first: int = 1
    last: int = _MOST_LINES


class Reader:
    """The queries that a model may ask while it edits.

    Answers from the current tree, which is indexed only once a query needs it.
    """

    def __init__(
        self, tree: Callable[[], SourceTree], index: Callable[[SourceTree], Queries]
    ) -> None:
        self.spans_read: list[Span] = []
        self._tree = tree
        self._index = lru_cache(maxsize=1)(index)

    def read(self, path: str, start: int = 1, end: int | None = None) -> str:
        """Any listed text file, with its blank and long lines, since an edit must match them."""
        path = path.removeprefix("./")
        if path not in self._tree():
            raise TargetError(f"{path!r} is not one of the repository's files; give its full path")
        if holds_credentials(path):
            raise TargetError(f"{path} may hold credentials, so it cannot be read")
        rows = self._rows(path)
        first = max(1, start)
        last = min(len(rows), end or len(rows), first + _MOST_LINES - 1)
        if last < first:
            raise UsageError(f"{path} has lines 1-{len(rows)}, and none in that range")
        self.spans_read.append(Span(path, first, last))
        heading = f"{path}, lines {first}-{last} of {len(rows)}"
        return "\n".join([heading, *(rows[number] for number in range(first, last + 1))])

    def search(self, text: str, under: str = "") -> str:
        return search_text(self._tree(), self._rows, text, under)

    def explain(self, target: str) -> Explained:
        found = self._index(self._tree()).explain(target)
        self.spans_read.append(Span(found.file, found.line, found.end_line))
        return found

    def trace(self, start: str, end: str | None = None) -> Writable:
        return self._index(self._tree()).trace(start, end)

    def where(self, task: str) -> Found:
        return self._index(self._tree()).where(task)

    def _rows(self, path: str) -> dict[int, str]:
        lines = redact(self._tree().read(path)).removesuffix("\n").split("\n")
        return {number: f"{number}|{line}" for number, line in enumerate(lines, 1)}


def merged(spans: Iterable[Span]) -> Iterator[Span]:
    """One file's spans in order, with no line twice and none longer than one read."""
    shown = 0
    for path, first, last in sorted(spans):
        start = max(first, shown + 1)
        if start <= last:
            shown = min(last, start + _MOST_LINES - 1)
            yield Span(path, start, shown)
