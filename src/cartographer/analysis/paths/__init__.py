"""How data travels from an entry point to its result."""

from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import islice
from math import sqrt

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.description import describe_path
from cartographer.analysis.paths.origins import Origin, find_origins
from cartographer.analysis.paths.tracer import Trace, Tracer
from cartographer.records.graph import Exit
from cartographer.records.map import DataPath
from cartographer.wording import Wording

_MOST_PATHS = 3
# Each path is the best of this many traces, from the strongest origins that are left.
_CONTENDERS = 5
# No trace makes up for a claim below this share of the strongest, so none is made.
_LEAST_CLAIM = 0.45
# A path that mostly repeats the earlier ones is left out.
_LEAST_NOVELTY = 0.4
# So is one with less than this share of the first one's merit: two good paths beat three.
_LEAST_MERIT = 0.2
# Any call is better than no path, but a further path needs something to tell.
_FEWEST_STEPS = 2
_FEWEST_LATER_STEPS = 3
# A path that arrives somewhere tells a whole story.
_ARRIVES = 1.3
# A path within one file shows little that the file itself does not.
_ONE_FILE = 0.6


def trace_paths(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, words: Wording
) -> tuple[DataPath, ...]:
    """Up to three paths that differ, the most telling first."""
    tracer = Tracer(codebase, ranking)
    origins = find_origins(codebase, entries, ranking, tracer)
    chosen = list(islice(_choose(tracer, origins), _MOST_PATHS))
    # Readers expect a request first, and then the main entry point or its best command.
    main = [*entries[:1], *(h for e in entries[:1] for h in e.handlers if h.kind == "commands")]
    chosen.sort(key=lambda pair: (not pair[0].takes_requests, pair[0].entry not in main))
    return tuple(describe_path(codebase, trace, origin.entry, words) for origin, trace in chosen)


def trace_through(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, words: Wording, wanted: Set[str]
) -> DataPath | None:
    """The most telling path that passes one of the wanted symbols, if one of the best does."""
    tracer = Tracer(codebase, ranking, wanted)
    origins = find_origins(codebase, entries, ranking, tracer)
    for origin, trace in islice(_choose(tracer, origins), _MOST_PATHS):
        if any(visit.symbol.id in wanted for visit in trace.visits):
            return describe_path(codebase, trace, origin.entry, words)
    return None


def _choose(tracer: Tracer, origins: list[Origin]) -> Iterator[tuple[Origin, Trace]]:
    trace_from = cache(tracer.trace)
    shown: set[str | Exit] = set()
    floor = 0.0
    while origins:
        eligible = [origin for origin in origins if shown or origin.may_lead] or origins
        hopeful = _LEAST_CLAIM * eligible[0].claim
        contenders = [origin for origin in eligible[:_CONTENDERS] if origin.claim >= hopeful]
        traces = [trace_from(origin.symbol) for origin in contenders]
        merits = [
            0 if _is_roundabout(origin, trace, contenders, traces) else _merit(origin, trace, shown)
            for origin, trace in zip(contenders, traces, strict=True)
        ]
        best = merits.index(max(merits))
        if merits[best] > floor or (merits[best] and contenders[best].kind == "routes"):
            trace = traces[best]
            yield contenders[best], trace
            floor = floor or _LEAST_MERIT * merits[best]
            shown.update(key for v in trace.visits for key in (v.symbol.id, v.symbol.file))
            shown.update([trace.exit] if trace.exit else [])
        elif merits[best]:
            # What is left is weaker still, but even a short request is worth showing.
            origins = [origin for origin in origins if origin.kind == "routes"]
        spent = {o.symbol.id for o, merit in zip(contenders, merits, strict=True) if not merit}
        origins = [o for o in origins if o.symbol.id not in spent and o.symbol.id not in shown]


def _merit(origin: Origin, trace: Trace, shown: Set[str | Exit]) -> float:
    # A new function in a file that was already shown is half new.
    keys = [key for visit in trace.visits for key in (visit.symbol.id, visit.symbol.file)]
    novelty = sum(key not in shown for key in keys) / len(keys)
    fewest = _FEWEST_LATER_STEPS if shown and origin.kind != "routes" else _FEWEST_STEPS
    # An effect is a step too, so a handler that queries the database itself has a path.
    has_effect = trace.exit is not None and trace.exit.kind != "callback"
    if (
        len(trace.visits) + (has_effect and origin.kind == "routes") < fewest
        or novelty < _LEAST_NOVELTY
    ):
        return 0
    merit = origin.claim * sqrt(trace.worth) * novelty
    if len({visit.symbol.file for visit in trace.visits}) == 1:
        merit *= _ONE_FILE
    return merit * (_ARRIVES if trace.exit and trace.exit not in shown else 1)


def _is_roundabout(
    origin: Origin, trace: Trace, rivals: Sequence[Origin], traces: Sequence[Trace]
) -> bool:
    """Whether another application takes its requests to the same place in fewer calls."""
    return origin.takes_requests and any(
        rival.takes_requests and other.exit == trace.exit and 0 < _calls(other) < _calls(trace)
        for rival, other in zip(rivals, traces, strict=True)
    )


def _calls(trace: Trace) -> int:
    """How many calls deep a trace's exit lies. It is 0 if there is no exit."""
    ending = (v for v in trace.visits if trace.exit and v.symbol.id == trace.exit.caller)
    return next((visit.depth + 1 for visit in ending), 0)
