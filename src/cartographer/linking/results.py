"""What a call gives back."""

from collections.abc import Sequence

from cartographer.linking.calls import Calls
from cartographer.linking.declared import SELF, Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.passing import pairs
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    CallSite,
    Cell,
    Evaluate,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Outside,
    Unit,
    Value,
    function_of,
    is_standard,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, plain_name


class Results:
    def __init__(
        self,
        names: Names,
        hierarchy: Hierarchy,
        types: Types,
        members: Members,
        calls: Calls,
        solver: Solver,
        evaluate: Evaluate,
    ) -> None:
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._members, self._calls = members, calls
        self._solver, self._evaluate = solver, evaluate
        self._passed_back: dict[FunctionValue, tuple[str, ...]] = {}

    def of(self, unit: Unit, result: form.Result) -> Sequence[Value]:
        call = unit.calls.get(result.site)
        if call is None:
            site = unit.facts.sites[result.site]
            if site.kind == "operator" and type(site.callee) is form.Attribute:
                owners = self._evaluate(unit, site.callee.of)
                if all(map(is_standard, owners)):
                    name = site.callee.name
                    return [each for owner in owners for each in self._operate(unit, owner, name)]
            call = self._calls.at(unit, result.site)
        if call.result is None:
            call.result = self._solver.cell(self._results, call)
        return self._solver.read(call.result)

    def functions_named_by(self, unit: Unit, argument: Expression | None) -> list[Value]:
        """The functions that an argument spells out, as opposed to those that a variable holds."""
        if type(argument) is form.Defined:
            return [each for each in self._evaluate(unit, argument) if function_of(each)]
        name = plain_name(argument)
        if name not in self._names.definitions.function_names:
            return []
        values = self._evaluate(unit, argument)
        return [each for each in values if (f := function_of(each)) and f.definition.name == name]

    def _operate(self, unit: Unit, owner: Value, name: str) -> Sequence[Value]:
        """An operator on a prelude container, which needs no call site: its type says it all."""
        if not isinstance(owner, Instance):
            return self._members.get(unit, owner, name) if isinstance(owner, Outside) else ()
        cell = owner.results.get(name)
        if cell is None:
            cell = owner.results[name] = self._solver.cell(self._declared_result, owner, name)
        return self._solver.read(cell)

    def _declared_result(self, owner: Instance, name: str) -> Sequence[Value]:
        values: list[Value] = []
        for slot in self._hierarchy.declared(owner.cls, name)[:1]:
            bindings = self._types.view(owner, slot.owner or owner.cls)
            for function in functions_in(slot):
                declared = function.definition.returns.declared
                values += self._types.instantiate(slot.unit, declared, bindings)
        return values

    def _results(self, call: CallSite) -> list[Value]:
        if call.found is not None:
            self._solver.read(call.found)
        invocations = call.chosen
        # An override returns what its declaration promises, if that promises anything.
        promised = any(_promises(each) for each in invocations if not each.is_override)
        values: list[Value] = []
        for invocation in invocations:
            target = invocation.target
            if invocation.made is not None:
                values.append(invocation.made)
            elif isinstance(target, Outside):
                values.append(self._names.world.result(target, call))
            elif isinstance(target, FunctionType):
                values += self._solver.read(target.returns)
            elif invocation.function and not (promised and invocation.is_override):
                values += self._returned(call, invocation, invocation.function)
        # An unknown wrapper, such as `memoize(function)`, passes its function through.
        if call.site.arguments and all(isinstance(each.target, Outside) for each in invocations):
            values += self.functions_named_by(call.unit, call.site.arguments[0])
        return values

    def _returned(
        self, call: CallSite, invocation: Invocation, function: FunctionValue
    ) -> Sequence[Value]:
        unit, returns = function.unit, function.definition.returns
        values: Sequence[Value] = ()
        if invocation.bindings and self._types.variables_in(unit, returns.declared):
            values = self._types.instantiate(unit, returns.declared, invocation.bindings)
            if values or unit.prelude:
                return values
        passed = self._parameters_returned(function)
        values = self._solver.read(self._returns_cell(function, passed))
        if not all(map(_is_type, values)):
            values = self._without_others_arguments(call, invocation, function, values)
        if not passed or (returns.declared is not None and self._types.says_all(values)):
            return values
        values = list(values)
        if SELF in passed and isinstance(invocation.target, Method):
            values.append(invocation.target.receiver)
        for parameter, argument in pairs(call, invocation, function):
            if parameter.name in passed:
                values += self._evaluate(call.unit, argument)
        return values

    def _without_others_arguments(
        self,
        call: CallSite,
        invocation: Invocation,
        function: FunctionValue,
        values: Sequence[Value],
    ) -> Sequence[Value]:
        """Drop what came in through a parameter and went out again, unless this call gave it."""
        definition, slot_of = function.definition, self._names.definitions.slot
        foreign: set[Value] = set()
        for parameter in definition.parameters:
            variable = definition.variables[parameter.name]
            cell = slot_of(function.unit, variable).cell
            is_reassigned = any(type(v) is form.Result for v in variable.values)
            if cell is not None and not is_reassigned:
                foreign.update((cell.inbox or cell).values)
        if foreign.isdisjoint(values):
            return values
        for _, argument in pairs(call, invocation, function):
            foreign.difference_update(self._evaluate(call.unit, argument))
        return [value for value in values if value not in foreign or _is_type(value)]

    def _parameters_returned(self, function: FunctionValue) -> tuple[str, ...]:
        """The parameters that a function hands straight back, so each caller gets only its own."""
        if function not in self._passed_back:
            names = [_parameter_named(function, value) for value in _returned_options(function)]
            self._passed_back[function] = tuple([name for name in names if name])
        return self._passed_back[function]

    def _returns_cell(self, function: FunctionValue, passed: tuple[str, ...]) -> Cell:
        unit, definition = function.unit, function.definition
        if not passed:
            return self._types.cell_of(self._names.definitions.slot(unit, definition.returns))
        if function.returns is None:
            values = [v for v in _returned_options(function) if not _parameter_named(function, v)]
            for name in passed:
                if name != SELF:
                    variable = definition.variables[name]
                    values += variable.values
                    values += [form.Typed(variable.declared)] if variable.declared else []
            function.returns = self._types.holding(unit, definition.returns.declared, values)
        return function.returns


def _returned_options(function: FunctionValue) -> list[Expression]:
    return [
        option
        for value in function.definition.returns.values
        for option in (value.options if type(value) is form.Either else (value,))
    ]


def _parameter_named(function: FunctionValue, value: Expression) -> str:
    if type(value) is form.Typed and value.type is None and value.of is not None:
        value = value.of
    if type(value) is form.Receiver and function.definition.kind == "method":
        return SELF
    if type(value) is form.Name:
        for parameter in function.definition.parameters:
            if parameter.name == value.name and not parameter.variadic:
                return parameter.name
    return ""


def _is_type(value: Value) -> bool:
    """Whether a value stands for any object of a type, which a function may well make itself."""
    return isinstance(value, Outside) or (isinstance(value, Instance) and not value.exact)


def _promises(invocation: Invocation) -> bool:
    function = invocation.function
    return function is not None and function.definition.returns.declared is not None
