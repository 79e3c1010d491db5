"""Calls that leave the graph in a way that a reader would want to know about."""

from collections.abc import Iterator, Sequence

from cartographer.linking.resolver import Resolver
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionType,
    Meaning,
    Method,
    Outside,
    Slot,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import last_name
from cartographer.records.graph import ExitKind


def effect_of(resolver: Resolver, call: CallSite) -> ExitKind | None:
    for target in (*[each.target for each in call.chosen], *_implementers(resolver, call)):
        if isinstance(target, Outside) and target.api is not None:
            role = target.api.role
            if role in ("database", "network", "files", "process"):
                return role
    return None


def _implementers(resolver: Resolver, call: CallSite) -> Iterator[Outside]:
    """A library supplies the methods that its subinterfaces only declare, as Spring Data does."""
    method = call.chosen[0].target if len(call.chosen) == 1 else None
    if type(method) is Method and method.function.definition.abstract and method.owner.is_interface:
        world = resolver.names.world
        for base in resolver.hierarchy.outside_bases(method.receiver.cls):
            yield world.member(world.instance(base), method.function.definition.name)


def hands_over(resolver: Resolver, call: CallSite) -> bool:
    """Whether a call runs a function that only the program's user can supply."""
    if call.site.kind != "call":
        return False
    functions = 0
    for invocation in call.chosen:
        if isinstance(invocation.target, FunctionType):
            return True
        if invocation.function is not None and not invocation.function.unit.prelude:
            functions += 1
        elif invocation.function is not None or invocation.made is not None:
            return False
    variables = _variables_called(resolver, call) if functions != 1 else []
    return any(functions or _has_unknown_source(resolver, slot) for slot in variables)


def _variables_called(resolver: Resolver, call: CallSite) -> list[Slot]:
    """The variable or own field that holds the callee, if it is not an import."""
    callee = call.site.callee
    found: Sequence[Meaning] = ()
    if type(callee) is form.Attribute and type(callee.of) is form.Receiver:
        cls = call.unit.defined[callee.of.scope]
        if isinstance(cls, ClassValue):
            found = resolver.hierarchy.declared(cls, callee.name)
    elif type(callee) is form.Name:
        found = resolver.names.meanings(call.unit, callee)
    return [slot for slot in found if isinstance(slot, Slot) and not resolver.names.constants(slot)]


def _has_unknown_source(resolver: Resolver, slot: Slot) -> bool:
    """False for a mere short name, such as `write = sys.stdout.write`."""
    assigned = slot.variable.values
    return not assigned or not all(
        last_name(value) and resolver.solver.answer(resolver.evaluate, slot.unit, value)
        for value in assigned
    )
