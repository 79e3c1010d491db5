"""How data travels from an entry point to its result."""

from collections.abc import Sequence, Set
from functools import cache
from statistics import fmean

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.origins import Origin, find_origins
from cartographer.analysis.paths.telling import tell
from cartographer.analysis.paths.tracer import Trace, Tracer
from cartographer.records.map import DataPath
from cartographer.wording import Wording

_MOST_PATHS = 3
# Each path is the best of this many traces from the strongest origins that are left.
_CONTENDERS = 5
# A path that mostly repeats the earlier ones is left out.
_LEAST_NOVELTY = 0.4
_ARRIVES = 1.3


def trace_paths(
    codebase: Codebase,
    entries: Sequence[Entry],
    ranking: Ranking,
    words: Wording,
    toward: Set[str] = frozenset(),
) -> tuple[DataPath, ...]:
    """Up to three paths that differ, the most telling first, and through `toward` if possible."""
    tracer = Tracer(codebase, ranking, toward)
    trace = cache(tracer.trace)
    origins = find_origins(codebase, entries, ranking, tracer)
    paths: list[DataPath] = []
    shown: set[str] = set()

    def merit(origin: Origin) -> float:
        traced = trace(origin.symbol)
        novelty = _novelty(traced, shown)
        is_worth_showing = len(traced.visits) > 1 and novelty >= _LEAST_NOVELTY
        whole = _ARRIVES if traced.exit else 1
        return origin.claim * traced.worth**0.5 * novelty * whole if is_worth_showing else 0

    while origins and len(paths) < _MOST_PATHS:
        contenders = origins[:_CONTENDERS]
        best = max(contenders, key=merit)
        spent = [origin for origin in contenders if not merit(origin)]
        if merit(best):
            traced = trace(best.symbol)
            paths.append(tell(codebase, traced, best.entry, words))
            shown.update(key for v in traced.visits for key in (v.symbol.id, v.symbol.file))
        origins = [o for o in origins if o.symbol.id not in shown and o not in spent]
    return tuple(paths)


def _novelty(trace: Trace, shown: Set[str]) -> float:
    """The share of a trace that is new. A new function in a file already shown is half new."""
    symbols = (visit.symbol for visit in trace.visits)
    return fmean(key not in shown for symbol in symbols for key in (symbol.id, symbol.file))
