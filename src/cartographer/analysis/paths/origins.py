"""Where data comes in, which is where paths start."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, islice

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.demand import Demand, is_housekeeping
from cartographer.analysis.paths.tracer import Tracer
from cartographer.analysis.paths.vocabulary import (
    is_action,
    is_aside,
    is_component_file,
    is_page,
    is_preparation,
    is_slight,
    receives_requests,
    sets_up,
)
from cartographer.records.graph import Symbol
from cartographer.records.layout import EntryKind

# Each entry point, and each name of an API, has this share of the claim of the one before it.
# Applications do not fall behind further, since requests are what most readers come to follow.
_NEXT_ENTRY = 0.75
# A central file deserves a path even if no entry point leads to it.
_CORE_CLAIM = 0.4
# It deserves less if its way in is named for no action.
_NO_ACTION = 0.6
# Any origin deserves less if it only sets things up.
_SETS_UP = 0.5
# A server mostly sets its routes up, and the data comes in through them. A program is the better
# start for one of its commands, where calls lead from one to the other.
_SERVER_CLAIM = 0.25
_COMMAND_CLAIM = 0.6
# A claim grows with this power of the code that the origin drives.
_DRIVE_POWER = 0.25
# A route or a command has this power of its demand, as a share of the greatest.
_DEMAND_POWER = 0.4
# These bound the search. What comes later in each list has too weak a claim to be chosen.
_MOST_CORE_FILES = 4
_MOST_SERVER_FILES = 10
_MOST_HANDLERS = 20
_MOST_NAMES = 3
_MOST_CANDIDATES = 6

# Among the functions of a type or a file, the likelier way in is named for an action, is neither
# preparation nor a side matter, has a short name, and has many callers.
_ACTION = 1.5
_AUXILIARY = 0.3
_PLAIN_NAME_WORDS = 2
_USE_POWER = 0.25
# The way in is often a thin wrapper, whose rank is low, so rank counts only by this power.
_RANK_POWER = 0.3
# Of a library's methods, users meet those that its documents show. The others keep this much.
_UNMENTIONED = 0.5


class Origin(Struct, frozen=True):
    symbol: Symbol
    entry: Entry | None  # None for the way into a central file.
    claim: float  # How much a newcomer needs a path from here.
    may_lead: bool  # Whether its path may be the first.

    @property
    def kind(self) -> EntryKind | None:
        return self.entry.kind if self.entry else None

    @property
    def takes_requests(self) -> bool:
        return takes_requests(self.symbol, self.entry)


def find_origins(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking, tracer: Tracer
) -> list[Origin]:
    """The functions from which a path may start, the strongest claim first."""
    origins: dict[str, Origin] = {}
    mentions = codebase.shared(Mentions)
    for candidates, entry, priority in _candidate_starts(codebase, entries, ranking):
        appeal = dict.fromkeys(candidates, 1.0)
        if len(appeal) > 1:
            appeal = {s: _fitness(s) * _popularity(codebase, mentions, s, entry) for s in appeal}
        # A function's rank is a free guess at its drive, which takes time to work out.
        ranked = sorted(
            appeal, key=lambda s: -appeal[s] * ranking.symbols.get(s.id, 0) ** _RANK_POWER
        )
        if ranked:
            symbol = max(ranked[:_MOST_CANDIDATES], key=lambda s: appeal[s] * tracer.drive(s.id))
            claim = priority * tracer.drive(symbol.id) ** _DRIVE_POWER
            claim *= 1 if entry or is_action(symbol) or is_page(symbol) else _NO_ACTION
            claim *= _SETS_UP if sets_up(symbol) else 1
            may_lead = _may_lead(symbol, entry, entries)
            origins.setdefault(symbol.id, Origin(symbol, entry, claim, may_lead))
    return sorted(origins.values(), key=lambda origin: -origin.claim)


def takes_requests(symbol: Symbol, entry: Entry | None) -> bool:
    """Whether it is the function that a server calls, and not one that sets a server up."""
    if entry is None or entry.kind == "api":
        return receives_requests(symbol)
    return entry.is_gateway and not entry.handlers and symbol.kind != "module"


def _may_lead(symbol: Symbol, entry: Entry | None, entries: Sequence[Entry]) -> bool:
    """The first path starts where data comes in, which for a tool is its main program."""
    if entry is None:
        return receives_requests(symbol) or is_page(symbol)
    main = entries[0]
    return main.kind != "program" or entry.kind not in ("program", "api") or entry.name == main.name


def _candidate_starts(
    codebase: Codebase, entries: Sequence[Entry], ranking: Ranking
) -> Iterator[tuple[Iterable[Symbol], Entry | None, float]]:
    """For each entry point and other source of data, the functions that may be its way in."""
    started = {entry.symbol.id for entry in entries}
    servers = {e.symbol.id for e in entries if any(p.kind == "routes" for p in (e, *e.handlers))}
    # A variant of another entry point tells the same story, with more steps.
    distinct = (entry for entry in entries if entry.symbol.overrides not in started)
    for place, entry in enumerate(distinct):
        priority = _NEXT_ENTRY ** (min(place, 1) if entry.kind == "application" else place)
        if entry.kind == "api":
            for later, name in enumerate((entry, *entry.handlers)[:_MOST_NAMES]):
                yield _callables(codebase, name.symbol), name, priority * _NEXT_ENTRY**later
            continue
        callees = codebase.call_weights.get(entry.symbol.id, ())
        is_server = not servers.isdisjoint([entry.symbol.id, *callees])
        for share, handler in _most_wanted(entry, codebase.shared(Demand)):
            claim = priority * share**_DEMAND_POWER * (1 if is_server else _COMMAND_CLAIM)
            yield _callables(codebase, handler.symbol), handler, claim
        if entry.basis != "peer":
            claim = priority * (_SERVER_CLAIM if is_server else 1)
            yield _callables(codebase, entry.symbol), entry, claim
    yield _receivers(codebase, entries, ranking), None, 1
    yield _pages(codebase, entries), None, _NEXT_ENTRY
    for path in islice(ranking.files, _MOST_CORE_FILES):
        used = (s for s in codebase.symbols_in.get(path, ()) if _is_candidate_start(codebase, s))
        yield used, None, _CORE_CLAIM


def _receivers(codebase: Codebase, entries: Sequence[Entry], ranking: Ranking) -> list[Symbol]:
    """Where requests enter a server or a web framework, if no entry point shows it."""
    if any(e.is_gateway or (e.kind == "application" and e.handlers) for e in entries):
        return []
    central = islice(ranking.files, _MOST_SERVER_FILES)
    found = [s for path in central for s in codebase.symbols_in[path] if receives_requests(s)]
    # A request passes through several of them, and the outermost sees it first.
    calls = (call for receiver in found for call in codebase.calls_from.get(receiver.id, ()))
    inner = {call.callee for call in calls if call.rule in ("name", "receiver")}
    return [receiver for receiver in found if receiver.id not in inner]


def _pages(codebase: Codebase, entries: Sequence[Entry]) -> list[Symbol]:
    """A front end's pages, unless they are known as routes. Only its router names them."""
    routes = (each for entry in entries for each in entry.handlers if each.kind == "routes")
    if any(is_component_file(route.symbol.file) for route in routes):
        return []
    files = filterfalse(is_housekeeping, filter(is_component_file, codebase.subject))
    pages = (symbol for path in files for symbol in codebase.symbols_in[path] if is_page(symbol))
    return [page for page in pages if not codebase.calls_to.get(page.id)]


