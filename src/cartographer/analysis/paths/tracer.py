"""Prunes the calls beneath one symbol to the few that tell its story."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from math import log, sqrt

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.hops import Hop, Hops
from cartographer.records.graph import Exit, Symbol

MOST_STEPS = 12


class Visit(Struct, frozen=True):
    symbol: Symbol
    hop: Hop | None  # None for the first visit.
    caller: int | None  # The index of the visit that makes the call.


class Trace(Struct, frozen=True):
    visits: tuple[Visit, ...]  # In the order of running.
    exit: Exit | None
    worth: float


class Tracer:
    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self._hops = Hops(codebase, ranking)

    def trace(self, start: Symbol, bias: Mapping[str, float] = {}) -> Trace:
        cost = {start.id: 0.0}
        via: dict[str, Hop] = {}
        order: dict[str, int] = {}
        queue = [(0.0, start.id)]
        while queue and len(order) < 1500:
            spent, caller = heappop(queue)
            if caller in order:
                continue
            order[caller] = len(order)
            for hop in self._hops.out_of(caller):
                callee = hop.call.callee
                total = spent + 0.3 - log(hop.strength)
                if total < cost.get(callee, 1e9):
                    cost[callee], via[callee] = total, hop
                    heappush(queue, (total, callee))
        work: dict[str, float] = defaultdict(float)
        for key in reversed(order):
            symbol = self._codebase.symbols[key]
            work[key] += self._codebase.own_lines[key] * self._ranking.files.get(symbol.file, 0)
            if key in via:
                work[via[key].call.caller] += work[key] * sqrt(via[key].strength)
        chosen = [start.id]
        while len(chosen) < MOST_STEPS:
            options = [
                hop.call.callee
                for key in chosen
                for hop in self._hops.out_of(key)
                if via.get(hop.call.callee) is hop and hop.call.callee not in chosen
            ]
            if not options:
                break
            chosen.append(max(options, key=lambda key: work[key] * via[key].strength))
        visits: list[Visit] = []

        def walk(key: str, caller: int | None) -> None:
            index = len(visits)
            visits.append(Visit(self._codebase.symbols[key], via.get(key), caller))
            children = [c for c in chosen[1:] if via[c].call.caller == key]
            for child in sorted(children, key=lambda c: via[c].call.site):
                walk(child, index)

        walk(start.id, None)
        exits = self._codebase.exits_from.get(visits[-1].symbol.id, ())
        return Trace(tuple(visits), exits[-1] if exits else None, work[start.id])
