"""What `explain` says of an entity: its writers, its readers and the routes that reach them."""

from collections.abc import Iterable

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.routes import Routes
from cartographer.records.answers import EntityUses, Use
from cartographer.records.entities import Access
from cartographer.records.graph import MODULE
from cartographer.records.map import HttpRoute

# Beyond this many calls, nearly every route reaches every table.
_FARTHEST_ROUTE = 5


def entities_called(codebase: Codebase, name: str) -> list[int]:
    """Those with exactly this name, or else with this name or table in any case."""
    entities = list(enumerate(codebase.graph.entities))
    exact = [index for index, each in entities if each.name == name]
    return exact or [
        index for index, each in entities if name.lower() in (each.name.lower(), each.table.lower())
    ]


def uses_of_entity(codebase: Codebase, index: int) -> EntityUses:
    entities = codebase.shared(Entities)
    accesses = entities.accesses_to.get(index, ())
    writes = [each for each in accesses if each.kind == "write"]
    reads = [each for each in accesses if each.kind == "read"]
    writing = _routes_reaching(codebase, writes)
    reading = [each for each in _routes_reaching(codebase, reads) if each not in writing]
    return EntityUses(
        entities.described(index),
        _users(codebase, writes),
        _users(codebase, reads),
        tuple(writing),
        tuple(reading),
    )


def _users(codebase: Codebase, accesses: Iterable[Access]) -> tuple[Use, ...]:
    """Each function once. The most called come first, and scripts last."""

    def order(access: Access) -> tuple[bool, int]:
        is_script = bool(access.symbol) and codebase.files[access.file].role == "script"
        return is_script, -len(codebase.calls_to.get(access.symbol, ()))

    first: dict[str, Access] = {}
    for access in accesses:
        first.setdefault(access.symbol or access.file, access)
    ordered = sorted(first.values(), key=order)
    return tuple(
        Use(a.file, codebase.symbols[a.symbol].name if a.symbol else MODULE, a.line)
        for a in ordered
    )


def _routes_reaching(codebase: Codebase, accesses: Iterable[Access]) -> list[HttpRoute]:
    """The nearest first."""
    distances = {access.symbol: 0 for access in accesses}
    frontier = list(distances)
    for distance in range(1, _FARTHEST_ROUTE + 1):
        calls = (call for callee in frontier for call in codebase.calls_to.get(callee, ()))
        frontier = list(dict.fromkeys(c.caller for c in calls if c.caller not in distances))
        distances |= dict.fromkeys(frontier, distance)
    routes = codebase.shared(Routes)
    reaching = [route for route in routes.served if routes.handler(route) in distances]
    return sorted(reaching, key=lambda route: distances[routes.handler(route)])
