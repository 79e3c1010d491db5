"""A service container answers with an instance of the class that it is given."""

from cartographer.records.expressions import ClassOf, Defined, Typed, plain_name
from cartographer.records.facts import Facts
from cartographer.system.plugins.php.callables import names_class

_LOCATORS = frozenset({"app", "resolve", "make", "makeWith", "get"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        if site.arguments and plain_name(site.callee) in _LOCATORS:
            wanted = site.arguments[0]
            if type(wanted) is ClassOf:
                site.also_returns = wanted.of
            elif type(wanted) is Defined or names_class(wanted):
                site.also_returns = Typed(wanted)
