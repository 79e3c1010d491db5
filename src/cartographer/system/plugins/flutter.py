"""Flutter's widgets, and the objects that its libraries for state hand out."""

from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Typed,
    either,
    plain_name,
)
from cartographer.records.facts import Class, Facts, Function, Site, Variable
from cartographer.system.plugins.views import find

__all__ = ["amend", "find"]

# Provider, Bloc, get_it and GetX give an object of the type in `context.read<Cart>()`.
_LOOK_UPS = frozenset({"read", "watch", "of", "find", "get", "I", "instance", "getIt", "locator"})
# Riverpod's `ref.watch(cart)` gives the state of a provider, which has no member for it.
_STATE = "<state>"


def amend(path: str, facts: Facts) -> None:
    for scope in facts.scopes:
        if type(scope) is Class:
            _add_state_members(scope)
    for site in facts.sites:
        name, stated = plain_name(site.callee), site.type_arguments or ()
        if name in _LOOK_UPS and len(stated) == 1 and not _is_request(site):
            site.also_returns = Typed(stated[0])
        elif name in ("read", "watch") and len(site.arguments) == 1:
            given = site.arguments[0]
            site.also_returns = (
                given if plain_name(given) == "notifier" else Attribute(given, _STATE)
            )
        elif kind := _provider_made_by(site.callee):
            site.also_returns = _provider(facts, site, kind)


def _add_state_members(cls: Class) -> None:
    for base in cls.bases:
        if type(base) is Applied and plain_name(base) in ("State", "ConsumerState"):
            cls.variables.setdefault("widget", Variable([], base.arguments[0]))
            cls.variables.setdefault("context", Variable([], Name("BuildContext", 0)))


def _is_request(site: Site) -> bool:
    """`dio.get<Cart>(path)` gives a response."""
    return plain_name(site.callee) == "get" and bool(site.arguments)


def _provider_made_by(callee: Expression | None) -> str:
    while type(callee) is Attribute and callee.name in ("autoDispose", "family"):
        callee = callee.of
    name = plain_name(callee)
    return name if name == "Provider" or name.endswith("NotifierProvider") else ""


def _provider(facts: Facts, site: Site, kind: str) -> Defined | None:
    if not site.arguments:
        return None
    stated, maker = site.type_arguments or [], site.arguments[0]
    function = facts.scopes[maker.scope] if type(maker) is Defined else None
    made = either(*function.returns.values) if type(function) is Function else Typed(maker)
    held: list[Expression | None] = [*map(Typed, stated)] or [made]
    members = {"notifier": held[0]}
    if kind in ("Provider", "ChangeNotifierProvider"):
        members[_STATE] = held[0]
    elif len(held) > 1 and "Async" not in kind:
        members[_STATE] = held[1]
    variables = {name: Variable([value]) for name, value in members.items() if value}
    facts.scopes.append(Class(site.scope, variables, "", site.line, site.line, kind="object"))
    return Defined(len(facts.scopes) - 1)
