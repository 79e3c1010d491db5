"""Names the anonymous handler of a socket's event, so that it is a symbol of its own."""

from cartographer.records.expressions import Attribute, Defined, Text, plain_name
from cartographer.records.facts import Facts, Function

_LIFECYCLE = frozenset({"connect", "connection", "connect_error", "disconnect", "error", "close"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        callee = site.callee
        if type(callee) is not Attribute or callee.name != "on" or len(site.arguments) != 2:
            continue
        event, handler = site.arguments
        function = facts.scopes[handler.scope] if type(handler) is Defined else None
        if type(function) is not Function or plain_name(callee.of) != "socket":
            continue
        if type(event) is Text and event.text.isprintable() and event.text not in _LIFECYCLE:
            function.name = function.name or f"on {event.text}"
