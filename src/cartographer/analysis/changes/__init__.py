"""Where a newcomer's first change should go."""

from collections.abc import Sequence
from itertools import chain

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.extensions import suggest_extensions
from cartographer.analysis.changes.gaps import small_functions, suggest_descriptions, suggest_tests
from cartographer.analysis.changes.todos import suggest_todos
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.testing.suite import Suite
from cartographer.records.map import DataPath, FirstChange
from cartographer.wording import Wording

_MOST_CHANGES = 3


def suggest_changes(
    codebase: Codebase, ranking: Ranking, paths: Sequence[DataPath], words: Wording
) -> tuple[FirstChange, ...]:
    """Up to three first changes, of different kinds and at different places if possible."""
    suite = codebase.shared(Suite)
    candidates = small_functions(codebase, ranking, suite, paths)
    kinds = [
        suggest_extensions(codebase, ranking, suite, words),
        suggest_tests(suite, candidates, words),
        suggest_todos(codebase, suite, words),
        suggest_descriptions(suite, candidates, words),
    ]
    chosen: dict[tuple[str, int], FirstChange] = {}
    repeats: list[FirstChange] = []
    # Each kind has a turn before any has a second.
    for suggestions in chain(*[kinds] * _MOST_CHANGES):
        for change in suggestions:
            if chosen.setdefault((change.file, change.line), change) is change:
                break
            repeats.append(change)
        if len(chosen) == _MOST_CHANGES:
            break
    return (*chosen.values(), *repeats)[:_MOST_CHANGES]
