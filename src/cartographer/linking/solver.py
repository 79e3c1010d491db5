"""Lazy, memoised evaluation to a fixed point.

A flow computes values for a cell. It first runs when the cell is read, and runs again whenever a
cell that it read has grown. Cells only grow, and are bounded, so cycles in the code end.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from cartographer.linking.values import Cell, Compute, External, Instance

# A variable that is given more kinds of object than this is generic plumbing. It takes nothing
# further, which would add only time and false edges. Tables of functions and classes are the point
# of a registry, so they may be far longer.
_MOST_OBJECTS = 12
MOST_VALUES = 256
_OBJECTS = {Instance, External}
# Work is counted in values moved. Most code needs a few for each call site. Where everything flows
# everywhere, as in a computer algebra system, cells stop growing early once the allowance is spent.
_BASE_WORK, _WORK_PER_SITE = 1_000_000, 8
_MOST_VALUES_WHEN_SPENT = 4
# Flows nested deeper than this wait in the queue, which keeps the stack shallow.
_DEEPEST = 24

_Answer = TypeVar("_Answer")


class _Flow(Struct, eq=False):
    cell: Cell
    compute: Compute
    arguments: tuple[Any, ...]
    queued: bool = False
    dependent: bool = False  # It has read a cell that may still grow.


class Solver:
    def __init__(self, sites: int) -> None:
        self._allowance = _BASE_WORK + _WORK_PER_SITE * sites
        self._queue: deque[_Flow] = deque()
        self._running: _Flow | None = None
        self._depth = 0
        self._copied: set[tuple[Cell, Cell]] = set()

    def cell(self, *flow: Any) -> Cell:
        """A cell that holds only what a function, given with its arguments, computes."""
        return Cell(pending=[flow], sealed=True)

    def feed(self, cell: Cell, *flow: Any) -> None:
        """Assign to a cell whatever a function, given with its arguments, computes."""
        cell = cell.inbox or cell
        if cell.sealed or cell.final:
            return
        if cell.pending is None:
            self._queue.append(_Flow(cell, flow[0], flow[1:], True))
        else:
            cell.pending.append(flow)

    def start(self, cell: Cell, compute: Compute) -> None:
        """Run a sealed cell's one flow at once. The flow takes the cell as its argument."""
        self._run(_Flow(cell, compute, (cell,)))

    def copy(self, source: Cell, target: Cell) -> None:
        is_idle = source is target or target.final or (source.final and not source.values)
        if not is_idle and (source, target) not in self._copied:
            self._copied.add((source, target))
            self.feed(target, self.read, source)

    def read(self, cell: Cell) -> tuple[Any, ...]:
        if cell.pending is not None:
            self.demand(cell)
        if not cell.final and (running := self._running) is not None:
            running.dependent = True
            if cell.readers is None:
                cell.readers = [running]
            else:
                cell.readers.append(running)
        return cell.values

    def demand(self, cell: Cell) -> None:
        """Run a cell's flows for their effects, without depending on its values."""
        pending, cell.pending = cell.pending, None
        for waiting in pending or ():
            self._run(_Flow(cell, waiting[0], waiting[1:]))

    def wake(self, cell: Cell) -> None:
        """Queue the flows that have read a cell. Those that still need it will read it again."""
        readers, cell.readers = cell.readers, None
        for reader in readers or ():
            if not reader.queued:
                reader.queued = True
                self._queue.append(reader)

    def settle(self) -> None:
        queue = self._queue
        while queue:
            flow = queue.popleft()
            flow.queued = False
            self._run(flow)

    def answer(self, ask: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """The final answer to a question that may read cells which nothing has needed yet."""
        answer = ask(*arguments)
        while self._queue:
            self.settle()
            answer = ask(*arguments)
        return answer

    def _run(self, flow: _Flow) -> None:
        cell, outer, depth = flow.cell, self._running, self._depth
        if cell.final:
            return
        if depth == _DEEPEST:
            flow.queued = True
            self._queue.append(flow)
            return
        self._running, self._depth = flow, depth + 1
        values = flow.compute(*flow.arguments)
        self._running, self._depth = outer, depth
        if values and not cell.final:
            self._grow(cell, values)
        if cell.sealed and not flow.dependent:
            cell.final, cell.readers = True, None

    def _grow(self, cell: Cell, values: Sequence[Any]) -> None:
        self._allowance -= len(values)
        held = cell.values
        if len(values) == 1:
            merged = held if values[0] in held else held + tuple(values)
        else:
            merged = tuple(dict.fromkeys((*held, *values) if held else values))
        if len(merged) == len(held):
            return
        most = MOST_VALUES if self._allowance > 0 else _MOST_VALUES_WHEN_SPENT
        is_small = len(merged) <= _MOST_OBJECTS and len(merged) <= most
        cell.values = merged if is_small else _without_excess(merged)[: max(most, len(held))]
        cell.final = len(cell.values) < len(merged)
        if cell.readers and len(cell.values) > len(held):
            self.wake(cell)


def is_plumbing(values: Sequence[Any]) -> bool:
    """Whether there are so many kinds of object that these are only a sample of them."""
    return sum(type(each) in _OBJECTS for each in values) >= _MOST_OBJECTS


def _without_excess(values: tuple[Any, ...]) -> tuple[Any, ...]:
    room = _MOST_OBJECTS
    return tuple([each for each in values if type(each) not in _OBJECTS or (room := room - 1) >= 0])
