"""`routes`, and the routes that a typed address stands for."""

import re
from collections.abc import Iterable

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.routes import Routes
from cartographer.records.answers import RouteListing, RoutesData, Use
from cartographer.records.endpoints import Link
from cartographer.records.map import HttpRoute
from cartographer.wording import Wording

_ADDRESS = re.compile(r"(?:([A-Za-z]+) +)?(?:https?://[^/]+)?(/[^?#\s]*)(?:[?#].*)?")
_PARAMETER = re.compile(r"\{[^{}]*\}|<[^<>]*>|\[[^\[\]]*\]|^:\w+")


def list_routes(codebase: Codebase, words: Wording, matching: str = "") -> RoutesData:
    """`matching` is an address, or words that a route's method, path, handler or file must hold."""
    routes = codebase.shared(Routes)
    wanted = matching.lower().split()
    chosen = [route for route in routes.served if all(_has(route, word) for word in wanted)]
    listings = []
    for route in chosen or routes_at(codebase, matching):
        uses = _uses(codebase, routes.links_to(route))
        tests = tuple(use for use, is_test in uses.items() if is_test)
        clients = tuple(use for use, is_test in uses.items() if not is_test)
        where = (route.file, route.symbol, route.line)
        listings.append(RouteListing(route.method, route.path, *where, clients, tests))
    requests = None if matching else routes.requests()
    return RoutesData(tuple(listings), len(routes.served), requests, words.language)


def routes_at(codebase: Codebase, address: str) -> list[HttpRoute]:
    """The most specific routes for `/users/7`, `GET /users/:id` or a whole URL."""
    typed = _ADDRESS.fullmatch(address.strip())
    if typed is None:
        return []
    method, segments = (typed[1] or "").upper(), _segments(typed[2])
    fitting = {
        route: [own == given for own, given in zip(own_segments, segments, strict=True)]
        for route in codebase.shared(Routes).served
        if len(own_segments := _segments(route.path)) == len(segments)
        and (not method or route.method in ("", method))
        and all(own in ("*", given) for own, given in zip(own_segments, segments, strict=True))
    }
    best = max(fitting.values(), default=None)
    return [route for route, closeness in fitting.items() if closeness == best]


def _has(route: HttpRoute, word: str) -> bool:
    if word.upper() in ("GET", "POST", "PUT", "PATCH", "DELETE", "RPC"):
        return route.method in ("", word.upper())
    texts = [route.path] if word.startswith("/") else [route.path, route.symbol, route.file]
    return any(word in text.lower() for text in texts)


def _segments(path: str) -> list[str]:
    return [_PARAMETER.sub("*", segment) for segment in path.lower().split("/") if segment]


def _uses(codebase: Codebase, links: Iterable[Link]) -> dict[Use, bool]:
    """Each user's first request, and whether it is a test."""
    first: dict[str, int] = {}
    for link in links:
        first[link.caller] = min(link.line, first.get(link.caller, link.line))
    users = ((codebase.symbols[caller], line) for caller, line in sorted(first.items()))
    return {
        Use(user.file, user.name, line): user.test or codebase.files[user.file].role == "test"
        for user, line in users
    }
