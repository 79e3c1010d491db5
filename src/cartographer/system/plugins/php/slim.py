"""Turns the strings and classes that Slim takes as handlers into methods."""

from cartographer.records.expressions import Text, plain_name
from cartographer.records.facts import Facts
from cartographer.system.plugins.php.callables import method_named_by

_ROUTES = frozenset({"get", "post", "put", "patch", "delete", "options", "any", "map"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        if len(site.arguments) >= 2 and plain_name(site.callee) in _ROUTES:
            *_, pattern, handler = site.arguments
            if type(pattern) is Text and pattern.text[:1] in "/[":
                site.arguments[-1] = method_named_by(facts, handler, site.line)
