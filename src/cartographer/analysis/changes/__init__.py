"""Where a newcomer's first change should go. docs/first-changes.md describes each kind."""

from collections import Counter
from collections.abc import Sequence

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.candidates import Candidate, best_first
from cartographer.analysis.changes.endpoints import endpoint_candidates
from cartographer.analysis.changes.extensions import extension_candidates
from cartographer.analysis.changes.fields import field_candidates
from cartographer.analysis.changes.gaps import gap_candidates
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.routes import Routes
from cartographer.records.map import DataPath, FirstChange
from cartographer.wording import Wording

_MOST_CHANGES = 3


def suggest_changes(
    codebase: Codebase, ranking: Ranking, paths: Sequence[DataPath], words: Wording
) -> tuple[FirstChange, ...]:
    """Up to three first changes, of different kinds if possible."""
    # A library or a tool may have a few routes and tables, but does not grow by them.
    serving = {route.file for route in codebase.shared(Routes).served}
    serving |= {codebase.symbols[n.callee].file for n in codebase.graph.links if n.via == "rpc"}
    is_sideline = bool(paths) and serving.isdisjoint(s.file for path in paths for s in path.steps)
    endpoints = [] if is_sideline else endpoint_candidates(codebase, words)
    candidates = [
        *(each.with_features(sideline=is_sideline) for each in field_candidates(codebase, words)),
        *endpoints,
        *extension_candidates(codebase, ranking, words, is_application=bool(endpoints)),
        *gap_candidates(codebase, ranking, paths, words),
    ]
    return _select(best_first(candidates))


def _select(ranked: Sequence[Candidate]) -> tuple[FirstChange, ...]:
    chosen: list[FirstChange] = []
    taken: Counter[str] = Counter()
    waiting = list(ranked)
    while waiting and len(chosen) < _MOST_CHANGES:
        # Each kind has a turn before any has a second.
        candidate = min(waiting, key=lambda each: taken[each.kind])
        waiting.remove(candidate)
        if change := candidate.write():
            chosen.append(change)
            taken[candidate.kind] += 1
    return tuple(chosen)
