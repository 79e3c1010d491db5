"""Steps to the name of a thing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cartographer.linking.values import ClassValue, External, FunctionValue, Slot
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN, identity
from cartographer.records.expressions import plain_name
from cartographer.records.keys import without_marks
from cartographer.system.steps.table import step
from cartographer.system.terms import Term

if TYPE_CHECKING:
    from cartographer.system.reader import Reader

_MOST_ALIASES = 8


@step("@name")
def _name(reader: Reader, term: Term) -> Term | None:
    name = name_of(reader, term)
    return term.literal(name) if name else None


def name_of(reader: Reader, term: Term) -> str:
    """The name of what is called, declared or referred to, as it is written there."""
    node, defined = term.node, term.defined
    if term.site:
        return plain_name(term.site.callee)
    if type(node) is Slot:
        return without_marks(reader.program.declaration(node).name)
    if isinstance(defined, (ClassValue, FunctionValue)):
        return defined.definition.name
    if type(node) is External:
        return node.name.rpartition(".")[2]
    return plain_name(node) if isinstance(node, form.Form) else ""


@step("@own")
def _own(reader: Reader, term: Term) -> Term | None:
    """The name of the repository's own function or class, if the value is one."""
    definition = next(iter(reader.definitions(term)), None)
    return term.literal(definition.definition.name or UNKNOWN) if definition else None


@step("@constant")
def _constant(reader: Reader, term: Term) -> Term | None:
    """`Tables.BOOK` is `BOOK` under any alias, even if the code that defines it is missing."""
    for _ in range(_MOST_ALIASES):
        slots = [term.node] if type(term.node) is Slot else reader.program.slots(term)
        values = [(slot.unit, value) for slot in slots for value in slot.variable.values]
        if len(values) != 1 or not isinstance(values[0][1], (form.Name, form.Attribute)):
            break
        term = Term(*values[0])
    name = plain_name(term.node) if isinstance(term.node, form.Form) else ""
    return term.literal(name) if name else None


@step("@qualified")
def _qualified(reader: Reader, term: Term) -> Term | None:
    program, found = reader.program, reader.evaluator.origin(term)
    if isinstance(found.node, External):
        return term.literal(found.node.name)
    names = [each.name for each in program.values(found) if type(each) is External and each.name]
    return term.literal(names[0]) if names else None


@step("@id")
def _id(reader: Reader, term: Term) -> Term | None:
    found = reader.evaluator.origin(term, enter_calls=False)
    return next((term.literal(each) for each in _identities(reader, term, found)), None)


def _identities(reader: Reader, term: Term, found: Term) -> Iterator[str]:
    program, node = reader.program, found.node
    name = name_of(reader, term) or name_of(reader, found)
    if type(node) is Slot:
        yield identity(name, f"{found.unit.path}:{program.declaration(node).scope}")
    if type(node) is External:
        yield identity(name_of(reader, found), node.name)
    if found.call and not program.classes(found):
        yield identity(name_of(reader, found), f"{found.unit.path}#{found.call.number}")
    for definition in reader.definitions(found) or program.classes(found):
        if not definition.unit.prelude:
            yield identity(definition.definition.name, program.symbol_of(definition))
