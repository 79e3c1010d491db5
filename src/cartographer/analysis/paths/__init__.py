"""How data travels from an entry point to its result."""

from collections.abc import Sequence

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.telling import tell
from cartographer.analysis.paths.tracer import Tracer
from cartographer.records.map import DataPath
from cartographer.wording import Wording

_MOST_PATHS = 3


def trace_paths(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, words: Wording
) -> tuple[DataPath, ...]:
    """Up to three paths that differ from each other, the most telling first."""
    tracer = Tracer(codebase, ranking)
    traces = [tracer.trace(entry.symbol) for entry in entries[:_MOST_PATHS]]
    return tuple(
        tell(codebase, trace, words.say("From `{name}`", name=trace.visits[0].symbol.name), words)
        for trace in traces
        if len(trace.visits) > 1
    )
