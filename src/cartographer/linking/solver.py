"""Lazy, memoised evaluation to a fixed point.

A flow computes values for a cell. It first runs when the cell is read, and runs again whenever a
cell that it read has grown. Cells only grow, and are bounded, so cycles in the code end.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from cartographer.linking.values import Cell, Compute, Instance, Outside

# A variable that holds more kinds of object than this is generic plumbing, and more would add only
# time. Tables of functions and classes are the point of a registry, so they may be far longer.
_MOST_OBJECTS = 12
_MOST_VALUES = 256
_OBJECTS = {Instance, Outside}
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
        self._most_values = _MOST_VALUES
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
        if cell.sealed:
            return
        if cell.pending is None:
            self._queue.append(_Flow(cell, flow[0], flow[1:], True))
        else:
            cell.pending.append(flow)

    def start(self, cell: Cell, compute: Compute) -> None:
        """Run a sealed cell's one flow at once. The flow takes the cell as its argument."""
        self._run(_Flow(cell, compute, (cell,)))

    def copy(self, source: Cell, target: Cell) -> None:
        if source is not target and not target.final and (source, target) not in self._copied:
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
        outer, depth = self._running, self._depth
        if depth == _DEEPEST:
            flow.queued = True
            self._queue.append(flow)
            return
        self._running, self._depth = flow, depth + 1
        values = flow.compute(*flow.arguments)
        self._running, self._depth = outer, depth
        cell = flow.cell
        if values and len(held := cell.values) < self._most_values:
            self._allowance -= len(values)
            if self._allowance < 0:
                self._most_values = _MOST_VALUES_WHEN_SPENT
            grown = _union(held, values, self._most_values)
            if len(grown) > len(held):
                cell.values = grown
                if cell.readers:
                    self.wake(cell)
        if cell.sealed and not flow.dependent:
            cell.final, cell.readers = True, None


def _union(old: tuple[Any, ...], new: Sequence[Any], most: int) -> tuple[Any, ...]:
    if len(new) == 1 and len(old) < _MOST_OBJECTS:
        return old if new[0] in old else old + tuple(new)
    merged = dict.fromkeys((*old, *new) if old else new)
    if len(merged) <= _MOST_OBJECTS or len(merged) == len(old):
        return tuple(merged)[:most]
    room = _MOST_OBJECTS
    kept = [value for value in merged if type(value) not in _OBJECTS or (room := room - 1) >= 0]
    return tuple(kept[:most])
