"""Tells a parameter's fallback, as in `if x is None: x = ...`, from a value that is built on it."""

from collections.abc import Iterable

from msgspec.structs import astuple

from cartographer.linking.values import Slot
from cartographer.records import expressions as form
from cartographer.system.program import Program


def fallbacks_of(program: Program, parameter: Slot) -> frozenset[int]:
    """The positions of the values that owe nothing to the parameter, even through variables."""
    values = enumerate(parameter.variable.values)
    return frozenset(n for n, value in values if not _is_built_on(program, parameter, value))


def _is_built_on(program: Program, parameter: Slot, value: object) -> bool:
    pending = [value]
    # Holding each node keeps a later one from taking over its id.
    seen: dict[int, object] = {}
    while pending:
        node = pending.pop()
        if node is parameter:
            return True
        if id(node) not in seen:
            seen[id(node)] = node
            pending.extend(_sources(program, parameter, node))
    return False


def _sources(program: Program, parameter: Slot, node: object) -> Iterable[object]:
    unit = parameter.unit
    if type(node) is form.Name:
        found = program.names.lookup(unit, node)
        return found if type(found) is tuple else ()
    if type(node) is Slot:
        is_local = node.unit is unit and program.declaration(node).scope > 0
        return node.variable.values if is_local else ()
    if type(node) is form.Result:
        site = unit.facts.sites[node.site]
        return site.callee, site.rest, *site.arguments, *(site.keywords or {}).values()
    if type(node) is form.Defined:
        members = unit.facts.scopes[node.scope].variables.values()
        return [value for member in members for value in member.values]
    if isinstance(node, form.Form):
        return astuple(node)
    return node if type(node) is tuple else ()
