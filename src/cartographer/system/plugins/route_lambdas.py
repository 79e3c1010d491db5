"""Names the lambda that handles a route, so that it is a symbol of its own."""

from collections.abc import Sequence

from cartographer.records.endpoints import UNKNOWN, shown
from cartographer.records.expressions import Defined, Text
from cartographer.records.facts import Facts, Function, Site
from cartographer.system.addresses import route_path


def name_handler(facts: Facts, site: Site, name: str) -> None:
    handler = site.arguments[-1] if site.arguments else None
    function = facts.scopes[handler.scope] if type(handler) is Defined else None
    if type(function) is Function and not function.name:
        function.name, function.line = name, site.line


def route_name(verb: str, paths: Sequence[str]) -> str:
    """The route as far as one file spells it, such as `GET /{id}`."""
    return f"{verb} {shown(route_path(paths))}"


def written_path(site: Site) -> str:
    """The argument that stands before a call's handler."""
    if len(site.arguments) < 2:
        return ""
    return site.arguments[0].text if type(site.arguments[0]) is Text else UNKNOWN
