"""Calls of a function that the graph does not hold, because a user of the code supplies it."""

from collections.abc import Sequence

from cartographer.linking.resolver import Resolver
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionType,
    Meaning,
    Slot,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import last_name


def calls_user_function(resolver: Resolver, call: CallSite) -> bool:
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
    for slot in _variables_called(resolver, call) if functions != 1 else ():
        if type(slot) is not Slot or resolver.names.constants(slot):
            continue
        if functions or _has_unknown_source(resolver, slot):
            return True
    return False


def _variables_called(resolver: Resolver, call: CallSite) -> Sequence[Meaning]:
    """The variable or own field that holds the callee."""
    callee = call.site.callee
    if type(callee) is form.Attribute and type(callee.of) is form.Receiver:
        cls = call.unit.defined[callee.of.scope]
        return resolver.hierarchy.declared(cls, callee.name) if type(cls) is ClassValue else ()
    return resolver.names.meanings(call.unit, callee) if type(callee) is form.Name else ()


def _has_unknown_source(resolver: Resolver, slot: Slot) -> bool:
    """False for a plain alias, such as `write = sys.stdout.write`."""
    assigned = slot.variable.values
    return not assigned or not all(
        last_name(value) and resolver.solver.answer(resolver.evaluate, slot.unit, value)
        for value in assigned
    )
