"""Steps to a part of a call, or to another call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cartographer.frameworks.patterns import matches
from cartographer.linking.values import FunctionValue, ModuleValue
from cartographer.records import expressions as form
from cartographer.records.expressions import plain_name
from cartographer.system.findings import nearest
from cartographer.system.steps.table import step
from cartographer.system.terms import Call, Term, arguments_of, term_of

if TYPE_CHECKING:
    from cartographer.system.reader import Reader

_LONGEST_CHAIN = 100


@step("@receiver")
def _receiver(reader: Reader, term: Term) -> Term | None:
    member = term.site.callee if term.site else term.node
    return term.at(member.of) if type(member) is form.Attribute else None


@step("@callee")
def _callee(reader: Reader, term: Term) -> Term | None:
    return term.at(term.site.callee) if term.site else None


@step("@runs")
def _runs(reader: Reader, term: Term) -> Term | None:
    invocations = reader.program.invocations(term.call) if term.call else ()
    functions = [each.function for each in invocations if each.function]
    return reader.any_of([term_of(each) for each in functions if not each.unit.prelude])


@step("@block")
def _block(reader: Reader, term: Term) -> Term | None:
    keywords = (term.site.keywords or {}).values() if term.site else ()
    given = [*arguments_of(term), *map(term.at, keywords)]
    return next((each for each in reversed(given) if type(each.defined) is FunctionValue), None)


@step("@type_argument")
def _type_argument(reader: Reader, term: Term, position: str = "0") -> Term | None:
    node = term.site.callee if term.site else term.node
    stated = term.site.type_arguments if term.site else None
    listed = stated or (node.arguments if type(node) is form.Applied else ())
    return term.at(listed[int(position)]) if -len(listed) <= int(position) < len(listed) else None


@step("@then")
def _then(reader: Reader, term: Term, *names: str) -> Term | None:
    call = term.call
    while call and (call := reader.program.next_in_chain(call)):
        if matches(plain_name(call.site.callee), names):
            return term.at(form.Result(call.number))
    return None


@step("@earlier")
def _earlier(reader: Reader, term: Term, *names: str) -> Term | None:
    for _ in range(_LONGEST_CHAIN):
        receiver = _receiver(reader, term)
        if receiver is None:
            return None
        term = reader.evaluator.origin(receiver, enter_calls=False)
        if term.site and matches(plain_name(term.site.callee), names):
            return term
    return None


@step("@chained")
def _chained(reader: Reader, term: Term, *names: str) -> Term | None:
    made = reader.evaluator.origin(term, enter_calls=False)
    if made.site and matches(plain_name(made.site.callee), names):
        return made
    return _earlier(reader, made, *names) if made.site else None


@step("@start")
def _start(reader: Reader, term: Term) -> Term:
    """The name or the call with which a chain of calls and members begins."""
    while True:
        member = term.site.callee if term.site else term.node
        if type(member) is not form.Attribute:
            return term
        term = term.at(member.of)


@step("@given_to")
def _given_to(reader: Reader, term: Term) -> Term | None:
    function = term.defined
    call = reader.program.call_taking(function) if type(function) is FunctionValue else None
    return call.term if call else None


@step("@taken_by")
def _taken_by(reader: Reader, term: Term) -> Term | None:
    """The call among whose arguments a call is written. Arguments come just before their call."""
    first = term.call.number + 1 if term.call else len(term.unit.facts.sites)
    for number, site in enumerate(term.unit.facts.sites[first : first + _LONGEST_CHAIN], first):
        if term.node in (*site.arguments, *(site.keywords or {}).values()):
            return term.at(form.Result(number))
    return None


@step("@applied_to")
def _applied_to(reader: Reader, term: Term) -> Term | None:
    """`view` in `route("/")(view)`, where a decorator is called by hand."""
    first = term.call.number + 1 if term.call else len(term.unit.facts.sites)
    later = term.unit.facts.sites[first : first + _LONGEST_CHAIN]
    given = (each for site in later if site.callee == term.node for each in site.arguments)
    return next(map(term.at, given), None)


@step("@called")
def _called(reader: Reader, term: Term, *names: str) -> Term | None:
    """A call of one of the value's methods, anywhere in the same file."""
    origin = reader.evaluator.origin
    made = origin(term).call
    for number, site in enumerate(term.unit.facts.sites if made else ()):
        callee = site.callee
        if type(callee) is not form.Attribute or not matches(plain_name(callee), names):
            continue
        if origin(term.at(callee.of)).call == made:
            return Call(term.unit, number).term
    return None


@step("@elsewhere")
def _elsewhere(reader: Reader, term: Term, name: str) -> Term | None:
    """The project's nearest call of that name, such as one that sets an option for all routes."""
    calls = reader.calls_named(name)
    index = nearest(term.unit.path, [call.unit.path for call in calls])
    return None if index is None else calls[index].term


@step("@calls")
def _calls(reader: Reader, term: Term, *names: str) -> Term | None:
    program, defined = reader.program, reader.evaluator.origin(term).defined
    calls: list[Call] = []
    if isinstance(defined, ModuleValue):
        calls = [call for unit, _ in defined.parts for call in program.top_level_calls(unit)]
    elif defined is not None:
        calls = [*program.calls_in(defined)]
    return reader.any_of([c.term for c in calls if matches(plain_name(c.site.callee), names)])
