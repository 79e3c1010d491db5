"""Gives an application's `config` the values that the project's configuration assigns.

Every `app.config` is read as `flask.current_app.config`, so that readers and writers meet.
"""

import re

from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Imported,
    Text,
    last_name,
)
from cartographer.records.facts import Class, Facts, ImportFact, Site, Store

_CONFIGURATION_MODULE = re.compile(r"config|settings")


def amend(path: str, facts: Facts) -> None:
    sites = [site for site in facts.sites if _uses_config(site)]
    values = _assigned(facts) if _CONFIGURATION_MODULE.search(path) and "test" not in path else []
    if not sites and not values:
        return
    config = Attribute(Imported(len(facts.imports)), "config")
    facts.imports.append(ImportFact("flask", "current_app", 1, implied=True))
    for site in sites:
        method = last_name(site.callee)
        site.callee = Attribute(config, method)
        match method, site.arguments:
            case "__setitem__" | "setdefault", [Text(key), value] if value is not None:
                values.append((key, value))
    facts.stores += [Store(config, key, value) for key, value in values]


def _uses_config(site: Site) -> bool:
    match site.callee:
        case Attribute(Attribute(owner, "config"), "__getitem__" | "__setitem__" | "setdefault"):
            return last_name(owner).endswith("app")
    return False


def _assigned(facts: Facts) -> list[tuple[str, Expression]]:
    """The upper-case names of a module and its classes, which are what `from_object` takes."""
    return [
        (name, Attribute(Defined(index), name))
        for index, scope in enumerate(facts.scopes)
        if index == 0 or (type(scope) is Class and "Test" not in scope.name)
        for name in scope.variables
        if name.isupper()
    ]
