"""What lies ahead of a function: how much work, and whether data is stored or fetched."""

from math import sqrt

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.paths.deferred import deferred_calls
from cartographer.analysis.paths.trace import is_write
from cartographer.analysis.paths.wordlists import sets_up

# Deep enough to see through the layers of a service, at a cost that is linear in the calls.
_DEPTH = 6
# What is one call further off counts for this much.
_DECAY = 0.8


class Outlook(Struct, frozen=True, gc=False):
    work: float  # Lines by their file's rank. A function's work is shared among its callers.
    chain: float  # The same along its one heaviest chain of calls, whoever else makes them.
    # The others run from 0 to 1, and fall with distance.
    writes: float  # An entity counts by its weight.
    queries: float  # Any use of the database or the network.


class Outlooks:
    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self._entities = codebase.shared(Entities)
        self.deferred = codebase.shared(deferred_calls)
        self._known: list[dict[str, Outlook]] = [{} for _ in range(_DEPTH + 1)]  # By depth.
        self._onward: dict[str, list[tuple[str, float, int]]] = {}

    def of(self, symbol: str, depth: int = _DEPTH) -> Outlook:
        """With a depth of 0, only what the function does itself."""
        known = self._known[depth]
        if symbol not in known:
            known[symbol] = self._ahead(symbol, depth) if depth else self._own(symbol)
        return known[symbol]

    def _ahead(self, symbol: str, depth: int) -> Outlook:
        own = self.of(symbol, 0)
        work, chain, writes, queries = own.work, 0.0, own.writes, own.queries
        if symbol not in self._onward:
            self._onward[symbol] = self._find_onward(symbol)
        known = self._known[depth - 1]
        for callee, nearness, calls in self._onward[symbol]:
            ahead = known.get(callee) or self.of(callee, depth - 1)
            work += nearness * ahead.work / calls
            if nearness * ahead.chain > chain:
                chain = nearness * ahead.chain
            if ahead.queries:
                writes = max(writes, nearness * ahead.writes)
                queries = max(queries, nearness * ahead.queries)
        return Outlook(work, own.chain + chain, writes, queries)

    def _find_onward(self, symbol: str) -> list[tuple[str, float, int]]:
        """Each callee, with how much it counts for and the number of calls to it."""
        return [
            (callee, _DECAY * sqrt(weight), len(self._codebase.calls_to[callee]))
            for callee, weight in self._codebase.call_weights.get(symbol, {}).items()
            if (symbol, callee) not in self.deferred
        ]

    def _own(self, symbol: str) -> Outlook:
        codebase = self._codebase
        function = codebase.symbols[symbol]
        # However central the settings are, reading them is not what a program is for.
        rank = 0 if sets_up(function) else self._ranking.files.get(function.file, 0)
        accesses = self._entities.accesses_by.get(symbol, ())
        exits = codebase.exits_from.get(symbol, ())
        written = [self._entities.weights.get(a.entity, 0) for a in accesses if a.kind == "write"]
        writes = bool(written) or any(map(is_write, exits))
        work = codebase.own_lines[symbol] * sqrt(rank)
        return Outlook(
            work,
            work,
            (writes + max(written, default=0)) / 2,
            bool(accesses) or any(each.kind in ("database", "network") for each in exits),
        )
