"""The steps of a picker that read how something is declared, whatever its value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cartographer.linking.values import ClassValue, FunctionValue, Slot
from cartographer.records import expressions as form
from cartographer.records.expressions import plain_name
from cartographer.records.keys import without_marks
from cartographer.system.terms import Term

if TYPE_CHECKING:
    from cartographer.system.reader import Reader

_MOST_ALIASES = 8


def _given_to(reader: Reader, term: Term) -> Term | None:
    function = term.defined
    call = reader.program.call_taking(function) if type(function) is FunctionValue else None
    return call.term if call else None


def _direct(reader: Reader, term: Term, name: str) -> Term | None:
    """A member that the class does not merely inherit."""
    cls = reader.evaluator.origin(term).defined
    if type(cls) is not ClassValue:
        return None
    slot = reader.program.names.definitions.slot
    found = (
        Term(unit, slot(unit, variable, cls))
        for unit, part in cls.parts
        for key, variable in part.variables.items()
        if without_marks(key) == name
    )
    return next(found, None)


def _parents(reader: Reader, term: Term) -> Term | None:
    cls = term.defined
    parts = cls.parts if type(cls) is ClassValue else ()
    return reader.any_of([Term(unit, base) for unit, part in parts for base in part.bases])


def _abstract(reader: Reader, term: Term) -> Term | None:
    defined = term.defined
    is_abstract = isinstance(defined, (ClassValue, FunctionValue)) and defined.definition.abstract
    return term.literal("true") if is_abstract else None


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


def _start(reader: Reader, term: Term) -> Term:
    """The name or the call with which a chain of calls and members begins."""
    while True:
        member = term.site.callee if term.site else term.node
        if type(member) is not form.Attribute:
            return term
        term = term.at(member.of)


STEPS: dict[str, Callable[..., Term | None]] = {
    "@given_to": _given_to,
    "@direct": _direct,
    "@parents": _parents,
    "@abstract": _abstract,
    "@constant": _constant,
    "@start": _start,
}
