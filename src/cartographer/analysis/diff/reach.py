"""The routes that changed, and the routes, jobs, commands and journeys that reach changed code."""

from collections.abc import Iterable, Iterator, Sequence

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.dependents import LikelyDependents, way_from
from cartographer.analysis.diff.sides import Side
from cartographer.analysis.diff.symbols import shape
from cartographer.analysis.routes import Routes
from cartographer.records.diff import Hop, Reaching, RouteChange
from cartographer.records.graph import MODULE, Symbol
from cartographer.records.map import DataPath, HttpRoute

_ORDER = ("removed", "changed", "added", "affected")

_ByAddress = dict[tuple[str, str], list[HttpRoute]]


class Reach:
    def __init__(self, head: Side, changed: Sequence[Symbol]) -> None:
        self._head, self._codebase = head, head.codebase
        self._tables = _route_tables(head.codebase)
        self._changed = [symbol for symbol in changed if symbol.id not in self._tables]
        self._dependents = head.codebase.shared(LikelyDependents).of(s.id for s in self._changed)

    def routes(self, base: Codebase) -> list[RouteChange]:
        """A route has `changed` if it has another handler, and is `affected` by an edit to it."""
        after = _by_address(self._codebase)
        before = _with_parameters_renamed(_by_address(base), after)
        found = [
            RouteChange(*address, "removed", routes[0].file, routes[0].line)
            for address, routes in before.items()
            if address not in after
        ]
        for address, routes in after.items():
            ways = [(way, route) for route in routes if (way := self._way_from_handler(route))]
            way, route = min(ways, key=lambda pair: len(pair[0]), default=((), routes[0]))
            place = route.file, route.line
            if address not in before:
                found.append(RouteChange(*address, "added", *place, way))
            elif _handlers(routes) != _handlers(before[address]):
                found.append(RouteChange(*address, "changed", *place, way))
            elif way:
                found.append(RouteChange(*address, "affected", *place, way))
        return sorted(found, key=lambda route: (_ORDER.index(route.change), len(route.way)))

    def jobs_and_commands(self) -> list[Reaching]:
        found: dict[tuple[str, str], Reaching] = {}
        for start in self._codebase.graph.starts:
            is_program = start.kind == "program" and start.origin == "manifest"
            is_wanted = is_program or start.kind in ("worker", "commands")
            way = self._way(start.symbol) if is_wanted and start.name else ()
            if way and self._codebase.is_source(self._codebase.symbols[start.symbol]):
                each = Reaching("job" if start.kind == "worker" else "command", start.name, way)
                found.setdefault((each.kind, each.name), each)
        return sorted(found.values(), key=lambda each: (len(each.way), each.name))

    def journeys(self) -> Iterator[Reaching]:
        """The map's paths that have a changed symbol among their steps."""
        data = self._head.map()
        changed = {(symbol.file, symbol.name, symbol.line) for symbol in self._changed}
        for path in (*data.paths, *data.other_paths) if data else ():
            for number, step in enumerate(path.steps):
                if (step.file, step.symbol, step.line) in changed:
                    yield Reaching("journey", path.title, _steps_to(path, number))
                    break

    def _way_from_handler(self, route: HttpRoute) -> tuple[Hop, ...]:
        """The code that declares a route stands in for an unknown handler, but is not run by it."""
        handler = self._codebase.symbols[self._codebase.shared(Routes).handler(route)]
        declares_it = handler.kind in ("function", "method") and route.line > handler.line
        return () if declares_it or handler.id in self._tables else self._way(handler.id)

    def _way(self, start: str) -> tuple[Hop, ...]:
        keys = way_from(start, self._dependents) if start in self._dependents else ()
        return hops(self._codebase.symbols[key] for key in keys)


def hops(symbols: Iterable[Symbol]) -> tuple[Hop, ...]:
    return tuple(Hop(symbol.file, symbol.name, symbol.line) for symbol in symbols)


def _by_address(codebase: Codebase) -> _ByAddress:
    return dict(grouped(codebase.shared(Routes).served, lambda route: (route.method, route.path)))


def _with_parameters_renamed(before: _ByAddress, after: _ByAddress) -> _ByAddress:
    """No client sees a parameter's name, so a route that changes only that is the same route."""
    new = {(method, shape(path)): path for method, path in after if (method, path) not in before}
    renamed = {}
    for (method, path), routes in before.items():
        is_kept = (method, path) in after
        renamed[method, path if is_kept else new.pop((method, shape(path)), path)] = routes
    return renamed


def _route_tables(codebase: Codebase) -> set[str]:
    """Top-level code that declares several routes. An edit there concerns only some of them."""
    routes = codebase.shared(Routes)
    tops = grouped((route for route in routes.served if route.symbol == MODULE), routes.handler)
    return {top for top, own in tops.items() if len({route.path for route in own}) > 1}


def _handlers(routes: Iterable[HttpRoute]) -> set[str]:
    return {shape(route.symbol) for route in routes}


def _steps_to(path: DataPath, number: int | None) -> tuple[Hop, ...]:
    way = []
    while number is not None:
        step = path.steps[number]
        way.append(Hop(step.file, step.symbol, step.line))
        number = step.caller
    return tuple(reversed(way))
