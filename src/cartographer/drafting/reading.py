"""The read-only tools' view of files that may be changing."""

from collections.abc import Callable
from functools import lru_cache

from cartographer.errors import TargetError, UsageError
from cartographer.redaction import redact
from cartographer.sources import SourceTree
from cartographer.toolbox import Queries
from cartographer.toolbox.tools import Found, Writable

# As many as one result of a tool can hold.
_MOST_LINES = 120


class Reader:
    """Answers from the current tree, which is indexed only once a query needs it."""

    def __init__(
        self, tree: Callable[[], SourceTree], index: Callable[[SourceTree], Queries]
    ) -> None:
        self._tree = tree
        self._index = lru_cache(maxsize=1)(index)

    def read(self, path: str, start: int = 1, end: int | None = None) -> str:
        """Any listed text file, with its blank and long lines, since an edit must match them."""
        path = path.removeprefix("./")
        if path not in self._tree():
            raise TargetError(f"{path!r} is not one of the repository's files; give its full path")
        lines = redact(self._tree().read(path)).removesuffix("\n").split("\n")
        first = max(1, start)
        last = min(len(lines), end or len(lines), first + _MOST_LINES - 1)
        if last < first:
            raise UsageError(f"{path} has lines 1-{len(lines)}, and none in that range")
        rows = [f"{number}|{lines[number - 1]}" for number in range(first, last + 1)]
        return "\n".join([f"{path}, lines {first}-{last} of {len(lines)}", *rows])

    def explain(self, target: str) -> Writable:
        return self._index(self._tree()).explain(target)

    def trace(self, start: str, end: str | None = None) -> Writable:
        return self._index(self._tree()).trace(start, end)

    def where(self, task: str) -> Found:
        return self._index(self._tree()).where(task)
