"""Passes the arguments of a Ruby job that is enqueued on to its `perform`."""

from msgspec.structs import replace

from cartographer.records.expressions import Attribute, Typed
from cartographer.records.facts import Facts
from cartographer.records.keys import method_key

_ENQUEUE = frozenset(map(method_key, ("perform_later", "perform_now", "perform_async")))


def amend(path: str, facts: Facts) -> None:
    facts.sites += [
        replace(site, callee=Attribute(Typed(site.callee.of), "perform"), returned=False)
        for site in facts.sites
        if type(site.callee) is Attribute and site.callee.name in _ENQUEUE
    ]
