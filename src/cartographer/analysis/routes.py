"""The graph's routes and requests, as the map and the `routes` query show them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.records.endpoints import RPC, UNKNOWN, Endpoint, Link, is_foreign, shown
from cartographer.records.graph import Symbol
from cartographer.records.map import HttpRoute, Request, Requests
from cartographer.records.spelling import folded


class Routes:
    """The routes with their handlers and requests. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase, self._graph = codebase, codebase.graph

    @cached_property
    def served(self) -> Mapping[HttpRoute, Sequence[int]]:
        """Each route in the order of its path, with its indexes among the endpoints."""
        found = defaultdict(list)
        for index, endpoint in enumerate(self._graph.endpoints):
            if (endpoint.via, endpoint.side) == ("http", "serves"):
                symbol = self._codebase.symbols[endpoint.symbol]
                if is_within(symbol.file, self._codebase.focus):
                    found[_route(endpoint, symbol)].append(index)
        return dict(sorted(found.items(), key=lambda pair: (pair[0].path, pair[0])))

    def handler(self, route: HttpRoute) -> str:
        return self._graph.endpoints[self.served[route][0]].symbol

    def links_to(self, route: HttpRoute) -> Iterator[Link]:
        """The requests for a route. A procedure's stubs count for the route at its own address."""
        endpoints, indexes = self._graph.endpoints, self.served[route]
        for link in self._links_by_callee.get(self.handler(route), ()):
            key = folded(endpoints[link.target].key)
            is_stub = link.via == "rpc" and folded(route.path).endswith(key)
            if link.target in indexes or (is_stub and route.method in (RPC, "POST")):
                yield link

    def requests(self) -> Requests | None:
        """How many places make a request that was matched. A project with no routes has none."""
        linked = {link.source for link in self._graph.links}
        places: dict[tuple[str, int], list[tuple[bool, Endpoint]]] = defaultdict(list)
        for index, each in enumerate(self._graph.endpoints):
            if each.tentative and index not in linked:
                continue
            if each.side == "uses" and each.via in ("http", "rpc") and self._is_own(each):
                places[each.file, each.line].append((index in linked, each))
        if not places or not self.served:
            return None
        left = [found[0][1] for found in places.values() if not any(hit for hit, _ in found)]
        unmatched = [
            Request(RPC if each.via == "rpc" else each.method, _address(each), each.file, each.line)
            for each in left
            if not is_foreign(each.key)
        ]
        return Requests(
            len(places) - len(left), len(left) - len(unmatched), tuple(sorted(unmatched))
        )

    @cached_property
    def _links_by_callee(self) -> Mapping[str, Sequence[Link]]:
        links = defaultdict(list)
        for link in self._graph.links:
            links[link.callee].append(link)
        return links

    def _is_own(self, request: Endpoint) -> bool:
        codebase = self._codebase
        is_source = codebase.files[request.file].role in ("source", "generated")
        is_test = codebase.symbols[request.symbol].test  # As in Rust, among the source.
        return is_source and not is_test and is_within(request.file, codebase.focus)


def _route(endpoint: Endpoint, handler: Symbol) -> HttpRoute:
    """A route that is declared inside its handler's symbol keeps its own line."""
    is_inline = handler.file == endpoint.file and handler.line < endpoint.line <= handler.end_line
    line = endpoint.line if is_inline else handler.line
    return HttpRoute(endpoint.method, shown(endpoint.key), handler.file, handler.name, line)


def _address(request: Endpoint) -> str:
    return request.key or request.name or UNKNOWN
