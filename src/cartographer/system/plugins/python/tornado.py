"""Reads each `(pattern, Handler)` as the `URLSpec` that Tornado makes of it.

Lists of these are appended to and rewritten on their way to an application, so they are taken
where they are written. A pair counts only if its class turns out to be a request handler.
"""

from cartographer.records.expressions import (
    Attribute,
    Collection,
    Either,
    Expression,
    Join,
    Name,
    Text,
    Tuple,
)
from cartographer.records.facts import Facts, Function, Site

_URL_SPEC = Attribute(None, "URLSpec")


def amend(path: str, facts: Facts) -> None:
    pending: list[Expression | None] = []
    for scope in facts.scopes:
        returned = [scope.returns] if type(scope) is Function else []
        pending += [
            value for each in (*scope.variables.values(), *returned) for value in each.values
        ]
    for site in facts.sites:
        pending += (*site.arguments, *(site.keywords or {}).values())
    pairs: dict[Tuple, None] = {}
    while pending:
        match value := pending.pop():
            case Tuple([Text() | Join(), Name() | Attribute(), *_]):
                pairs[value] = None
            case Collection(_, parts) | Tuple(parts) | Either(parts) | Join(parts):
                pending += parts
    facts.sites += [Site(_URL_SPEC, list(pair.items[:2]), 1, 0, kind="operator") for pair in pairs]
