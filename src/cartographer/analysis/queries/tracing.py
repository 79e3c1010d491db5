"""`trace`: the calls that lead from one symbol to another, or onward from one."""

from collections.abc import Mapping, Sequence
from functools import partial
from heapq import heappop, heappush

from msgspec.structs import astuple, replace

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import shown_name
from cartographer.analysis.paths.description import describe_path
from cartographer.analysis.paths.origins import Origin, origin_of
from cartographer.analysis.paths.trace import Trace, Visit
from cartographer.analysis.paths.tracer import MOST_STEPS, chain_of
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.records.answers import RouteData
from cartographer.records.files import GUEST_ROLES
from cartographer.records.graph import Call, Symbol
from cartographer.records.map import DataPath

# Real chains are far shorter. The bound only keeps an answer's size in check.
_MOST_STEPS = 30
# A chain costs 1 for each call, and up to this much more for one that seldom hands the work on.
_WEAK_CALL_COST = 2.0


def trace(knowledge: Knowledge, start: str, end: str | None = None) -> RouteData:
    first = knowledge.targets.resolve(start)
    if end is None:
        path = path_onward(knowledge, first)
    else:
        is_reached = partial(_chain_between, knowledge.codebase, first)
        path = _between(knowledge, first, knowledge.targets.resolve(end, is_reached))
    return replace(RouteData(*astuple(path)), language=knowledge.words.language)


def path_from_entry(knowledge: Knowledge, symbol: Symbol) -> DataPath | None:
    """How an entry point reaches a symbol."""
    found = _chain_from_entry(knowledge, symbol)
    return _described(knowledge, *found) if found else None


def path_through(knowledge: Knowledge, symbol: Symbol) -> DataPath:
    """From an entry point to a symbol, and onward from there."""
    found = _chain_from_entry(knowledge, symbol)
    if found is None:
        return path_onward(knowledge, symbol)
    chain, origin = found
    if len(chain) > MOST_STEPS:
        return _described(knowledge, chain, origin)
    trace = knowledge.tracer.trace(chain[-1].symbol, [each.call for each in chain if each.call])
    return describe_path(knowledge.codebase, trace, origin, knowledge.words)


def _chain_from_entry(knowledge: Knowledge, symbol: Symbol) -> tuple[list[Visit], Origin] | None:
    """A better entry point wins even by a longer chain."""
    codebase = knowledge.codebase
    entries: dict[str, Entry] = {}
    start_costs: dict[str, float] = {}
    for place, entry in enumerate(knowledge.entries):
        for served in (entry, *entry.handlers):
            parts = (
                parts_of(codebase, served.symbol)
                if served.symbol.kind in TYPES
                else [served.symbol]
            )
            for part in parts:
                if part.public or part.id == served.symbol.id:
                    entries.setdefault(part.id, served)
                    start_costs.setdefault(part.id, place)
    chain = _cheapest_chain(codebase, start_costs, parts_of(codebase, symbol))
    if not chain:
        return None
    return chain, origin_of(chain[0].symbol, entries[chain[0].symbol.id])


def parts_of(codebase: Codebase, symbol: Symbol) -> list[Symbol]:
    """A symbol and everything inside it."""
    if symbol.kind == "module":
        return list(codebase.symbols_in[symbol.file])
    parts = [symbol]
    for part in parts:
        parts.extend(codebase.members_of.get(part.id, ()))
    return parts


def path_onward(knowledge: Knowledge, symbol: Symbol) -> DataPath:
    tracer = knowledge.tracer
    if symbol.kind in (*TYPES, "module"):
        # A type or a file does its work in its functions.
        parts = parts_of(knowledge.codebase, symbol)
        symbol = max(parts, key=lambda part: tracer.hops.outlooks.of(part.id).work)
    origin = Origin(symbol, "inside")
    return describe_path(knowledge.codebase, tracer.trace(symbol), origin, knowledge.words)


def _between(knowledge: Knowledge, first: Symbol, last: Symbol) -> DataPath:
    codebase, words = knowledge.codebase, knowledge.words
    names = {"start": shown_name(first), "end": shown_name(last)}
    title = words.say("From `{start}` to `{end}`", **names)
    if chain := _chain_between(codebase, first, last):
        return replace(_described(knowledge, chain, Origin(first, "inside")), title=title)
    if _chain_between(codebase, last, first):
        ending = words.say(
            "No calls were seen to lead this way, but `{end}` reaches `{start}`.", **names
        )
    elif any(codebase.files[end.file].role in GUEST_ROLES for end in (first, last)):
        ending = words.say("Only the imports of tests, examples and vendored code are read.")
    else:
        ending = words.say("No calls were seen to join them. One may be made by name at run time.")
    return DataPath(title, (), ending)


def _chain_between(codebase: Codebase, first: Symbol, last: Symbol) -> list[Visit]:
    def ends(symbol: Symbol) -> list[Symbol]:
        return parts_of(codebase, symbol) if symbol.kind in (*TYPES, "module") else [symbol]

    return _cheapest_chain(codebase, {part.id: 0 for part in ends(first)}, ends(last))


def _cheapest_chain(
    codebase: Codebase, starts: Mapping[str, float], ends: Sequence[Symbol]
) -> list[Visit]:
    """Dijkstra's search, backward from the ends. Each start adds its own cost.

    It is written out because loading networkx would slow every query on an unchanged repository.
    """
    next_calls: dict[str, Call | None] = {end.id: None for end in ends}
    costs = dict.fromkeys(next_calls, 0.0)
    queue = sorted((0.0, end) for end in next_calls)
    best, best_cost = "", float("inf")
    while queue and queue[0][0] < best_cost:
        cost, symbol = heappop(queue)
        if cost > costs[symbol]:
            continue
        if symbol in starts and cost + starts[symbol] < best_cost:
            best, best_cost = symbol, cost + starts[symbol]
        for call in codebase.calls_to.get(symbol, ()):
            weight = codebase.call_weights[call.caller].get(symbol, 0)
            through = cost + 1 + _WEAK_CALL_COST * (1 - weight)
            if through < costs.get(call.caller, float("inf")):
                costs[call.caller], next_calls[call.caller] = through, call
                heappush(queue, (through, call.caller))
    if not best:
        return []
    calls = []
    while onward := next_calls[best]:
        calls.append(onward)
        best = onward.callee
    return list(chain_of(codebase, codebase.symbols[best], calls))


def _described(knowledge: Knowledge, chain: Sequence[Visit], origin: Origin) -> DataPath:
    words = knowledge.words
    shown = Trace(tuple(chain[:_MOST_STEPS]))
    ending = ""
    if left_out := len(chain) - len(shown.visits):
        ending = words.count(left_out, "{n} more call follows.", "{n} more calls follow.")
    return replace(describe_path(knowledge.codebase, shown, origin, words), ending=ending)
