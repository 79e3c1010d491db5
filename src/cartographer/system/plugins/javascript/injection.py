"""An injector answers with an instance of the class that it is given."""

from cartographer.records.expressions import Attribute, Name, Typed, plain_name
from cartographer.records.facts import Facts

_LOOKUPS = frozenset({"get", "resolve", "inject"})
_INJECTORS = frozenset({"injector", "testbed", "container", "moduleref", "module", "app"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        callee, wanted = site.callee, next(iter(site.arguments), None)
        if type(wanted) is not Name or not wanted.name[:1].isupper():
            continue
        if type(callee) is Attribute:
            owner = plain_name(callee.of).lstrip("_#").lower()
            is_lookup = callee.name in _LOOKUPS and owner in _INJECTORS
        else:
            is_lookup = plain_name(callee) == "inject"
        if is_lookup:
            # A token is no class, but the call may then state the type.
            stated = next(iter(site.type_arguments or ()), None)
            site.also_returns = Typed(stated or wanted)
