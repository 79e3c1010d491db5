"""Joins each endpoint that uses a key to those that serve it, whatever their languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache, partial
from posixpath import basename, commonpath
from typing import NamedTuple

from cartographer.frameworks.patterns import PatternTable
from cartographer.records.endpoints import (
    ORIGIN,
    UNKNOWN,
    Endpoint,
    Link,
    has_identity,
    is_foreign,
    label_of,
    shown,
)
from cartographer.records.files import folders_above
from cartographer.records.graph import Graph, file_of
from cartographer.records.spelling import folded, letters
from cartographer.system.route_table import Hit, RouteTable, fixed_words, segments_of, tied_for_best

# When more handlers than this fit equally, most of the links would be false.
_MOST_TIED = 3
# A guessed event that more places send than this, such as a toast, says nothing of any of them.
_MOST_SENDERS = 60
# One package may hold both a server and its client, in folders of such names.
_SIDE = re.compile(r"^(?:src/)?(server|backend|client|frontend)/")

_Base = tuple[str, ...]  # The segments that a route has in front of an address.


class _Reading(NamedTuple):
    """One way to read an address."""

    segments: list[str]
    has_unknown_base: bool
    service: str = ""  # The name of the service that must have the route.


def without_lone_guesses(endpoints: Sequence[Endpoint]) -> tuple[Endpoint, ...]:
    """Each endpoint once. A tentative sender or receiver is kept only if its other end exists."""
    guesses = {each for each in endpoints if each.tentative and each.via != "http"}
    sides = Counter(key for key, _ in {(each.key, each.side) for each in guesses})
    senders = Counter(each.key for each in guesses if each.side == "uses")
    kept = {key for key, count in sides.items() if count > 1 and senders[key] <= _MOST_SENDERS}
    return tuple(e for e in dict.fromkeys(endpoints) if e not in guesses or e.key in kept)


def link_endpoints(graph: Graph) -> tuple[Link, ...]:
    endpoints, matcher = graph.endpoints, _Matcher(graph)
    links: dict[tuple[int, str, str], Link] = {}
    for source, use in enumerate(endpoints):
        for target in matcher.served_for(use) if use.side == "uses" else ():
            served = endpoints[target]
            link = Link(
                use.symbol, served.symbol, use.line, use.via, _label(served), source, target
            )
            # A name stands for one address, even if its handler has several.
            links.setdefault((source, served.symbol, use.name or served.key), link)
    return tuple(links.values())


class _Matcher:
    def __init__(self, graph: Graph) -> None:
        self._endpoints = graph.endpoints
        self._package_of = cache(partial(_package_of, {each.folder for each in graph.packages}))
        self._languages = {file.path: file.language for file in graph.files}
        self._routes = RouteTable()
        self._named: dict[str, list[int]] = defaultdict(list)
        keyed = []
        for index, endpoint in enumerate(graph.endpoints):
            if endpoint.side == "uses":
                continue
            if endpoint.via == "http" or _is_address(endpoint):
                self._routes.add(index, endpoint.key)
                self._named[endpoint.name].append(index)
            else:
                keyed.append((_topic(endpoint).replace(UNKNOWN, "*"), index))
        self._keyed = PatternTable(keyed)
        served = (n for routes in self._named.values() for n in routes)
        self._sockets = [n for n in served if self._endpoints[n].via == "socket"]
        requests = [each for each in graph.endpoints if _is_request(each)]
        self._fits = {each: self._fitting(each) for each in requests}
        # The requests of one file share their base and their server, so they vote on both.
        self._bases: dict[str, Counter[_Base | None]] = defaultdict(Counter)
        self._servers: dict[str, Counter[str]] = defaultdict(Counter)
        for request, hits in self._fits.items():
            files = {self._endpoints[hit.route].file for hit in hits}
            self._servers[request.file].update({*map(self._package_of, files)})
            if not request.exact and (hits or request.key.startswith(UNKNOWN + "/")):
                self._bases[request.file].update({*map(self._base, hits)} or [None])

    def served_for(self, use: Endpoint) -> Sequence[int]:
        if use.name:
            named = self._with_method(use, self._named.get(use.name, []))
            # Where a page and the API share a name, the page is meant.
            named = [n for n in named if not self._endpoints[n].key.startswith("/api/")] or named
            return [n for n in self._nearest(use, named) if self._endpoints[n].symbol != use.symbol]
        if use in self._fits:
            return self._requested(use) or self._only_socket(use)
        found = self._keyed.matching(_topic(use))
        found = tuple(index for index in found if self._endpoints[index].symbol != use.symbol)
        # Where one procedure is served by two protocols, a stub reaches that of its own.
        kindred = [index for index in found if self._endpoints[index].framework == use.framework]
        return kindred if use.via == "rpc" and kindred else found

    def _requested(self, use: Endpoint) -> Sequence[int]:
        votes, has_base = self._bases[use.file], use.key.startswith(UNKNOWN)

        def rank(hit: Hit) -> tuple[bool, tuple[int, ...], int, int]:
            return has_base or not hit.missing, hit.closeness, votes[self._base(hit)], -hit.missing

        hits = self._fits[use]
        if has_base:
            # If most of a server's requests fit none of its own routes, the host is another's.
            hits = [
                hit
                for hit in hits
                if votes[self._base(hit)] >= votes[None] or not self._is_own(use, hit)
            ]
        routes = [hit.route for hit in tied_for_best(hits, rank)]
        return self._nearest(use, self._with_method(use, routes))

    def _only_socket(self, use: Endpoint) -> Sequence[int]:
        """A socket's address is usually computed, but most applications have only one."""
        is_open = use.via == "socket" and UNKNOWN in use.key and not is_foreign(use.key)
        if not is_open or len({self._endpoints[index].symbol for index in self._sockets}) != 1:
            return ()
        server = self._endpoints[self._sockets[0]]
        return () if self._in_one_program(use.file, server.file) else self._sockets[:1]

    def _base(self, hit: Hit) -> _Base:
        return tuple(segments_of(self._endpoints[hit.route].key)[: hit.missing])

    def _fitting(self, use: Endpoint) -> list[Hit]:
        for segments, has_base, service in () if is_foreign(use.key) else _readings(use):
            hits = [
                hit
                for hit in self._routes.find(segments)
                if self._may_be(use, hit, has_base) and self._is_in(service, use, hit)
            ]
            fitting = set(self._with_method(use, [hit.route for hit in hits], strict=True))
            hits = [hit for hit in hits if hit.route in fitting]
            if not use.exact:
                hits = [hit for hit in hits if not self._endpoints[hit.route].page] or hits
            if hits:
                return hits
        return self._below_resource(use) if use.key.startswith(f"{UNKNOWN}/") else []

    def _below_resource(self, use: Endpoint) -> list[Hit]:
        """An unknown start may be a record's own address. Then only one handler may fit."""
        hits = self._routes.find_below_resource(segments_of(use.key[1:].lower()))
        fitting = set(self._with_method(use, [hit.route for hit in hits], strict=True))
        hits = [hit for hit in hits if hit.route in fitting and not self._is_own(use, hit)]
        handlers = {self._endpoints[hit.route].symbol for hit in hits}
        return hits if use.method and not use.tentative and len(handlers) == 1 else []

    def _may_be(self, use: Endpoint, hit: Hit, has_unknown_base: bool) -> bool:
        route = self._endpoints[hit.route]
        is_bare_address = use.tentative and not use.method
        if hit.missing and (use.exact or is_bare_address):
            return False
        if use.tentative and use.exact:
            return not route.page and fixed_words(hit) > has_unknown_base
        if use.exact and has_unknown_base:
            # A template's link may well start with another site's address. A form's rarely does.
            return fixed_words(hit) > (use.method == "GET")
        if not hit.missing and not has_unknown_base:
            # Parameters alone fit any address, such as that of a stored file.
            is_plausible = len(hit.closeness) == 1 or use.key.startswith(f"/{UNKNOWN}")
            return fixed_words(hit) > 0 or (use.exact and is_plausible) or not hit.closeness
        # A server that requests an unknown host is more likely to mean another's than its own.
        return fixed_words(hit) > (1 if self._is_own(use, hit) else 0)

    def _is_own(self, use: Endpoint, hit: Hit) -> bool:
        route = self._endpoints[hit.route]
        homes = (route.file, file_of(route.symbol))
        return any(self._in_one_program(use.file, home) for home in homes)

    def _is_in(self, service: str, use: Endpoint, hit: Hit) -> bool:
        """Whether a route is in another program, whose folder bears the name of a service."""
        if not service:
            return True
        file = self._endpoints[hit.route].file
        words = re.split(r"[^a-z0-9]+", basename(self._package_of(file)).lower())
        is_named = any(word.removesuffix("s") == service.removesuffix("s") for word in words)
        return is_named and not hit.missing and self._package_of(file) != self._package_of(use.file)

    def _in_one_program(self, one: str, other: str) -> bool:
        same_language = self._languages.get(one) == self._languages.get(other)
        same_side = _SIDE.findall(one)[:1] == _SIDE.findall(other)[:1]
        return same_language and same_side and self._package_of(one) == self._package_of(other)

    def _with_method(self, use: Endpoint, routes: list[int], *, strict: bool = False) -> list[int]:
        """The routes that take a request's method. One that names it beats one that takes any."""
        methods = {index: self._endpoints[index].method for index in routes}
        if not use.method:
            is_ambiguous = len({self._endpoints[index].symbol for index in routes}) > 1
            return [] if is_ambiguous and len(set(methods.values())) > 1 and not strict else routes
        named = [index for index in routes if methods[index] == use.method]
        general = [index for index in routes if not methods[index]]
        return named + general if strict else named or general

    def _nearest(self, use: Endpoint, routes: list[int]) -> list[int]:
        """Of equal routes, those of the named host, the file's usual server, or the nearest."""
        if len(routes) < 2:
            return routes
        origin = ORIGIN.match(use.key)
        host = letters(origin[1].partition(":")[0].partition(".")[0]) if origin else ""

        def closeness(index: int) -> tuple[bool, bool, int, int]:
            file = self._endpoints[index].file
            is_same_kind = self._endpoints[index].via == use.via
            return (
                is_same_kind,
                bool(host) and host in letters(file),
                self._servers[use.file][self._package_of(file)],
                len(commonpath([use.file, file])),
            )

        tied = tied_for_best(routes, closeness)
        return tied if len({self._endpoints[index].symbol for index in tied}) <= _MOST_TIED else []


