"""Gives a picture's boxes and arrows their coordinates, in pixels."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

from cartographer.rendering.picture.boxes import Box, fill_box, least_width
from cartographer.rendering.picture.labels import Label, Point, place_labels
from cartographer.rendering.picture.order import Grid, Lane, Slot, arrange
from cartographer.rendering.picture.plan import Arrow, Plan
from cartographer.wording import Wording

_MARGIN = 14  # Room for the tags that sit on a box's top edge.
_BOX_GAP = 26  # Room for an arrow between two boxes.
_LANE_GAP = 9
_ROW_GAP = 46
_LABEL_ROOM = 10
_NARROWEST_BOX, _WIDEST_BOX = 112, 184
_WIDEST_TITLED_BOX = 208  # For one whose title is a single long word.
_LEAST_WIDTH = 580  # A narrower picture would be scaled up too far.
_HEAD = 7
_ALIGNING_PASSES = 6


class Line(NamedTuple):
    arrow: Arrow
    curve: str  # SVG path data, as is `head`.
    head: str
    course: list[Point]  # Where its curves meet.
    label: Label | None = None


class Picture(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    lines: list[Line]


def draw(plan: Plan, words: Wording, width: int) -> Picture:
    """A picture of this width, or wider if its boxes cannot be made to fit."""
    grid = arrange(plan)
    widths = _box_widths(plan, grid, width)
    offsets = [_packed(row, widths) for row in grid.rows]
    needed = max(_row_width(row, widths) for row in grid.rows)
    width = max(needed, min(width, _LEAST_WIDTH))
    centres = _align(grid, offsets, widths, width)

    gap = _ROW_GAP + _LABEL_ROOM * any(arrow.label for arrow in plan.arrows)
    rows, y = [], _MARGIN
    for slots in grid.rows:
        boxes = [
            fill_box(words, plan.nodes[key], round(centres[key] - widths[key] / 2), y, widths[key])
            for key in slots
            if not isinstance(key, Lane)
        ]
        height = max(box.height for box in boxes)
        rows.append([box._replace(height=height) for box in boxes])
        y += height + gap
    router = _Router(grid, centres, rows)
    # The data path is drawn last, so that it lies on top.
    lines = [router.line(arrow) for arrow in sorted(grid.routes, key=lambda arrow: arrow.on_path)]
    labels = place_labels({line.arrow: line.course for line in lines})
    lines = [line._replace(label=labels.get(line.arrow)) for line in lines]
    return Picture(width, y - gap + _ROW_GAP * 3 // 4, [box for row in rows for box in row], lines)


def _box_widths(plan: Plan, grid: Grid, width: int) -> dict[Slot, int]:
    """The widest that fit. They are all alike, except where a long title needs more."""
    widest = min(_WIDEST_TITLED_BOX, (width - _BOX_GAP) // 2 - 1)
    least = {key: least_width(node, widest) for key, node in plan.nodes.items()}
    for usual in range(_WIDEST_BOX, _NARROWEST_BOX - 1, -4):
        widths: dict[Slot, int] = {key: max(usual, own) for key, own in least.items()}
        if all(_row_width(row, widths) <= width for row in grid.rows):
            break
    return widths


def _row_width(row: list[Slot], widths: Mapping[Slot, int]) -> int:
    return round(_packed(row, widths)[-1] + widths.get(row[-1], 0) / 2) + 1


def _packed(row: list[Slot], widths: Mapping[Slot, int]) -> list[float]:
    """Where each slot's centre lies when the row is as tight as it may be, and on the left."""

    def distance(left: Slot, right: Slot) -> float:
        boxes = [widths[slot] for slot in (left, right) if slot in widths]
        return sum(boxes) / 2 + (_BOX_GAP if len(boxes) == 2 else _LANE_GAP + len(boxes) * 2)

    first = widths.get(row[0], 0) / 2 + 1
    return list(accumulate((distance(*pair) for pair in pairwise(row)), initial=first))


def _align(
    grid: Grid, offsets: list[list[float]], widths: Mapping[Slot, int], width: int
) -> dict[Slot, float]:
    """Moves each slot towards those it is joined to, keeping its row in order and in bounds."""
    middle = width / 2
    slacks = [width - _row_width(row, widths) for row in grid.rows]
    centres = {
        slot: slack / 2 + offset
        for row, packed, slack in zip(grid.rows, offsets, slacks, strict=True)
        for slot, offset in zip(row, packed, strict=True)
    }
    for _ in range(_ALIGNING_PASSES):
        for row, packed, slack in zip(grid.rows, offsets, slacks, strict=True):
            # The middle counts as one more neighbour, or the lower rows would drift to one side.
            wanted = [
                _mean([middle, *(centres[other] for other in grid.neighbours[slot])]) - offset
                for slot, offset in zip(row, packed, strict=True)
            ]
            for slot, offset, shift in zip(row, packed, _isotonic_regression(wanted), strict=True):
                centres[slot] = offset + min(max(shift, 0), slack)
    edges = [x + side * widths.get(slot, 0) / 2 for slot, x in centres.items() for side in (-1, 1)]
    drift = middle - (min(edges) + max(edges)) / 2
    return {slot: centre + drift for slot, centre in centres.items()}


