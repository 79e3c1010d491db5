"""How data travels from an entry point to its result."""

from collections.abc import Sequence, Set
from statistics import fmean

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.origins import find_origins
from cartographer.analysis.paths.telling import tell
from cartographer.analysis.paths.tracer import Trace, Tracer
from cartographer.records.map import DataPath
from cartographer.wording import Wording

_MOST_PATHS = 3
_LEAST_NOVELTY = 0.5


def trace_paths(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, words: Wording
) -> tuple[DataPath, ...]:
    """Up to three paths that differ from each other, the most telling first."""
    tracer = Tracer(codebase, ranking)
    traced = [(tracer.trace(o.symbol), o) for o in find_origins(codebase, entries, ranking)]
    paths: list[DataPath] = []
    shown: set[str] = set()
    while len(paths) < _MOST_PATHS:
        traced = [pair for pair in traced if _novelty(pair[0], shown) >= _LEAST_NOVELTY]
        if not traced:
            break
        trace, origin = max(traced, key=lambda p: p[0].worth * p[1].weight * _novelty(p[0], shown))
        shown.update(visit.symbol.id for visit in trace.visits)
        title = words.say("From `{name}`", name=origin.symbol.name)
        paths.append(tell(codebase, trace, title, words))
    return tuple(paths)


def _novelty(trace: Trace, shown: Set[str]) -> float:
    return fmean(visit.symbol.id not in shown for visit in trace.visits)
