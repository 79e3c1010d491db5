"""A Markdown document in parts, of which the least useful can be left out."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from cartographer.rendering.markdown.inline import prose

# Four spaces nest a list in every dialect.
INDENT = "    "


class Priority(IntEnum):
    """How much a part helps someone new to the code, the most first."""

    IDENTITY = 0
    LEAD = 1  # The first few of each ranked list.
    OUTLINE = 2
    SUMMARY = 3
    DETAIL = 4
    EXTRA = 5
    DECORATION = 6  # It only repeats or frames what other parts say.
    LOOKUP = 7  # The rows of the whole lists.


class Part(NamedTuple):
    """Text that brings its own leading space or line break, and the parts that depend on it."""

    priority: Priority
    text: str
    parts: tuple["Part", ...] = ()
    is_frame: bool = False  # A heading, which shows only with a part under it.


class Document:
    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        ranked = sorted(_ranks(parts, Priority.IDENTITY), key=lambda pair: pair[0])
        self._order = {id(part): place for place, (_, part) in enumerate(ranked)}

    def __len__(self) -> int:
        return len(self._order)

    def text(self, kept: int) -> str:
        """The document with only this many parts, the most useful."""

        def write(part: Part) -> str:
            if not part.is_frame and self._order[id(part)] >= kept:
                return ""
            inner = "".join(map(write, part.parts))
            return part.text + inner if inner or not part.is_frame else ""

        return "".join(map(write, self._parts))


def item(priority: Priority, text: str, depth: int, parts: Iterable[Part] = ()) -> Part:
    return Part(priority, f"\n{INDENT * depth}- {text}", tuple(parts))


def sentence(priority: Priority, text: str, opening: str = " ") -> list[Part]:
    """The prose as a continuation of the line, if there is any."""
    return [Part(priority, opening + prose(text))] if text else []


def _ranks(
    parts: list[Part] | tuple[Part, ...], floor: Priority
) -> Iterator[tuple[Priority, Part]]:
    for part in parts:
        priority = max(part.priority, floor)
        if not part.is_frame:
            yield priority, part
        yield from _ranks(part.parts, priority)
