"""Names that are used without being called: properties, and references to definitions."""

from collections.abc import Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import ClassValue, FunctionValue, Instance, Method, Unit, Value
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name, plain_name
from cartographer.records.facts import Mention
from cartographer.records.graph import NO_SITE, Call, Reference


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
    return [each.function for each in methods if isinstance(each, Method) and not each.override]


def _accessors(resolver: Resolver, unit: Unit, mention: Mention) -> dict[FunctionValue, None]:
    expression = mention.expression
    owners: Sequence[Value] = ()
    if type(expression) is form.Attribute:
        owners = resolver.evaluate(unit, expression.of)
    elif type(expression) is form.Name:
        found = resolver.names.lookup(unit, expression)
        owners = (found.instance,) if isinstance(found, ClassValue) else ()
    wanted = "setter" if mention.assigned else "getter"
    return {
        function: None
        for owner in owners
        if isinstance(owner, Instance)
        for slots in resolver.members.slots(owner, last_name(expression))
        for slot in slots
        for function in functions_in(slot)
        if function.definition.kind == wanted
    }
