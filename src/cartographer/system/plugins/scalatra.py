"""Names the block that handles a route in Scalatra, so that it is a symbol of its own."""

from cartographer.records.expressions import Name
from cartographer.records.facts import Facts
from cartographer.system.plugins.route_lambdas import name_handler, route_name, written_path

_VERBS = frozenset({"get", "post", "put", "patch", "delete"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        verb = site.callee.name if type(site.callee) is Name else ""
        if verb in _VERBS and (address := written_path(site)).startswith("/"):
            name_handler(facts, site, route_name(verb.upper(), [address]))
