"""What a call gives back."""

from collections.abc import Sequence

from cartographer.linking.calls import Calls
from cartographer.linking.declared import SELF, Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.elements import Elements
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.passing import is_generic_wrapper, pairs
from cartographer.linking.solver import Solver
from cartographer.linking.tables import Tables
from cartographer.linking.values import (
    Bindings,
    CallSite,
    Cell,
    ClassValue,
    Evaluate,
    External,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Unit,
    Value,
    function_of,
    is_standard,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, plain_name


class Results:
    """Evaluates a call to the values that it may return."""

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
        self._elements = Elements(names, hierarchy, types, solver, evaluate)
        self.tables = Tables(types, solver, evaluate)

    def of(self, unit: Unit, result: form.Result) -> Sequence[Value]:
        call = unit.calls[result.site]
        if call is None:
            site = unit.facts.sites[result.site]
            is_operator = site.kind == "operator" and not self._calls.may_store(site)
            if is_operator and type(site.callee) is form.Attribute:
                owners = self._evaluate(unit, site.callee.of)
                if all(map(is_standard, owners)):
                    values = self._operate(unit, owners, site.callee.name)
                    return self.tables.looked_up(unit, site, owners, values)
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

    def _operate(self, unit: Unit, owners: Sequence[Value], name: str) -> Sequence[Value]:
        """An operator on standard containers. Their types give the result without a call site."""
        externals = self._names.externals
        values: list[Value] = []
        for owner in owners:
            if type(owner) is Instance:
                cells = owner.results = owner.results or {}
                if name not in cells:
                    cells[name] = self._solver.cell(self._declared_result, owner, name)
                values += self._solver.read(cells[name])
            elif type(owner) is External:
                for member in self._members.get(unit, owner, name):
                    stated = type(member) is External and externals.stated_result(member)
                    values.append(stated or member)
        return values

    def _declared_result(self, owner: Instance, name: str) -> Sequence[Value]:
        values: list[Value] = []
        for slot in self._hierarchy.declared(owner.cls, name)[:1]:
            bindings = self._types.view(owner, slot.owner or owner.cls)
            for function in functions_in(slot):
                declared = function.definition.returns.declared
                values += self._types.instantiate(slot.unit, declared, bindings)
        return values

    def _results(self, call: CallSite) -> Sequence[Value]:
        chosen: tuple[Invocation, ...] = self._solver.read(call)
        # If the overridden method declares its result, the overrides' results are not read.
        is_declared = len(chosen) > 1 and any(map(_declares_result, chosen))
        is_external = True
        values: list[Value] = []
        for invocation in chosen:
            target, made = invocation.target, invocation.made
            if made is None and type(target) is External:
                values.append(self._names.externals.result(target, call))
                for rule in target.described:
                    if rule.returns_element:
                        values += self._elements.returned_by(call, rule.returns_element)
                continue
            is_external = False
            bindings = call.bindings.get(invocation) if call.bindings else None
            if made is not None:
                values.append(bindings.receiver if bindings and bindings.receiver else made)
            elif type(target) is FunctionType:
                values += self._solver.read(target.returns)
            elif invocation.function and not (is_declared and invocation.is_override):
                values += self._returned(call, invocation, invocation.function, bindings)
        if call.site.also_returns is not None:
            values += self._evaluate(call.unit, call.site.also_returns)
        if is_generic_wrapper(chosen):
            # Unrelated callees may return the same kind of object, but hardly the same function.
            return [value for value in values if type(value) in (Instance, External)]
        if is_external and call.site.arguments:
            values += self._wrapped(call.unit, call.site.callee, call.site.arguments[0])
        if is_external or len(values) < 2:
            return values
        receivers = [
            each.target.receiver if type(each.target) is Method else None for each in chosen
        ]
        return self.tables.looked_up(call.unit, call.site, receivers, values)

    def _wrapped(
        self, unit: Unit, wrapper: Expression | None, argument: Expression | None
    ) -> list[Value]:
        """What an unknown wrapper passes through: `memoize(function)`, `connect(state)(Class)`."""
        wrapped = self.functions_named_by(unit, argument)
        # A plain call that takes a class, such as `query(User)`, seldom gives it back.
        if type(wrapper) is form.Result:
            named = self._names.resolve(unit, argument)
            wrapped += [
                each for each in named if type(each) is ClassValue and not each.is_interface
            ]
        return wrapped

    def _returned(
        self,
        call: CallSite,
        invocation: Invocation,
        function: FunctionValue,
        bindings: Bindings | None,
    ) -> Sequence[Value]:
        unit, returns = function.unit, function.definition.returns
        values: Sequence[Value] = ()
        if bindings and self._types.variables_in(unit, returns.declared):
            values = self._types.instantiate(unit, returns.declared, bindings)
            if values or unit.prelude:
                return values
        values = self._solver.read(function.returns or self._returns_cell(function))
        if not all(map(_is_type, values)):
            values = self._without_others_arguments(call, invocation, function, values)
        passed = function.passed_back
        if not passed or (returns.declared is not None and self._types.fully_describes(values)):
            return values
        values = list(values)
        if SELF in passed and type(invocation.target) is Method:
            values.append(invocation.target.receiver)
        for name, argument in _pairs(call, invocation, function):
            if name in passed:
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
        foreign: set[Value] = set()
        for name, inlet in function.intake.inlets.items() if function.intake else ():
            assigned = function.definition.variables[name].values
            if inlet.cell and form.Result not in map(type, assigned):
                foreign.update(self._solver.peek(inlet.cell.inbox or inlet.cell))
        if foreign.isdisjoint(values):
            return values
        for _, argument in _pairs(call, invocation, function):
            foreign.difference_update(self._evaluate(call.unit, argument))
        return [value for value in values if value not in foreign or _is_type(value)]

    def _returns_cell(self, function: FunctionValue) -> Cell:
        """A function's results, less the parameters that it returns: each caller gets its own."""
        unit, definition = function.unit, function.definition
        values: list[Expression] = []
        for option in _returned_options(function):
            if name := _parameter_named(function, option):
                function.passed_back += (name,)
            else:
                values.append(option)
        for name in function.passed_back:
            if name != SELF:
                variable = definition.variables[name]
                values += variable.values
                values += [form.Typed(variable.declared)] if variable.declared else []
        if function.passed_back:
            function.returns = self._types.holding(unit, definition.returns.declared, values)
        else:
            slot = self._names.definitions.slot(unit, definition.returns)
            function.returns = self._types.cell_of(slot)
        return function.returns


def _pairs(
    call: CallSite, invocation: Invocation, function: FunctionValue
) -> list[tuple[str, Expression]]:
    is_shared = call.site.rest is not None and is_generic_wrapper(call.chosen)
    return pairs(call.site, invocation, function, is_shared)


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
    return type(value) is External or (type(value) is Instance and not value.exact)


def _declares_result(invocation: Invocation) -> bool:
    function = invocation.function
    if function is None or invocation.is_override:
        return False
    return function.definition.returns.declared is not None
