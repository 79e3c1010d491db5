"""Steps to a class or a function, and to the parts of its declaration."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cartographer.frameworks.patterns import matches
from cartographer.linking.values import ClassValue, FunctionValue, Slot
from cartographer.records import expressions as form
from cartographer.records.expressions import plain_name
from cartographer.records.keys import without_marks
from cartographer.system.steps.table import step
from cartographer.system.terms import Term, term_of

if TYPE_CHECKING:
    from cartographer.system.reader import Reader


@step("@target")
def _target(reader: Reader, term: Term) -> Term | None:
    return reader.program.decorated_by(term.call) if term.call else term


@step("@class")
def _class(reader: Reader, term: Term) -> Term | None:
    program, receiver = reader.program, term.context.receiver
    if receiver and type(term.node) is Slot and (selected := program.classes(receiver)):
        return term_of(selected[0])
    term = _target(reader, term) or term
    if type(term.defined) is ClassValue:
        return term
    around = program.enclosing(term.unit, program.scope_of(term))
    return next((term_of(each) for each in around if type(each) is ClassValue), None)


@step("@function")
def _function(reader: Reader, term: Term) -> Term | None:
    around = reader.program.enclosing(term.unit, reader.program.scope_of(term))
    return next((term_of(each) for each in around if type(each) is FunctionValue), None)


@step("@decorator")
def _decorator(reader: Reader, term: Term, *names: str) -> Term | None:
    program, term = reader.program, _target(reader, term) or term
    holders = [term, reader.evaluator.origin(term)]
    if isinstance(cls := holders[1].defined, ClassValue):
        holders += map(term_of, program.names.lineage(cls)[1:])
    calls = (call for holder in holders for call in program.decorators(holder))
    named = (call for call in calls if matches(plain_name(call.site.callee), names))
    return next((call.term.within(reader.subject.context) for call in named), None)


@step("@base")
def _base(reader: Reader, term: Term, *names: str) -> Term | None:
    classes = reader.program.classes(term)[:1]
    found = [
        Term(unit, base)
        for ancestor in (each for cls in classes for each in reader.program.names.lineage(cls))
        for unit, part in ancestor.parts
        for base in part.bases
        if matches(plain_name(base), names)
    ]
    return reader.any_of(found)


@step("@parents")
def _parents(reader: Reader, term: Term) -> Term | None:
    cls = term.defined
    parts = cls.parts if type(cls) is ClassValue else ()
    return reader.any_of([Term(unit, base) for unit, part in parts for base in part.bases])


@step("@parameter")
def _parameter(reader: Reader, term: Term, position: str = "0") -> Term | None:
    function = reader.evaluator.origin(_target(reader, term) or term).defined
    listed = function.definition.parameters if type(function) is FunctionValue else []
    if type(function) is not FunctionValue or not -len(listed) <= int(position) < len(listed):
        return None
    variable = function.definition.variables[listed[int(position)].name]
    return Term(function.unit, reader.program.names.definitions.slot(function.unit, variable))


@step("@declared")
def _declared(reader: Reader, term: Term) -> Term | None:
    slots = [term.node] if type(term.node) is Slot else reader.program.slots(term)
    typed = (Term(slot.unit, slot.variable.declared) for slot in slots if slot.variable.declared)
    return next(typed, None)


@step("@returns")
def _returns(reader: Reader, term: Term) -> Term | None:
    function = (_target(reader, term) or term).defined
    if type(function) is not FunctionValue or function.definition.returns.declared is None:
        return None
    return Term(function.unit, function.definition.returns.declared)


@step("@declared_as")
def _declared_as(reader: Reader, term: Term) -> Term:
    defined = (_target(reader, term) or term).defined
    if isinstance(defined, ClassValue):
        return term.literal("interface" if defined.is_interface else "class")
    return term.literal("function" if isinstance(defined, FunctionValue) else "variable")


@step("@abstract")
def _abstract(reader: Reader, term: Term) -> Term | None:
    defined = term.defined
    is_abstract = isinstance(defined, (ClassValue, FunctionValue)) and defined.definition.abstract
    return term.literal("true") if is_abstract else None


@step("@public")
def _public(reader: Reader, term: Term) -> Term | None:
    defined = term.defined
    is_public = isinstance(defined, (ClassValue, FunctionValue)) and defined.definition.public
    return term if is_public else None


@step("@type")
def _type(reader: Reader, term: Term) -> Term | None:
    program, found = reader.program, reader.evaluator.origin(term)
    if classes := program.classes(found) or program.classes(term):
        return reader.any_of([term_of(cls) for cls in classes])
    if type(found.node) is form.Typed or type(found.node) is form.ClassOf:
        return found.at(found.node.type if type(found.node) is form.Typed else found.node.of)
    callee = found.at(found.site.callee) if found.site else None
    return callee or _declared(reader, found) or _declared(reader, term)


@step("@kinds")
def _kinds(reader: Reader, term: Term) -> Term | None:
    kind = _type(reader, term)
    if kind is None or type(kind.defined) is not ClassValue:
        return kind
    lineage = reader.program.names.lineage(kind.defined)
    return reader.any_of([term_of(cls) for cls in lineage if not cls.unit.prelude])


@step("@methods")
def _methods(reader: Reader, term: Term, *names: str) -> Term | None:
    program = reader.program
    classes = program.classes(reader.evaluator.origin(term)) or program.classes(term)
    return reader.any_of([each for cls in classes for each in program.methods(cls, names or "*")])


@step("@direct")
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


@step("@handler")
def _handler(reader: Reader, term: Term, *names: str) -> Term:
    """Inside any wrappers, an object stands for its method of that name."""
    cls = next(iter(reader.definitions(term)), None)
    return (type(cls) is ClassValue and _methods(reader, term_of(cls), *names)) or term
