"""Where data comes in: the candidates from which a path may be traced."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from heapq import nlargest
from itertools import islice
from operator import attrgetter
from typing import Literal, cast

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import short_name
from cartographer.analysis.paths.trace import is_write
from cartographer.analysis.paths.wordlists import (
    has_word,
    is_aside,
    is_page,
    is_slight,
    is_view_file,
    own_name,
    receives_requests,
    sets_up,
)
from cartographer.records.endpoints import RPC, Endpoint, label_of, shown
from cartographer.records.graph import Symbol

Kind = Literal[
    "route",
    "message",  # A job, a listener or a socket's handler.
    "program",
    "application",  # It sets a server up.
    "gateway",  # A server calls it with each request.
    "command",
    "api",
    "page",
    "callback",  # Nothing here calls it, so a framework or a thread does.
    "inside",  # The way into a central file, which no entry point needs to lead to.
]
_KINDS = {"commands": "command", "worker": "message"}

# These bound the search: the names of an API, the files, and the functions of each.
_MOST_NAMES = 4
_MOST_FILES = 10
_MOST_FUNCTIONS = 4
# Callbacks are looked for in more files, since few functions are one.
_MOST_CALLBACKS = 8
_CALLBACK_FILES = 30
# Code that serves or names more routes than this is a table of them.
_FEW_ROUTES = 2


class Origin(Struct, frozen=True):
    symbol: Symbol
    kind: Kind
    name: str = ""  # A route's path, a topic, or what a user types.
    method: str = ""
    place: int | None = None  # Of its entry point among the map's, or of its name in an API.
    clients: frozenset[str] = frozenset()  # The functions that reach it through a link.

    @property
    def is_main_program(self) -> bool:
        return self.kind == "program" and self.place == 0

    @property
    def address(self) -> str:
        return f"{self.method} {self.name}".strip()


def find_origins(codebase: Codebase, entries: Sequence[Entry], ranking: Ranking) -> list[Origin]:
    """One for each function. What is known best about it comes first, and stands."""
    central = [codebase.symbols_in[path] for path in islice(ranking.files, _MOST_FILES)]
    served = sorted(served_origins(codebase), key=partial(_prominence, codebase), reverse=True)
    # Where there are requests, a page is where one of them starts.
    has_clients = any(origin.clients for origin in served if origin.kind == "route")
    pages = () if has_clients else filter(is_page, codebase.subject_symbols)
    origins = (
        *served,
        *(Origin(s, "gateway") for own in central for s in own if receives_requests(s)),
        *_entered(codebase, entries, ranking),
        *(Origin(page, "page") for page in pages),
        *(Origin(symbol, "callback") for symbol in _callbacks(codebase, ranking)),
        *(Origin(s, "inside") for own in central for s in _ways_in(codebase, ranking, own)),
    )
    return [same[0] for same in grouped(origins, lambda origin: origin.symbol.id).values()]


def served_origins(codebase: Codebase) -> Iterator[Origin]:
    """One for each route, procedure and topic."""
    links = grouped(codebase.graph.links, attrgetter("target"))
    for index, endpoint in enumerate(codebase.graph.endpoints):
        if endpoint.side != "serves":
            continue
        symbol = codebase.symbols[endpoint.symbol]
        if not codebase.is_subject(symbol) or _is_router(codebase, symbol):
            continue
        # A route that takes any method is shown as the request that posts to it, if one does.
        method, own = RPC if endpoint.via == "rpc" else endpoint.method, links.get(index, [])
        posts = [link for link in own if codebase.graph.endpoints[link.source].method == "POST"]
        if posts and not method:
            method, own = "POST", posts
        clients = frozenset(link.caller for link in own)
        name = shown(label_of(endpoint.key))
        yield Origin(symbol, _kind_of(endpoint, symbol), name, method, clients=clients)


def _kind_of(endpoint: Endpoint, handler: Symbol) -> Kind:
    if endpoint.via in ("http", "rpc"):
        return "page" if endpoint.method == "GET" and is_view_file(handler.file) else "route"
    return "page" if is_page(handler) else "message"


def _handlers(codebase: Codebase) -> Counter[str]:
    """The symbols that serve anything, each with the number of lines that declare it."""
    served = (each for each in codebase.graph.endpoints if each.side == "serves")
    return Counter(key for key, _ in {(each.symbol, each.line) for each in served})


def _servers(codebase: Codebase) -> set[str]:
    return {start.symbol for start in codebase.graph.starts if start.kind == "application"}


def _is_router(codebase: Codebase, symbol: Symbol) -> bool:
    """Whether it declares several routes. It also stands in for handlers that have no name."""
    handlers, calls = codebase.shared(_handlers), codebase.calls_from.get(symbol.id, ())
    if any(call.rule == "handed" and call.callee in handlers for call in calls):
        return True
    if symbol.kind == "module":
        is_set_up = len(handlers) > 1 and symbol.id in codebase.shared(_servers)
        return is_set_up or handlers[symbol.id] > _FEW_ROUTES
    if handlers[symbol.id] > _FEW_ROUTES and any(
        is_page(codebase.symbols[c.callee]) for c in calls
    ):
        return True
    named = codebase.used_by[symbol.id] - {call.callee for call in calls if call.label}
    is_start = symbol.kind == "constructor" or short_name(symbol) == "main"
    return is_start or sum(key in handlers for key in named) > _FEW_ROUTES


def _prominence(codebase: Codebase, origin: Origin) -> tuple[bool, bool, bool, int]:
    """Of one handler's addresses, the path shows one that is used, that creates, and is short.

    A handler that shows a form and also saves it is shown as it saves.
    """
    posts = origin.method == "POST"
    accesses = codebase.shared(Entities).accesses_by.get(origin.symbol.id, ())
    exits = codebase.exits_from.get(origin.symbol.id, ())
    saves = posts and (any(each.kind == "write" for each in accesses) or any(map(is_write, exits)))
    return saves, bool(origin.clients), posts, -len(origin.name)


def origin_of(symbol: Symbol, entry: Entry, place: int | None = None) -> Origin:
    """A function at which an entry point starts."""
    if entry.kind == "routes":
        method, _, path = entry.name.rpartition(" ")
        return Origin(symbol, "route", path, method)
    is_called = entry.is_gateway and not entry.handlers and symbol.kind != "module"
    kind = "gateway" if is_called else _KINDS.get(entry.kind, entry.kind)
    return Origin(symbol, cast("Kind", kind), entry.name.strip(), place=place)


def _entered(codebase: Codebase, entries: Sequence[Entry], ranking: Ranking) -> Iterator[Origin]:
    started = {entry.symbol.id for entry in entries}
    # A variant of another entry point tells the same story, with more steps.
    distinct = (entry for entry in entries if entry.symbol.overrides not in started)
    for place, entry in enumerate(distinct):
        is_api = entry.kind == "api"
        # Commands that are written inline in one function have none of their own to follow.
        shared = Counter(each.symbol.id for each in entry.handlers if each.kind == "commands")
        for later, each in enumerate((entry, *entry.handlers)[: _MOST_NAMES if is_api else None]):
            symbols = [each.symbol]
            if each.symbol.kind in TYPES:
                members = (m for m in codebase.members_of.get(each.symbol.id, ()) if m.public)
                symbols = _ways_in(codebase, ranking, members)
            for symbol in symbols if each.kind != "routes" and shared[each.symbol.id] <= 1 else ():
                yield origin_of(symbol, each, place + later * is_api)


def _callbacks(codebase: Codebase, ranking: Ranking) -> list[Symbol]:
    """The most central functions that only outside code calls: it has them, or their object."""
    files = (path for path in islice(ranking.files, _CALLBACK_FILES) if not is_view_file(path))
    found = []
    for symbol in (each for path in files for each in codebase.symbols_in[path]):
        calls = codebase.calls_to.get(symbol.id, ())
        is_held_outside = all(call.rule == "handed" for call in calls) and (calls or symbol.owner)
        is_work = is_held_outside and not (is_slight(symbol) or sets_up(symbol))
        if is_work and symbol.id not in codebase.shared(_handlers):
            found.append(symbol)
    workers = _workers(codebase, found)
    return nlargest(_MOST_CALLBACKS, workers, key=lambda each: ranking.symbols.get(each.id, 0))


def _ways_in(codebase: Codebase, ranking: Ranking, symbols: Iterable[Symbol]) -> list[Symbol]:
    """The most central of some functions, and the most central of those named for an action."""
    entered = [s for s in _workers(codebase, symbols) if s.public or codebase.users_of.get(s.id)]
    actions = [s for s in entered if has_word(short_name(s), "steps.actions")]
    return [
        symbol
        for group in (actions, [s for s in entered if not is_slight(s)])
        for symbol in nlargest(_MOST_FUNCTIONS, group, key=lambda s: ranking.symbols.get(s.id, 0))
    ]


def _workers(codebase: Codebase, symbols: Iterable[Symbol]) -> Iterator[Symbol]:
    """The functions at which a story can start."""
    functions = (s for s in symbols if s.kind in ("function", "method") and not s.test)
    return (s for s in functions if own_name(s) and not is_aside(s) and not _is_router(codebase, s))
