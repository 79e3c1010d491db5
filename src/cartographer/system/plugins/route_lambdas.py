"""Names the lambda that handles a route, so that it is a symbol of its own."""

from cartographer.records.endpoints import shown
from cartographer.records.expressions import Defined, Text
from cartographer.records.facts import Facts, Function, Site
from cartographer.system.addresses import route_path


def name_handler(facts: Facts, site: Site, verb: str, prefix: str = "") -> None:
    """The name is the route as far as this file spells it, such as `GET /{id}`."""
    handler = site.arguments[-1] if site.arguments else None
    function = facts.scopes[handler.scope] if type(handler) is Defined else None
    if type(function) is Function and not function.name:
        function.name = f"{verb} {shown(route_path([prefix, written_path(site)]))}"
        function.line = site.line


def written_path(site: Site) -> str:
    first = site.arguments[0] if site.arguments else None
    return first.text if type(first) is Text else ""
