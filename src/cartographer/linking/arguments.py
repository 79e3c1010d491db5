"""Reading a framework call's arguments: the one that `Api` picks, and the text that it holds."""

from cartographer.linking.resolver import Resolver
from cartographer.linking.values import ClassValue, Instance, Meaning, Slot, Subclass, Unit
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, either
from cartographer.records.facts import Site

# A prefix is a literal, or a constant a few assignments away.
_MOST_HOPS = 4


def pick(unit: Unit, site: Site, picker: str) -> Expression | None:
    if picker == "*":
        return either(*site.arguments)
    for option in picker.split("|"):
        place, _, member = option.partition(".")
        argument = (site.keywords or {}).get(place)
        if place.lstrip("-").isdecimal() and -len(site.arguments) <= int(place) < len(
            site.arguments
        ):
            argument = site.arguments[int(place)]
        if member:
            scope = (
                unit.facts.scopes[argument.scope] if isinstance(argument, form.Defined) else None
            )
            variable = scope.variables.get(member) if scope else None
            argument = either(*variable.values) if variable else None
        if argument is not None:
            return argument
    return None


def texts(resolver: Resolver, unit: Unit, value: Expression | None, hops: int = 0) -> list[str]:
    """The string literals that an expression may hold."""
    match value:
        case form.Text(text):
            return [text]
        case form.Join(parts):
            return ["".join(next(iter(texts(resolver, unit, p, hops)), "") for p in parts)]
        case (
            form.Either(parts)
            | form.Container(_, parts)
            | form.Collection(_, parts)
            | form.Tuple(parts)
        ):
            return [text for part in parts for text in texts(resolver, unit, part, hops)]
        case form.Imported() | form.Name() | form.Attribute() if hops < _MOST_HOPS:
            return [
                text
                for slot in _variables(resolver, unit, value)
                if isinstance(slot, Slot)
                for assigned in slot.variable.values
                for text in texts(resolver, slot.unit, assigned, hops + 1)
            ]
    return []


def _variables(resolver: Resolver, unit: Unit, value: Expression) -> list[Meaning]:
    found = list(resolver.names.meanings(unit, value))
    if not found and isinstance(value, form.Attribute):
        for owner in resolver.solver.answer(resolver.evaluate, unit, value.of):
            if isinstance(owner, (Instance, ClassValue, Subclass)):
                found += resolver.members.slots(owner, value.name)[0]
    return found
