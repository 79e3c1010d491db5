"""How data travels, from a user's action or an entry point to where it comes to rest."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import islice, starmap
from math import fsum, sqrt
from typing import NamedTuple

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.actions import candidate_leads
from cartographer.analysis.paths.description import describe_path
from cartographer.analysis.paths.journeys import describe_origins
from cartographer.analysis.paths.origins import Origin, find_origins
from cartographer.analysis.paths.titles import title_of
from cartographer.analysis.paths.trace import Trace
from cartographer.analysis.paths.tracer import Tracer
from cartographer.analysis.reach import Reach
from cartographer.analysis.scoring import scorer
from cartographer.records.map import DataPath
from cartographer.wording import Wording

MAIN_PATHS = 3
_MOST_PATHS = 12
_SHORTLIST = 60
# A path is like an earlier one if less than this share of its steps is new.
_LEAST_NOVELTY = 0.25
_LEAST_SHARE_OF_COMMANDS = 0.05


class Journeys(NamedTuple):
    traced: Sequence[tuple[Origin, Trace]]
    ranked: Sequence[Origin]  # Every candidate, the best first.


def trace_paths(
    codebase: Codebase,
    entries: Sequence[Entry],
    ranking: Ranking,
    words: Wording,
    pins: Sequence[str] = (),
) -> tuple[DataPath, ...]:
    """The pinned paths, and then the best others up to twelve, no two alike."""
    traced = find_journeys(codebase, entries, ranking, pins).traced
    return tuple(describe_path(codebase, trace, origin, words) for origin, trace in traced)


def find_journeys(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, pins: Sequence[str] = ()
) -> Journeys:
    tracer = Tracer(codebase, ranking)
    origins = find_origins(codebase, entries, ranking)
    pinned = []
    if pins:
        from cartographer.analysis.paths.pins import find_pinned

        pinned = find_pinned(codebase, entries, origins, pins)
    features = describe_origins(codebase, ranking, tracer.hops.outlooks, origins)
    ranked = scorer("journeys").rank(features)
    chosen = select(codebase, ranking, pinned, ranked, partial(trace_journey, codebase, tracer))
    return Journeys(chosen, list(ranked))


def trace_journey(codebase: Codebase, tracer: Tracer, origin: Origin) -> Trace:
    leads = scorer("actions").rank(candidate_leads(codebase, origin))
    return tracer.trace(origin.symbol, next(iter(leads), ()), posts=origin.method == "POST")


def select(
    codebase: Codebase,
    ranking: Ranking,
    pinned: Sequence[Origin],
    ranked: Mapping[Origin, float],
    trace_from: Callable[[Origin], Trace],
) -> list[tuple[Origin, Trace]]:
    chosen = {origin: trace_from(origin) for origin in pinned}
    shown = set().union(*map(_steps, chosen.values()))
    # One title stands for the twins of a route, as in an API's versions.
    title_for = partial(title_of, codebase, words=Wording())
    titles = set(starmap(title_for, chosen.items()))
    routes = {origin.symbol.id: origin for origin in ranked if origin.kind == "route"}
    for candidate in _in_order(codebase, ranked)[:_SHORTLIST]:
        # The way into a central file only makes up for a lack of main paths.
        most = MAIN_PATHS if candidate.kind == "inside" else _MOST_PATHS
        if len(chosen) >= most or candidate.symbol.id in shown:
            continue
        origin, trace = _from_its_request(candidate, routes, trace_from)
        title = title_for(origin, trace)
        is_told = any(_retells(origin, trace, *earlier) for earlier in chosen.items())
        is_beside = len(chosen) >= MAIN_PATHS and any(each.kind == "route" for each in chosen)
        if (
            _has_story(origin, trace, is_beside_routes=is_beside)
            and not is_told
            and title not in titles
        ):
            chosen[origin] = trace
            titles.add(title)
            shown |= _steps(trace)
    order = _varied(chosen, ranked, ranking, kept=len(pinned) or 1)
    return [(origin, chosen[origin]) for origin in order]


def _from_its_request(
    origin: Origin, routes: Mapping[str, Origin], trace_from: Callable[[Origin], Trace]
) -> tuple[Origin, Trace]:
    """A message that a route's handler only passes on is told as that request."""
    trace = trace_from(origin)
    if origin.kind == "message":
        sender = next(visit.call for visit in trace.visits if visit.symbol is origin.symbol)
        route = routes.get(sender.caller) if sender else None
        if route and origin.symbol.id in _steps(whole := trace_from(route)):
            return route, whole
    return origin, trace


def _has_story(origin: Origin, trace: Trace, *, is_beside_routes: bool) -> bool:
    """An effect is a step too, so a handler that queries the database itself has a path."""
    # A server has many hooks, and most only prepare or convert something.
    if is_beside_routes and origin.kind == "callback":
        return len(trace.visits) > 1 and trace.exit is not None and trace.exit.kind != "callback"
    return len(trace.visits) > 1 or (origin.kind == "route" and trace.exit is not None)


def _retells(origin: Origin, trace: Trace, earlier: Origin, told: Trace) -> bool:
    """Whether a path has few new steps, or is only another client of the earlier one's route."""
    steps = _steps(trace)
    is_client = earlier.kind == "route" and origin.kind != "route" and earlier.symbol.id in steps
    return is_client or len(steps - _steps(told)) < _LEAST_NOVELTY * len(steps)


def _steps(trace: Trace) -> set[str]:
    return {visit.symbol.id for visit in trace.visits}


def _in_order(codebase: Codebase, ranked: Collection[Origin]) -> list[Origin]:
    """A framework's first path is a request, and a tool's its main program."""
    if any(origin.kind in ("route", "page") for origin in islice(ranked, MAIN_PATHS)):
        return sorted(ranked, key=lambda origin: origin.kind == "inside")
    first = next((each for each in ranked if each.kind == "gateway" or each.is_main_program), None)
    if first and first.is_main_program:
        # A `main` that loads its commands by name leads nowhere, so the best command stands for it.
        share, commands = codebase.shared(Reach).share, [o for o in ranked if o.kind == "command"]
        if share([first.symbol]) < _LEAST_SHARE_OF_COMMANDS * share(o.symbol for o in commands):
            first = commands[0]
    return sorted(ranked, key=lambda origin: origin is not first)


def _varied(
    traces: Mapping[Origin, Trace], scores: Mapping[Origin, float], ranking: Ranking, kept: int
) -> list[Origin]:
    """After those that keep their place, a main path gains by each central file that it adds."""
    files = {origin: {v.symbol.file for v in trace.visits} for origin, trace in traces.items()}
    first, rest = list(traces)[:kept], list(traces)[kept:]

    def merit(origin: Origin) -> float:
        added = files[origin].difference(*map(files.__getitem__, first))
        return scores[origin] + fsum(sqrt(ranking.files.get(file, 0)) for file in added)

    while rest and len(first) < MAIN_PATHS:
        first.append(max(rest, key=merit))
        rest.remove(first[-1])
    return first + rest
