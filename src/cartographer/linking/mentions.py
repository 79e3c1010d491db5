"""Names that are used without being called: properties, and references to definitions."""

from collections.abc import Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Method,
    Slot,
    Unit,
    Value,
    place_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name, plain_name
from cartographer.records.facts import Mention
from cartographer.records.graph import NO_SITE, Call, Reference

# A property with more overrides is a row of a table, such as a message in every language.
_MOST_OVERRIDES = 32


def follow_mentions(
    resolver: Resolver, symbols: Symbols, unit: Unit
) -> tuple[list[Call], list[Reference]]:
    definitions = resolver.names.definitions
    calls, references = [], []
    for mention in unit.facts.mentions:
        name = plain_name(mention.expression)
        if name in definitions.accessor_names:
            for accessor in resolver.solver.answer(_accessors, resolver, unit, mention):
                if accessor.identifier:
                    caller = symbols.around(unit, mention.scope)
                    calls.append(
                        Call(caller, accessor.identifier, mention.line, "property", NO_SITE)
                    )
        if name in definitions.function_names or name in definitions.class_names:
            for value in _named_by(resolver, unit, mention.expression):
                if (type(value) is ClassValue or type(value) is FunctionValue) and value.identifier:
                    user = symbols.around(unit, mention.scope)
                    references.append(Reference(user, value.identifier, mention.line))
    return calls, references


def _named_by(resolver: Resolver, unit: Unit, expression: Expression) -> Sequence[Value]:
    """A definition that is named directly, or a method that is taken from an object."""
    named = resolver.names.resolve(unit, expression)
    if named or type(expression) is not form.Attribute:
        return named
    methods = resolver.solver.answer(resolver.results.functions_named_by, unit, expression)
    found = {each.function for each in methods if isinstance(each, Method) and not each.override}
    return sorted(found, key=place_of)


def _accessors(resolver: Resolver, unit: Unit, mention: Mention) -> list[FunctionValue]:
    expression = mention.expression
    owners: Sequence[Value] = ()
    slots: list[Slot] = []
    if type(expression) is form.Attribute:
        owners = resolver.evaluate(unit, expression.of)
    elif type(expression) is form.Name:
        found = resolver.names.lookup(unit, expression)
        if isinstance(found, ClassValue):
            owners = (found.instance,)
        else:
            slots += [each for each in found if type(each) is Slot]
    for owner in owners:
        for holder in _holders(resolver, owner):
            declared, overriding = resolver.members.slots(holder, last_name(expression))
            is_final = any(f.definition.final for slot in declared[:1] for f in functions_in(slot))
            slots += declared
            slots += () if is_final or len(overriding) > _MOST_OVERRIDES else overriding
    wanted = "setter" if mention.assigned else "getter"
    functions = {function for slot in slots for function in functions_in(slot)}
    return sorted([each for each in functions if each.definition.kind == wanted], key=place_of)


def _holders(resolver: Resolver, owner: Value) -> Sequence[Instance | ClassValue]:
    """Where the properties of a value are declared."""
    if type(owner) is External:
        return resolver.names.extended.get(owner, ())
    # In the other languages, a property that is read from its class is not run.
    if type(owner) is ClassValue and resolver.layout.implicit_receiver:
        return (owner,)
    return (owner,) if type(owner) is Instance else ()
