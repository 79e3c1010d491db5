"""Names the closure that handles a route in Vapor, so that it is a symbol of its own."""

from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import Attribute, Defined, Expression, Name, Text, plain_name
from cartographer.records.facts import BLOCK, Facts, Function
from cartographer.system.plugins.route_lambdas import route_name

_VERBS = frozenset({"get", "post", "put", "patch", "delete"})


def amend(path: str, facts: Facts) -> None:
    if not any(each.module == "Vapor" for each in facts.imports):
        return
    for site in facts.sites:
        keywords, verb = site.keywords or {}, plain_name(site.callee)
        handler = keywords.get(BLOCK) or keywords.get("use")
        function = facts.scopes[handler.scope] if type(handler) is Defined else None
        if verb not in _VERBS or handler is None:
            continue
        site.arguments = [None if _is_computed(each) else each for each in site.arguments]
        if type(function) is Function and not function.name:
            segments = [each.text if type(each) is Text else UNKNOWN for each in site.arguments]
            function.name = route_name(verb.upper(), segments)


def _is_computed(segment: Expression | None) -> bool:
    """`Page.home.path` switches over an enum, and would be read as the path of every case."""
    return type(segment) is Attribute and type(segment.of) is not Name