def _most_wanted(entry: Entry, demand: Demand) -> list[tuple[float, Entry]]:
    """An entry point's commonest handlers, each with its demand as a share of the greatest."""
    # Handlers that are written inline in the set-up have no function of their own to follow.
    commands = Counter(handler.symbol for handler in entry.handlers if handler.kind == "commands")
    own = [h for h in entry.handlers if h.symbol != entry.symbol and commands[h.symbol] <= 1]
    peers = [entry] if entry.basis == "peer" else []
    rated = [(demand.for_handler(handler.kind, handler.name), handler) for handler in peers + own]
    rated.sort(key=lambda pair: -pair[0])
    return [(wanted / rated[0][0], handler) for wanted, handler in rated[:_MOST_HANDLERS]]


def _callables(codebase: Codebase, symbol: Symbol) -> list[Symbol]:
    if symbol.kind not in TYPES:
        return [symbol]
    members = codebase.members_of.get(symbol.id, ())
    methods = (member for member in members if member.kind == "method" and member.public)
    return [m for m in methods if is_action(m) or not short_name(m).startswith("_")]


def _is_candidate_start(codebase: Codebase, symbol: Symbol) -> bool:
    """Whether other code enters a file through this function."""
    if symbol.kind not in ("function", "method") or symbol.test:
        return False
    # An action that nothing here calls is there for a server or a framework to call.
    is_served = symbol.public and not codebase.calls_to.get(symbol.id) and is_action(symbol)
    is_used = is_served or bool(codebase.users_of.get(symbol.id))
    return is_used and not (is_aside(symbol) or is_preparation(symbol) or is_slight(symbol))


def _fitness(symbol: Symbol) -> float:
    fitness = _ACTION if is_action(symbol) else 1
    fitness /= max(len(name_words(short_name(symbol))), _PLAIN_NAME_WORDS)
    return fitness * (_AUXILIARY if is_aside(symbol) or is_preparation(symbol) else 1)


def _popularity(
    codebase: Codebase, mentions: Mentions, symbol: Symbol, entry: Entry | None
) -> float:
    """How much a function is asked for: by a library's users, or else by the project itself."""
    if entry and entry.kind == "api":
        return _UNMENTIONED + mentions.weight(short_name(symbol))
    return float((1 + len(codebase.calls_to.get(symbol.id, ()))) ** _USE_POWER)
