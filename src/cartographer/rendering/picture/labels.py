"""Places the arrows' labels, clear of one another."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from cartographer.rendering.picture.boxes import text_width
from cartographer.rendering.picture.plan import Arrow

_SIZE, _HEIGHT, _PADDING = 10, 14, 6  # The size is as in picture.css.
# How far along a curve a label may sit, the best place first.
_PLACES = (0.5, 0.66, 0.34, 0.78, 0.22)

Point = tuple[int, int]


class Label(NamedTuple):
    text: str
    x: int  # Of its centre, as is `y`.
    y: int
    width: int


def place_labels(courses: Mapping[Arrow, list[Point]]) -> dict[Arrow, Label]:
    """Each course has the ends of its curves. Many arrows that meet may share a label."""
    placed: dict[Arrow, Label] = {}
    for arrow in sorted(courses, key=lambda arrow: (not arrow.on_path, len(courses[arrow]))):
        arriving = [other for other in courses if other.target == arrow.target]
        is_shared = len(arriving) > 2 and all(other.label == arrow.label for other in arriving)
        if not arrow.label or (is_shared and any(other in placed for other in arriving)):
            continue
        width = round(text_width(arrow.label) * _SIZE) + _PADDING
        options = [Label(arrow.label, x, y, width) for x, y in _places(courses[arrow])]
        placed[arrow] = min(
            options, key=lambda label: sum(_overlap(label, other) for other in placed.values())
        )
    return placed


def _places(course: list[Point]) -> Iterator[Point]:
    """Points on the curves between the rows, starting with the one nearest the arrow's head."""
    for (x1, y1), (x2, y2) in list(pairwise(course))[::-2]:
        for t in _PLACES:
            # A cubic Bézier curve whose control points are level with its middle.
            across, down = 3 * t**2 - 2 * t**3, 1.5 * t * (1 - t) + t**3
            yield round(x1 + (x2 - x1) * across), round(y1 + (y2 - y1) * down)


def _overlap(one: Label, other: Label) -> bool:
    return abs(one.x - other.x) < (one.width + other.width) / 2 and abs(one.y - other.y) < _HEIGHT
