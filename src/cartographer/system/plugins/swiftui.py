"""SwiftUI's views, and the properties whose type only their wrapper states."""

from cartographer.records.expressions import Attribute, Name, Result, plain_name
from cartographer.records.facts import Facts
from cartographer.system.plugins.views import find

__all__ = ["amend", "find"]


def amend(path: str, facts: Facts) -> None:
    """`@Environment(Client.self) var client` is a `Client`."""
    for scope in facts.scopes:
        for variable in (each for each in scope.variables.values() if each.declared is None):
            for wrapper in (facts.sites[each].callee for each in variable.decorators):
                site = facts.sites[wrapper.site] if type(wrapper) is Result else None
                if site and site.arguments and plain_name(site.callee) == "Environment":
                    key = site.arguments[0]
                    if type(key) in (Name, Attribute) and plain_name(key)[:1].isupper():
                        variable.declared = key
