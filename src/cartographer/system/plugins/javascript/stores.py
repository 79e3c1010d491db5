"""The stores of Zustand and Pinia, as calls of the prelude's functions that describe them."""

from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Name,
    Result,
    Typed,
    plain_name,
)
from cartographer.records.facts import Class, Facts, Site

_ZUSTAND_MAKERS = frozenset({"create", "createStore", "createWithEqualityFn"})


def amend(path: str, facts: Facts) -> None:
    uses_zustand = any(fact.module.startswith("zustand") for fact in facts.imports)
    for site in [each for each in facts.sites if each.arguments]:
        # With a stated type, the maker is curried: `create<State>()(...)`.
        maker = facts.sites[site.callee.site].callee if type(site.callee) is Result else site.callee
        if uses_zustand and type(maker) is Name and maker.name in _ZUSTAND_MAKERS:
            _describe(facts, site, "zustandStore", _without_middleware(facts, site.arguments[0]))
        elif plain_name(maker) == "defineStore" and _is_object(facts, site.arguments[-1]):
            _describe(facts, site, "piniaStore", Attribute(site.arguments[-1], "actions"))


def _describe(facts: Facts, site: Site, function: str, argument: Expression | None) -> None:
    facts.sites.append(Site(Name(function, 0), [argument], site.line, site.scope, kind="operator"))
    site.also_returns = Result(len(facts.sites) - 1)


def _without_middleware(facts: Facts, creator: Expression | None) -> Expression | None:
    """The function inside `devtools(persist(...))`."""
    while True:
        if type(creator) is Typed:
            creator = creator.of
        elif type(creator) is Result and facts.sites[creator.site].arguments:
            creator = facts.sites[creator.site].arguments[0]
        else:
            return creator


def _is_object(facts: Facts, value: Expression | None) -> bool:
    return type(value) is Defined and type(facts.scopes[value.scope]) is Class
