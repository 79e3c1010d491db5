"""Finds places in a file's text without splitting it into lines."""

import re
from collections.abc import Iterable, Iterator

_WORD_CHARACTER = re.compile(r"\w")


def occurrences(part: str, text: str) -> Iterator[int]:
    """Each offset of `part` in `text`. A regular expression would take longer to compile."""
    start = -1
    while part and (start := text.find(part, start + 1)) >= 0:
        yield start


def offsets_of(name: str, text: str) -> Iterator[int]:
    """Where a name stands as a whole word."""
    for start in occurrences(name, text):
        end = start + len(name)
        if not _WORD_CHARACTER.search(text[start - 1 : start] + text[end : end + 1]):
            yield start


def lines_at(text: str, offsets: Iterable[int]) -> Iterator[int]:
    """The line of each offset. They must be in rising order."""
    line, counted = 1, 0
    for offset in offsets:
        line += text.count("\n", counted, offset)
        counted = offset
        yield line
