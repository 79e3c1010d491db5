"""Links a function to the dependencies that FastAPI runs for it, which marks select."""

from collections.abc import Iterator
from functools import partial

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import factory_site, functions_in
from cartographer.linking.values import ClassValue, FunctionValue, Instance, Slot
from cartographer.records import graph
from cartographer.records.expressions import Collection, Imported, Result
from cartographer.system.findings import Findings
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Definition, Term, term_of

# Modules may import a name from each other in a circle.
_MOST_IMPORTS = 8


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program = reader.program
    marked = {match.term.call for _, match in reader.selected(framework.mark)}
    for unit in program.own_units if marked else ():
        for function in unit.defined.values():
            if type(function) is not FunctionValue or not function.identifier:
                continue
            line = function.definition.line
            callees = [
                program.symbol_of(dependency)
                for call, declared in _candidates(program, function)
                if call in marked
                for dependency in _dependencies(reader, call, declared)
            ]
            findings.handed += [
                graph.Call(function.identifier, callee, line, "handed", graph.NO_SITE)
                for callee in dict.fromkeys(callees)
            ]


def _candidates(program: Program, function: FunctionValue) -> Iterator[tuple[Call, Term]]:
    """The calls in a function's signature and decorators, each with its parameter's type."""
    unit, definition = function.unit, function.definition
    for parameter in definition.parameters:
        variable = definition.variables[parameter.name]
        declared = Term(unit, variable.declared)
        if parameter.optional and variable.values and type(variable.values[0]) is Result:
            yield Call(unit, variable.values[0].site), declared
        # `Annotated[Session, Depends(...)]` is written in place, or behind an alias.
        aliases = [(slot.unit, slot.variable) for slot in _definitions_of(program, declared)]
        for home, annotated in ((unit, variable), *aliases):
            for site in annotated.decorators:
                yield Call(home, factory_site(home, site)), declared
    for decorator in program.decorators(term_of(function)):
        listed = (decorator.site.keywords or {}).get("dependencies")
        for item in listed.items if type(listed) is Collection else ():
            if type(item) is Result:
                yield Call(unit, item.site), Term(unit, None)


def _definitions_of(program: Program, name: Term) -> list[Slot]:
    """The variables that a name refers to, beyond any imports of it."""
    slots = program.slots(name)
    for _ in range(_MOST_IMPORTS):
        imported = [
            meaning
            for slot in slots
            for value in slot.variable.values
            if type(value) is Imported
            for meaning in program.names.imported(slot.unit, value.index)
            if type(meaning) is Slot
        ]
        if not imported:
            break
        slots = imported
    return slots


def _dependencies(reader: Reader, call: Call, declared: Term) -> Iterator[Definition]:
    """A function, a class's constructor or an object's `__call__`. `Depends()` takes the type."""
    program = reader.program
    for given in reader.terms(call.term, "0|dependency") or [declared]:
        is_object = any(type(value) is Instance for value in program.values(given))
        method = "__call__" if is_object else "__init__"
        for found in reader.each(partial(reader.handler, given, "@self")):
            slots = program.hierarchy.declared(found, method) if type(found) is ClassValue else []
            yield next((each for slot in slots for each in functions_in(slot)), found)
