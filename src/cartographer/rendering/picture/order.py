"""Orders each row of the picture so that few arrows cross."""

from collections import defaultdict
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from cartographer.rendering.picture.plan import Arrow, Plan

# Rows hold a handful of boxes, and their order settles within a few sweeps.
_SWEEPS = 3
# Beyond this many arrows for each box, a picture is harder to read and says no more.
ARROWS_PER_BOX = 1.4
_LANE_WIDTH = 0.1  # In boxes.
_SLANT_COST = 0.1  # In crossings, for an arrow that runs one box sideways between two rows.


class Lane(NamedTuple):
    """The gap through which an arrow passes a row."""

    arrow: Arrow
    row: int


Slot = str | Lane
"""A place in a row: a box's key, or a lane."""


def arrange(plan: Plan) -> "Grid":
    """The plan's arrows, and those of its spare ones that cross nothing."""
    most = int(ARROWS_PER_BOX * len(plan.nodes))
    # A first ordering includes the spare arrows, so that more of them fit into the final one.
    trial = Grid(plan.rows, plan.arrows + plan.spare[: max(0, most - len(plan.arrows))])
    trial.reduce_crossings()
    grid = Grid(plan.rows, plan.arrows)
    grid.rows = trial.rows
    grid.reduce_crossings()
    for arrow in plan.spare:
        if len(grid.routes) < most and not grid.would_cross(arrow):
            grid.route(arrow)
    return grid


class Grid:
    """The rows with their slots from left to right, and each arrow's route from top to bottom."""

    def __init__(self, rows: list[list[str]], arrows: list[Arrow]) -> None:
        self.rows: list[list[Slot]] = [list(row) for row in rows]
        self.row_of = {slot: index for index, row in enumerate(self.rows) for slot in row}
        self.routes: dict[Arrow, list[Slot]] = {}
        self.neighbours: dict[Slot, list[Slot]] = defaultdict(list)
        # For each row, the pieces of the arrows that leave it downwards, and those within it.
        self._below: dict[int, list[tuple[Slot, Slot]]] = defaultdict(list)
        self._beside: dict[int, list[tuple[Slot, Slot]]] = defaultdict(list)
        for arrow in arrows:
            self.route(arrow)

    def route(self, arrow: Arrow) -> None:
        upper, lower = sorted((arrow.source, arrow.target), key=self.row_of.__getitem__)
        top, bottom = self.row_of[upper], self.row_of[lower]
        lanes = [Lane(arrow, row) for row in range(top + 1, bottom)]
        for lane in lanes:
            self.rows[lane.row].append(lane)
            self.row_of[lane] = lane.row
        self.routes[arrow] = [upper, *lanes, lower]
        pieces = self._beside if top == bottom else self._below
        for start, end in pairwise(self.routes[arrow]):
            pieces[self.row_of[start]].append((start, end))
            self.neighbours[start].append(end)
            self.neighbours[end].append(start)

    def reduce_crossings(self) -> None:
        """The barycentre heuristic: sort each row by its neighbours, down and up in turn."""
        downwards = [(row, row - 1) for row in range(1, len(self.rows))]
        upwards = [(above, row) for row, above in reversed(downwards)]
        least, best = self._total_cost(), [list(row) for row in self.rows]
        for sweep in range(_SWEEPS):
            for row, fixed in upwards if sweep % 2 else downwards:
                self._sort(row, fixed)
            for row in range(len(self.rows)):
                self._swap_neighbours(row)
            if (cost := self._total_cost()) < least:
                least, best = cost, [list(row) for row in self.rows]
        self.rows = best

    def would_cross(self, arrow: Arrow) -> bool:
        row = self.row_of[arrow.source]
        if self.row_of[arrow.target] == row:
            slots = self.rows[row]
            return abs(slots.index(arrow.source) - slots.index(arrow.target)) > 1
        pieces = self._below[row]
        with_arrow = [*pieces, (arrow.source, arrow.target)]
        return self._crossings(row, with_arrow) > self._crossings(row, pieces)

    def _sort(self, row: int, fixed: int) -> None:
        own, others = self._places(row), self._places(fixed)

        def barycentre(slot: Slot) -> float:
            places = [others[other] for other in self.neighbours[slot] if other in others]
            return sum(places) / len(places) if places else own[slot]

        self.rows[row].sort(key=barycentre)

    def _swap_neighbours(self, row: int) -> None:
        slots = self.rows[row]
        best = self._row_cost(row - 1) + self._row_cost(row)
        for left in range(len(slots) - 1):
            slots[left], slots[left + 1] = slots[left + 1], slots[left]
            if (cost := self._row_cost(row - 1) + self._row_cost(row)) < best:
                best = cost
            else:
                slots[left], slots[left + 1] = slots[left + 1], slots[left]

    def _total_cost(self) -> float:
        return sum(map(self._row_cost, range(len(self.rows))))

    def _row_cost(self, row: int) -> float:
        """The crossings and slant below a row, and the slots that arrows within it get past."""
        if row < 0:
            return 0
        slots, pieces = self.rows[row], self._below[row]
        detours = sum(abs(slots.index(a) - slots.index(b)) - 1 for a, b in self._beside[row])
        if not pieces:
            return detours
        upper, lower = self._places(row), self._places(row + 1)
        slant = sum((upper[start] - lower[end]) ** 2 for start, end in pieces)
        # Rounding keeps a tie a tie, however the sums were added up.
        return round(detours + self._crossings(row, pieces) + _SLANT_COST * slant, 6)

    def _crossings(self, row: int, pieces: list[tuple[Slot, Slot]]) -> int:
        ends = [(self.rows[row].index(a), self.rows[row + 1].index(b)) for a, b in pieces]
        return sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(ends, 2))

    def _places(self, row: int) -> dict[Slot, float]:
        """How many boxes to the right of the middle each slot of a row lies."""
        widths = [_LANE_WIDTH if isinstance(slot, Lane) else 1.0 for slot in self.rows[row]]
        edges = accumulate(widths, initial=-sum(widths) / 2)
        return {
            slot: (a + b) / 2 for slot, (a, b) in zip(self.rows[row], pairwise(edges), strict=True)
        }
