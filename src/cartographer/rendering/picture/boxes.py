"""An area's box and the text in it, which has to be fitted, since SVG neither wraps nor clips."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.plan import Node, step_ranges

_PADDING = 11
_LINE = 16
_TITLE_SIZE, _SMALL_TITLE_SIZE, _CODE_SIZE, _TAG_SIZE = 13.5, 11, 11, 10  # As in overview.css.
_CORE_MARK = 12
_SEPARATOR = re.compile("[/._ -]")
_MOST_CORE_FILES = 3
_MOST_STEP_RANGES = 3
# Widths in ems. They are generous, because the reader's system chooses the font.
_NARROW, _USUAL, _WIDE, _FIXED_PITCH = 0.36, 0.62, 1.0, 0.61


RowKind = Literal["title", "small-title", "size", "core"]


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


def fill_box(phrases: Phrases, node: Node, x: int, y: int, width: int) -> Box:
    room = width - 2 * _PADDING
    rows: list[Row] = []

    def add(kind: RowKind, text: str, indent: int = 0) -> None:
        rows.append(Row(kind, text, _PADDING + indent, _PADDING + _LINE * len(rows) + 13))

    # Smaller type is better than a word cut in two.
    is_cut = max(map(_width, _SEPARATOR.split(node.area.name))) > room / _TITLE_SIZE
    for line in _wrap(node.area.name, room / (_SMALL_TITLE_SIZE if is_cut else _TITLE_SIZE)):
        add("small-title" if is_cut else "title", line)
    size = phrases.files(node.area.files) if node.area.files > 1 else phrases.lines(node.area.lines)
    if len(node.core_files) > _MOST_CORE_FILES:
        size = phrases.words.say("{files}, {n} core", files=size, n=len(node.core_files))
    add("size", size)
    for name in node.core_files[:_MOST_CORE_FILES]:
        add("core", _clip_path(name, (room - _CORE_MARK) / _CODE_SIZE), _CORE_MARK)
    height = _LINE * len(rows) + 2 * _PADDING - 1
    return Box(node, x, y, width, height, rows, _tags(phrases, node, width))


def _tags(phrases: Phrases, node: Node, box_width: int) -> list[Tag]:
    def width_of(text: str) -> int:
        return round(_width(text) * _TAG_SIZE) + _PADDING

    tags = []
    if node.is_entry:
        text = phrases.words.say("entry")
        tags.append(Tag("entry", text, _PADDING // 2, width_of(text)))
    if ranges := step_ranges(node.steps):
        text = ", ".join(ranges[:_MOST_STEP_RANGES]) + "…" * (len(ranges) > _MOST_STEP_RANGES)
        tags.append(Tag("steps", text, box_width - width_of(text) - _PADDING // 2, width_of(text)))
    return tags


def _wrap(name: str, ems: float) -> list[str]:
    """A name on one line or two, broken after the separator nearest to its middle."""
    fitting = _fitting(name, ems, _width)
    breaks = [match.end() for match in _SEPARATOR.finditer(name[:fitting], 1)]
    if fitting == len(name) or not breaks:
        return [_clip(name, ems, _width)]
    cut = min(breaks, key=lambda cut: abs(len(name) - 2 * cut))
    return [name[:cut].rstrip(), _clip(name[cut:].lstrip(), ems, _width)]


def _clip_path(path: str, ems: float) -> str:
    """As much of a path as fits in a fixed-pitch font. Its folders go first."""
    while "/" in path and _fitting(path, ems, _code_width) < len(path):
        path = path.partition("/")[2]
    return _clip(path, ems, _code_width)


def _clip(text: str, ems: float, width: Callable[[str], float]) -> str:
    if _fitting(text, ems, width) == len(text):
        return text
    return text[: _fitting(text, ems - width("…"), width)] + "…"


def _fitting(text: str, ems: float, width: Callable[[str], float]) -> int:
    """How many characters from the start of a text fit."""
    for count, character in enumerate(text):
        ems -= width(character)
        if ems < 0:
            return count
    return len(text)


def _width(text: str) -> float:
    return sum(
        _NARROW if c in "fijlrt./, " else _WIDE if c in "mwMW…" or _is_wide(c) else _USUAL
        for c in text
    )


def _code_width(character: str) -> float:
    return _WIDE if _is_wide(character) else _FIXED_PITCH


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in ("W", "F")
