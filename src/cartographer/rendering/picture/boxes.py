"""A box and the text in it, which has to be fitted, since SVG does not wrap."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from math import ceil
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from cartographer.rendering.picture.plan import Node, step_ranges
from cartographer.wording import Wording

_PADDING = 11
_LINE = 16
_TITLE_SIZE, _SMALL_SIZE, _TAG_SIZE = 13, 11, 10  # As in picture.css.
_CORE_MARK = 12
_LID = 7  # A store is drawn as a cylinder, and its text starts under the lid.
# Where a line may break, the best place first: between words, at separators, at capitals.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"(?<= )", r"(?<=[^/._-][/_-])(?!_)|(?<=\w)(?=\.)", r"(?<=[a-z])(?=[A-Z])")
]
_MOST_STEP_RANGES = 3
# Widths of bold type in ems. The reader's system chooses the font, so they are those of the
# widest that is common, DejaVu Sans.
_WIDTHS = {
    **dict.fromkeys("Iijl./,:;·'| ", 0.37),
    **dict.fromkeys("frt-_()[]", 0.49),
    **dict.fromkeys("csz", 0.6),
    **dict.fromkeys("mwMW…%@", 1.05),
}
_USUAL, _CAPITAL, _SYMBOL, _FULL, _FIXED_PITCH = 0.7, 0.78, 0.84, 1.0, 0.61
_REGULAR = 0.9  # As a share of bold.

RowKind = Literal["title", "small-title", "note", "core", "core-rest"]


class Row(NamedTuple):
    kind: RowKind
    text: str
    x: int
    y: int


class Tag(NamedTuple):
    """A label on a box's top edge."""

    kind: Literal["entry", "steps"]
    text: str
    x: int
    width: int


class Box(NamedTuple):
    node: Node
    x: int
    y: int
    width: int
    height: int
    rows: list[Row]  # Placed within the box, as are the tags.
    tags: list[Tag]


def least_width(node: Node, widest: int) -> int:
    """The width at which no word of the title has to be broken, within a limit."""
    ems = _longest_word(node.title)
    for size in (_TITLE_SIZE, _SMALL_SIZE):
        if (width := ceil(ems * size) + 2 * _PADDING) <= widest:
            return width
    return widest


def fill_box(words: Wording, node: Node, x: int, y: int, width: int) -> Box:
    room = width - 2 * _PADDING
    top = _PADDING + _LID * (node.shape == "store")
    rows: list[Row] = []

    def add(kind: RowKind, text: str, indent: int = 0) -> None:
        rows.append(Row(kind, text, _PADDING + indent, top + _LINE * len(rows) + 13))

    # Smaller type is better than a word cut in two.
    is_small = _longest_word(node.title) > room / _TITLE_SIZE
    for line in _wrap(node.title, room / (_SMALL_SIZE if is_small else _TITLE_SIZE), text_width):
        add("small-title" if is_small else "title", line)
    for line in _wrap(node.note, room / _SMALL_SIZE / _REGULAR, text_width):
        add("note", line)
    for name in node.core_files:
        for n, line in enumerate(_wrap(name, (room - _CORE_MARK) / _SMALL_SIZE, _code_width)):
            add("core-rest" if n else "core", line, _CORE_MARK)
    height = top + _LINE * len(rows) + _PADDING - 1
    return Box(node, x, y, width, height, rows, _tags(words, node, width))


def text_width(text: str) -> float:
    """In ems of bold type."""
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if _is_wide(character):
        return _FULL
    usual = _CAPITAL if character.isupper() else _USUAL if character.isalnum() else _SYMBOL
    return _WIDTHS.get(character, usual)


def _tags(words: Wording, node: Node, box_width: int) -> list[Tag]:
    def width_of(text: str) -> int:
        return round(text_width(text) * _TAG_SIZE) + _PADDING

    tags = []
    if node.is_entry:
        text = words.say("entry")
        tags.append(Tag("entry", text, _PADDING // 2, width_of(text)))
    if ranges := step_ranges(node.steps):
        text = ", ".join(ranges[:_MOST_STEP_RANGES]) + "…" * (len(ranges) > _MOST_STEP_RANGES)
        tags.append(Tag("steps", text, box_width - width_of(text) - _PADDING // 2, width_of(text)))
    return tags


def _longest_word(text: str) -> float:
    words = [text]
    for pattern in _BREAKS[:2]:
        words = [piece for word in words for piece in pattern.split(word)]
    return max(text_width(word.rstrip()) for word in words)


def _wrap(text: str, ems: float, width: Callable[[str], float]) -> list[str]:
    def pieces(word: str, breaks: list[re.Pattern[str]]) -> Iterator[str]:
        if len(word) < 2 or width(word.rstrip()) <= ems:
            yield word
            return
        middle = len(word) // 2
        for piece in breaks[0].split(word) if breaks else (word[:middle], word[middle:]):
            yield from pieces(piece, breaks[1:])

    lines: list[str] = []
    for piece in filter(None, pieces(text, _BREAKS)):
        if lines and width((lines[-1] + piece).rstrip()) <= ems:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.rstrip() for line in lines]


def _code_width(text: str) -> float:
    return sum(_FULL if _is_wide(character) else _FIXED_PITCH for character in text)


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in ("W", "F")
