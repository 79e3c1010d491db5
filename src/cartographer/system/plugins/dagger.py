"""Dagger and Hilt: what asks for a type runs the `@Provides` or `@Binds` method that gives it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, External, FunctionValue, Slot, Unit
from cartographer.records import graph
from cartographer.records.expressions import Applied, Expression, Result, Text, plain_name
from cartographer.records.facts import Variable
from cartographer.system.findings import Findings
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term

# Asking for one of these is asking for its type argument.
_DEFERRED = ("Lazy", "Provider")


class _Need(NamedTuple):
    """A parameter or a field that is injected."""

    symbol: str
    line: int
    unit: Unit
    variable: Variable


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program = reader.program
    provided = [*_targets(reader, framework, "provider")]
    injected = [*_targets(reader, framework, "injected")]
    needs = [need for each in (*provided, *injected) for need in _needs(program, each)]
    qualifiers = {
        name for need in needs for name in _annotations(need.unit, need.variable.decorators)
    }

    providers: dict[object, list[str]] = defaultdict(list)
    for provider in (each.defined for each in provided):
        if type(provider) is FunctionValue:
            own = _annotations(provider.unit, provider.definition.decorators) & qualifiers
            key = _type_key(program, provider.unit, provider.definition.returns.declared)
            providers[key, own].append(program.symbol_of(provider))
    for symbol, line, unit, variable in needs:
        key = _type_key(program, unit, variable.declared)
        bound = providers.get((key, _annotations(unit, variable.decorators))) if key else None
        for callee in bound or _constructors(program, unit, variable.declared):
            findings.handed.append(graph.Call(symbol, callee, line, "handed", graph.NO_SITE))
    for call in filter(None, (each.call for each in reader.marked(framework, "view model"))):
        site, asker = call.site, program.symbol_at(call)
        findings.handed += [
            graph.Call(asker, callee, site.line, "handed", call.number, site.guard)
            for callee in _constructors(program, call.unit, _type_asked_for(call))
        ]


def _targets(reader: Reader, framework: Framework, mark: str) -> Iterator[Term]:
    for term in reader.marked(framework, mark):
        if term.call and (target := reader.program.decorated_by(term.call)):
            yield target


def _needs(program: Program, target: Term) -> Iterator[_Need]:
    unit, function = target.unit, target.defined
    if type(function) is FunctionValue:
        definition = function.definition
        for parameter in definition.parameters:
            variable = definition.variables[parameter.name]
            yield _Need(program.symbol_of(function), definition.line, unit, variable)
    elif type(target.node) is Slot:
        owner = program.symbols.around(unit, program.scope_of(target))
        yield _Need(owner, program.line_of(target), unit, target.node.variable)


def _annotations(unit: Unit, decorators: Sequence[int]) -> frozenset[str]:
    """Each one that may be a qualifier, with its arguments."""
    found = set()
    for callee in (unit.facts.sites[each].callee for each in decorators):
        site = unit.facts.sites[callee.site] if type(callee) is Result else None
        given = (
            [a.text if type(a) is Text else plain_name(a) for a in site.arguments] if site else []
        )
        found.add(" ".join([plain_name(site.callee if site else callee), *given]))
    return frozenset(found - {"Inject"})


def _type_key(program: Program, unit: Unit, declared: Expression | None) -> tuple[object, ...]:
    arguments = declared.arguments if type(declared) is Applied else ()
    if arguments and plain_name(declared) in _DEFERRED:
        return _type_key(program, unit, arguments[0])
    # A generated class is spelt with its package only where it is imported.
    named = [
        plain_name(declared) if type(each) is External else each
        for each in program.names.resolve(unit, declared)[:1]
    ]
    return (*named, *[_type_key(program, unit, each) for each in arguments]) if named else ()


def _constructors(program: Program, unit: Unit, named: Expression | None) -> Iterator[str]:
    """Those of a class's constructors that are marked for injection."""
    for cls in program.names.resolve(unit, named):
        if type(cls) is not ClassValue:
            continue
        for key in program.names.layout.constructors:
            for slot in program.names.definitions.own_members(cls, key):
                for function in functions_in(slot):
                    marks = function.definition.decorators
                    names = [plain_name(function.unit.facts.sites[n].callee) for n in marks]
                    if any(name.endswith("Inject") for name in names):
                        yield program.symbol_of(function)


def _type_asked_for(call: Call) -> Expression | None:
    """The `T` of `hiltViewModel<T>()`, or of `model: T = hiltViewModel()`."""
    if call.site.type_arguments:
        return call.site.type_arguments[0]
    scopes, result = call.unit.facts.scopes, Result(call.number)
    near = (index for index, scope in enumerate(scopes) if call.site.scope in (index, scope.parent))
    around = [*near, scopes[call.site.scope].parent]
    variables = (each for index in around for each in scopes[index].variables.values())
    return next((each.declared for each in variables if result in each.values), None)