def _isotonic_regression(values: list[float]) -> list[float]:
    """The nearest non-decreasing sequence: neighbours out of order move to their mean."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and _mean(pools[-2]) > _mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [_mean(pool) for pool in pools for _ in pool]


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


class _Router:
    """Draws arrows from edge to edge of their boxes, and never through another."""

    def __init__(self, grid: Grid, centres: dict[Slot, float], rows: list[list[Box]]) -> None:
        self._grid, self._centres, self._rows = grid, centres, rows
        self._boxes: dict[Slot, Box] = {box.node.key: box for row in rows for box in row}
        self._ports = self._spread_ports()

    def line(self, arrow: Arrow) -> Line:
        source, target = self._boxes[arrow.source], self._boxes[arrow.target]
        if self._side_by_side(arrow):
            return self._across(arrow, source, target)
        if source.y == target.y:
            return self._underneath(arrow, source.y + source.height)

        upper, *lanes, lower = self._grid.routes[arrow]
        points = [(self._ports[arrow, upper], self._boxes[upper].y + self._boxes[upper].height)]
        for lane in lanes:
            beside = self._rows[self._grid.row_of[lane]][0]
            x = round(self._centres[lane])
            points += [(x, beside.y), (x, beside.y + beside.height)]
        points.append((self._ports[arrow, lower], self._boxes[lower].y))
        down = 1 if source.y < target.y else -1
        *points, (tip_x, tip_y) = points[::down]
        points.append((tip_x, tip_y - down * _HEAD))
        curve = "M{} {}".format(*points[0]) + "".join(
            f"C{x1} {(y1 + y2) // 2} {x2} {(y1 + y2) // 2} {x2} {y2}"
            for (x1, y1), (x2, y2) in pairwise(points)
        )
        return Line(arrow, curve, _head(tip_x, tip_y, 0, down), points)

    def _across(self, arrow: Arrow, source: Box, target: Box) -> Line:
        right = 1 if source.x < target.x else -1
        start = source.x + source.width * (right > 0)
        tip = target.x + target.width * (right < 0)
        # Arrows in opposite directions pass each other.
        y = source.y + source.height // 2 - right * _HEAD
        curve = f"M{start} {y}H{tip - right * _HEAD}"
        return Line(arrow, curve, _head(tip, y, right, 0), [(start, y), (tip, y)])

    def _underneath(self, arrow: Arrow, y: int) -> Line:
        start, tip = self._ports[arrow, arrow.source], self._ports[arrow, arrow.target]
        dip = y + _ROW_GAP * 2 // 3
        curve = f"M{start} {y}C{start} {dip} {tip} {dip} {tip} {y + _HEAD}"
        return Line(arrow, curve, _head(tip, y, 0, -1), [(start, dip), (tip, dip)])

    def _side_by_side(self, arrow: Arrow) -> bool:
        ends = {arrow.source, arrow.target}
        row = self._rows[self._grid.row_of[arrow.source]]
        return any({a.node.key, b.node.key} == ends for a, b in pairwise(row))

    def _spread_ports(self) -> dict[tuple[Arrow, Slot], int]:
        """Where each arrow meets each of its boxes: along the edge, in the order they head off."""
        row_of = self._grid.row_of
        edges: dict[tuple[Slot, bool], list[tuple[float, Arrow]]] = defaultdict(list)
        for arrow, route in self._grid.routes.items():
            if not self._side_by_side(arrow):
                for end, onward in ((route[0], route[1]), (route[-1], route[-2])):
                    is_top = row_of[onward] < row_of[end]
                    edges[end, is_top].append((self._centres[onward], arrow))
        ports = {}
        for (end, is_top), arrows in edges.items():
            box = self._boxes[end]
            # Arrows keep to the part of the top edge that the tags leave free.
            tags = {tag.kind: tag for tag in box.tags if is_top}
            left = tags["entry"].x + tags["entry"].width if "entry" in tags else 0
            room = (tags["steps"].x if "steps" in tags else box.width) - left
            for place, (_, arrow) in enumerate(sorted(arrows), 1):
                ports[arrow, end] = box.x + left + room * place // (len(arrows) + 1)
        return ports


def _head(x: int, y: int, right: int, down: int) -> str:
    """A triangle with its tip at a point, facing along one axis."""
    half = _HEAD / 2 + 0.5
    return (
        f"M{x} {y}l{-right * _HEAD - down * half:g} {-down * _HEAD - right * half:g}"
        f"l{down * 2 * half:g} {right * 2 * half:g}z"
    )
