"""Where a newcomer's first change should go."""

from collections.abc import Sequence
from itertools import islice

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.suite import Suite
from cartographer.analysis.changes.todos import suggest_todos
from cartographer.analysis.codebase import Codebase
from cartographer.records.map import DataPath, FirstChange
from cartographer.wording import Wording

_MOST_CHANGES = 3


def suggest_changes(
    codebase: Codebase, ranking: Ranking, paths: Sequence[DataPath], words: Wording
) -> tuple[FirstChange, ...]:
    """Up to three first changes."""
    return tuple(islice(suggest_todos(codebase, Suite(codebase), words), _MOST_CHANGES))
