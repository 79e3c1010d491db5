"""Lazy, memoised evaluation to a fixed point, in rounds whose work can be done in any order.

A flow computes values for a cell. It first runs when the cell is read, and runs again whenever a
cell that it read has grown. Cells only grow, and are bounded, so cycles in the code end.

Within a round, all who read a cell see the same values: those that it had when the round began, or
for a new cell those that its flows then give. Everything else is published when the round ends. So
the order of the work never shows, although limits and the choice of overloads are not monotone.
A flow must learn of other flows' work only by reading cells.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cartographer.linking.limits import FEW
from cartographer.linking.values import CallSite, Cell, Compute, Flow

# This many new cells are computed inside one another before the stack's depth is checked.
_NESTING_UNCHECKED = 3
# A cell that has changed in this many rounds is final. It bounds the work for each of its readers.
_MOST_CHANGES = 16

_Answer = TypeVar("_Answer")


class _TooDeepError(Exception):
    """Unwinds Python's stack. The cells that were being computed are then begun again."""


class Solver:
    """Runs flows in rounds until no cell changes."""

    def __init__(self, admitted: Callable[[Cell, Sequence[Any]], Sequence[Any]]) -> None:
        """`admitted` tells for which of its new values a cell has room."""
        self._admitted = admitted
        # These three wait for the round to end.
        self._arrivals: dict[Cell, list[Any]] = {}
        self._fed: list[Flow] = []
        self._work: list[Cell | Flow] = []
        self._copied: set[tuple[Cell, Cell]] = set()
        self._watched: list[Cell] = []  # Those that have had readers.
        self._running: Flow | None = None
        self._begun: list[tuple[Cell, list[Flow]]] = []  # New cells, each read by the one before.
        self._met_cycle = False

    def cell(self, compute: Compute, *arguments: Any) -> Cell:
        """A cell that holds only what a function computes."""
        return Cell(pending=[Flow(compute, arguments)], sealed=True)

    def feed(self, cell: Cell, compute: Compute, *arguments: Any) -> None:
        """Assign to a cell whatever a function computes."""
        cell = cell.inbox or cell
        if not cell.sealed and not cell.final:
            self._fed.append(Flow(compute, arguments, cell))

    def copy(self, source: Cell, target: Cell) -> None:
        is_idle = source is target or target.final or (source.final and not source.values)
        if not is_idle and (source, target) not in self._copied:
            self._copied.add((source, target))
            self.feed(target, self.read, source)

    def run(self, act: Callable[..., None], *arguments: Any) -> None:
        """Have a function run for its effects, and again whenever what it read has grown."""
        self._work.append(Flow(act, arguments))

    def demand(self, cell: Cell) -> None:
        """Have a cell's flows run for their effects, even if nothing reads it."""
        if cell.pending is not None:
            self._work.append(cell)

    def read(self, cell: Cell) -> tuple[Any, ...]:
        if cell.pending is not None:
            self._begin(cell)
        if not cell.final and (running := self._running) is not None:
            running.dependent = True
            if cell.unpublished:
                self._met_cycle = True
            if cell.readers is None:
                cell.readers = [running]
                self._watched.append(cell)
            elif cell.readers[-1] is not running:
                cell.readers.append(running)
        return cell.values

    def peek(self, cell: Cell) -> tuple[Any, ...]:
        """Read a cell, without running again when it grows."""
        if cell.pending is not None:
            self._begin(cell)
        if cell.unpublished:
            self._met_cycle = True
        return cell.values

    def answer(self, ask: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """The final answer to a question that may read cells which nothing has needed yet."""
        answer = ask(*arguments)
        while self._work or self._fed or self._arrivals:
            self.settle()
            answer = ask(*arguments)
        return answer

    def settle(self) -> None:
        while self._work or self._fed or self._arrivals:
            for task in self.next_round():
                if type(task) is Flow:
                    self._run(task)
                else:
                    self.peek(task)

    def freeze(self) -> None:
        """Keep what has been found as it is, and let go of the flows that found it."""
        for cell in self._watched:
            cell.final, cell.readers = True, None
        self._watched.clear()
        self._copied.clear()

    def next_round(self) -> list[Cell | Flow]:
        """Publish what the last round found, and return the work that follows from it."""
        work, arrivals, fed = self._work, self._arrivals, self._fed
        self._work, self._arrivals, self._fed = [], {}, []
        for cell, values in arrivals.items():
            cell.unpublished = False
            if self._grow(cell, values):
                cell.changes += 1
                cell.final |= cell.changes == _MOST_CHANGES
                for reader in cell.readers or ():
                    if not reader.queued:
                        reader.queued = True
                        work.append(reader)
                cell.readers = None  # Those that still need it will read it again.
        for flow in fed:
            if flow.cell is not None and flow.cell.pending is not None:
                flow.cell.pending.append(flow)
            else:
                work.append(flow)
        return work

    def _run(self, flow: Flow) -> None:
        flow.queued, cell = False, flow.cell
        if cell is not None and cell.final:
            return
        self._running = flow
        values = flow.compute(*flow.arguments)
        self._running = None
        if cell is not None and (values or type(cell) is CallSite):
            self._arrivals.setdefault(cell, []).extend(values or ())

    def _begin(self, cell: Cell) -> None:
        """Compute a cell that is read for the first time, and the new cells that it reads."""
        begun, flows = self._begun, cell.pending
        cell.pending = None
        if not flows:
            return
        cell.unpublished = True
        begun.append((cell, flows))
        if len(begun) > 1:
            if len(begun) > _NESTING_UNCHECKED and _is_stack_deep():
                raise _TooDeepError
            self._compute(cell, flows)
            return
        running = self._running
        while begun:
            try:
                self._compute(*begun[-1])
            except _TooDeepError:
                continue
        self._running = running

    def _compute(self, cell: Cell, flows: list[Flow]) -> None:
        """Publish a new cell's values now, unless they may depend on where a cycle was entered."""
        running, met_cycle = self._running, self._met_cycle
        self._met_cycle = False
        flow = self._running = flows[0]
        flow.cell = cell
        values = flow.compute(*flow.arguments) or ()  # Mostly a tuple, which the cell then shares.
        if len(flows) > 1:
            values = [*values]
            for flow in flows[1:]:
                flow.cell, self._running = cell, flow
                values += flow.compute(*flow.arguments) or ()
        if self._met_cycle:
            self._arrivals[cell] = [*values]
        else:
            cell.unpublished = False
            if len(values) > 1:
                self._grow(cell, values)
            else:
                cell.values = tuple(values)
            if cell.sealed and not flow.dependent:
                cell.final = True
        self._begun.pop()
        self._running, self._met_cycle = running, met_cycle

    def _grow(self, cell: Cell, arrivals: Sequence[Any]) -> bool:
        """Add one round's values to a cell, and tell whether that changed it."""
        held = cell.values
        if type(cell) is CallSite:
            cell.values = tuple(arrivals)
            return cell.values != held and set(arrivals) != set(held)
        merged = tuple(dict.fromkeys((*held, *arrivals) if held else arrivals))
        if len(merged) > FEW and len(merged) > len(held):
            merged = (*held, *self._admitted(cell, merged[len(held) :]))
        cell.values = merged
        return len(merged) > len(held)


def _is_stack_deep() -> bool:
    """Counts frames, not cells: one cell may take hundreds, for a deeply nested expression."""
    try:
        sys._getframe(sys.getrecursionlimit() // 3)
    except ValueError:
        return False
    return True
