"""Applies routing that is configured in a file to the routes and handlers in the code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import dirname

from msgspec.structs import replace

from cartographer.records.endpoints import Endpoint
from cartographer.records.files import folders_above
from cartographer.records.graph import Symbol
from cartographer.records.routing import FolderPrefix, Routing
from cartographer.system.addresses import route_path
from cartographer.system.findings import Findings, nearest


def add_declared_routes(findings: Findings, routing: Routing, symbols: Sequence[Symbol]) -> None:
    if not routing.routes and not routing.prefixes:
        return
    prefixes: dict[str, list[FolderPrefix]] = defaultdict(list)
    for prefix in routing.prefixes:
        prefixes[prefix.place].append(prefix)
    for route in findings.take_routes(routing.framework):
        places = (route.file, *folders_above(route.file))
        for prefix in next(filter(None, map(prefixes.get, places)), [FolderPrefix("", "", "")]):
            key = route_path([prefix.path]).rstrip("/") + route.key
            findings.add_route(replace(route, key=key, name=prefix.name + route.name))
    for route in _with_handlers(routing, symbols):
        findings.add_route(route)


def _with_handlers(routing: Routing, symbols: Sequence[Symbol]) -> Iterator[Endpoint]:
    """A route whose controller belongs to a library is left out."""
    named: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        named[symbol.name].append(symbol)
    for route in routing.routes:
        namesakes = named[route.handler]
        placed = [each for each in namesakes if dirname(each.file).endswith(route.folder)]
        candidates = placed or namesakes
        if (index := nearest(route.file, [each.file for each in candidates])) is not None:
            handler = candidates[index]
            key = route_path([route.path], trailing_slash=True)
            where = (handler.id, handler.file, handler.line)
            for method in route.methods:
                yield Endpoint("http", "serves", key, *where, method, route.name, routing.framework)