def _readings(use: Endpoint) -> Iterator[_Reading]:
    origin = ORIGIN.match(use.key)
    path = use.key[origin.end() if origin else 0 :].lower()
    has_base = path.startswith(UNKNOWN) or bool(origin and UNKNOWN in origin[1])
    segments = segments_of(path.lstrip(f"{UNKNOWN}/") if path.startswith(UNKNOWN) else path)
    if not segments and (has_base or not path):
        return
    yield _Reading(segments, has_base)
    # An unknown ending may be a query string, with or without a slash before it.
    if segments and segments[-1].endswith(UNKNOWN) and segments[-1] != UNKNOWN:
        yield _Reading([*segments[:-1], segments[-1].rstrip(UNKNOWN)], has_base)
    # After a base, unknown segments may be the route's own parameters.
    if path.startswith(f"{UNKNOWN}/{UNKNOWN}/"):
        yield _Reading(segments_of(path[1:]), True)
    # A base may have been given a slash of its own.
    if len(segments) > 1 and segments[0] == UNKNOWN and not use.exact:
        yield _Reading(segments[1:], True)
    # A proxy in front of the server often removes this prefix.
    if len(segments) > 1 and segments[0] == "api" and not use.exact:
        yield _Reading(segments[1:], True)
    # A gateway removes the name of the service too, as in `/api/customers/owners`.
    named = segments[1:] if segments[:1] == ["api"] else segments
    if len(named) > 1 and named[0] != "api":
        yield _Reading(named[1:], True, named[0])


def _package_of(packages: Set[str], file: str) -> str:
    return next((folder for folder in folders_above(file) if folder in packages), "")


def _is_request(endpoint: Endpoint) -> bool:
    is_address = endpoint.via == "http" or _is_address(endpoint)
    return endpoint.side == "uses" and is_address and not endpoint.name


def _is_address(endpoint: Endpoint) -> bool:
    is_path = endpoint.key == UNKNOWN or ("/" in endpoint.key and not has_identity(endpoint.key))
    return endpoint.via == "socket" and is_path


def _topic(endpoint: Endpoint) -> str:
    # Generated code spells one procedure as `GetCart`, `getCart` or `get_cart`.
    key = folded(endpoint.key) if endpoint.via == "rpc" else endpoint.key
    # Only the sender of a guessed pair tells an event from a job.
    return f"{'' if endpoint.tentative else endpoint.via} {key}"


def _label(served: Endpoint) -> str:
    if served.via == "http":
        return f"{served.method} {shown(served.key)}".strip()
    return label_of(served.key)
