"""Where a call's arguments go: into parameters, fields and type parameters."""

from collections.abc import Iterator

from cartographer.linking.declared import SELF, Types
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.names import Names
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    Bindings,
    CallSite,
    Cell,
    ClassValue,
    Evaluate,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Unit,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Parameter

# A wrapper that forwards its arguments to more functions than this would mix up their data.
_MOST_FORWARDED_TO = 3


class Passing:
    def __init__(
        self, names: Names, hierarchy: Hierarchy, types: Types, solver: Solver, evaluate: Evaluate
    ) -> None:
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._solver, self._evaluate = solver, evaluate
        self._type_variables: dict[FunctionValue, tuple[str, ...]] = {}

    def connect(self, call: CallSite, invocation: Invocation) -> None:
        function, target = invocation.function, invocation.target
        if function is not None:
            if variables := self._variables_of(function):
                invocation.bindings = self._bind(call, invocation, variables)
            callee, receiver = call.site.callee, function.definition.extends
            if receiver and target is function and type(callee) is form.Attribute and callee.of:
                self._pass(call, invocation, function, Parameter(receiver), callee.of)
            if call.site.arguments or call.site.keywords or call.site.rest:
                for parameter, argument in pairs(call, invocation, function):
                    self._pass(call, invocation, function, parameter, argument)
        elif isinstance(target, ClassValue):
            self._fill_fields(call, target)

    def new_instance(self, call: CallSite, cls: ClassValue, *, exact: bool) -> Instance:
        cells = self._fresh_cells(call, len(cls.definition.type_parameters))
        return self._types.instance(cls, tuple(cells), exact=exact)

    def _fresh_cells(self, call: CallSite, count: int) -> list[Cell]:
        """A cell for each type parameter: the stated type argument, or an open one."""
        stated = (call.site.type_arguments or [])[:count]
        cells = [self._types.typed_cell(call.unit, each, self._types.unbound) for each in stated]
        return cells + [Cell() for _ in range(count - len(cells))]

    def _pass(
        self,
        call: CallSite,
        invocation: Invocation,
        function: FunctionValue,
        parameter: Parameter,
        argument: Expression,
    ) -> None:
        unit, variable = function.unit, function.definition.variables[parameter.name]
        bindings, solver = invocation.bindings, self._solver
        variables = self._types.variables_in(unit, variable.declared) if bindings else ()
        if bindings and variables:
            cell = self._types.typed_cell(unit, variable.declared, bindings)
            self._give(call.unit, argument, cell)
            for name in variables:
                if name in bindings.variables and bindings.variables[name] is not cell:
                    solver.feed(bindings.variables[name], solver.demand, cell)
        elif unit.prelude and _holds_function(argument):
            self._give(call.unit, argument, self._types.holding(unit, variable.declared, ()))
        if not unit.prelude and (unit.guest or not call.unit.guest):
            slot = self._names.definitions.slot(unit, variable)
            self._give(call.unit, argument, self._types.cell_of(slot))

    def _give(self, unit: Unit, argument: Expression, cell: Cell) -> None:
        self._solver.feed(cell, self._evaluate, unit, argument)
        # A lambda learns its parameters' types only by meeting the type it is assigned to.
        if cell.inbox is not None and _holds_function(argument):
            self._solver.demand(cell)

    def _fill_fields(self, call: CallSite, cls: ClassValue) -> None:
        if cls.unit.prelude or (call.unit.guest and not cls.unit.guest):
            return
        given = dict(call.site.keywords or {})
        if call.site.arguments:
            fields = [
                name
                for ancestor in reversed(self._names.lineage(cls))
                for name, variable in ancestor.definition.variables.items()
                if variable.declared is not None
            ]
            given.update(zip(fields, call.site.arguments, strict=False))
        for name, argument in given.items():
            for slot in self._hierarchy.declared(cls, name)[:1]:
                if argument is not None:
                    self._give(call.unit, argument, self._types.cell_of(slot))

    def _variables_of(self, function: FunctionValue) -> tuple[str, ...]:
        found = self._type_variables.get(function)
        if found is None:
            definition = function.definition
            variables = [definition.variables[each.name] for each in definition.parameters]
            variables += [definition.variables[definition.extends]] if definition.extends else []
            found = self._type_variables[function] = tuple(
                {
                    name: None
                    for variable in (*variables, definition.returns)
                    if variable.declared is not None
                    for name in self._types.variables_in(function.unit, variable.declared)
                }
            )
        return found

    def _bind(self, call: CallSite, invocation: Invocation, variables: tuple[str, ...]) -> Bindings:
        """The receiver's type arguments, and a new cell for each of the function's own."""
        target, bindings = invocation.target, Bindings()
        if isinstance(target, Method):
            receiver = target.receiver
            if target.unbound and receiver.cls.definition.type_parameters:
                receiver = self.new_instance(call, receiver.cls, exact=False)
            bindings = self._types.view(receiver, target.owner)
        free = [name for name in variables if name not in bindings.variables and name != SELF]
        if not free:
            return bindings
        is_own = invocation.made is None and len(call.site.type_arguments or ()) == len(free) == 1
        cells = self._fresh_cells(call, 1) if is_own else [Cell() for _ in free]
        return Bindings(bindings.variables | dict(zip(free, cells, strict=True)), bindings.receiver)


def pairs(
    call: CallSite, invocation: Invocation, function: FunctionValue
) -> Iterator[tuple[Parameter, Expression]]:
    """Each argument that may hold an object, with the parameter that takes it."""
    parameters, arguments = function.definition.parameters, call.site.arguments[invocation.shift :]
    rest = None if call.site.rest is None or _is_generic_wrapper(call) else call.site.rest
    for position, parameter in enumerate(parameters):
        if parameter.variadic:
            extra = arguments[position:]
            if packed := form.Tuple(tuple(extra)) if any(extra) else rest:
                yield parameter, packed
            break
        if position < len(arguments):
            argument = arguments[position]
            if argument is not None and type(argument) is not form.Text:
                yield parameter, argument
        elif rest is not None:
            yield parameter, form.Part(rest, position - len(arguments))
        else:
            break
    if keywords := call.site.keywords:
        for parameter in parameters:
            argument = keywords.get(parameter.name)
            if argument is not None and type(argument) is not form.Text:
                yield parameter, argument


def _is_generic_wrapper(call: CallSite) -> bool:
    names = {each.function.definition.name for each in call.chosen if each.function}
    return len(names) > _MOST_FORWARDED_TO


def _holds_function(argument: Expression | None) -> bool:
    if type(argument) is form.Tuple:
        return any(map(_holds_function, argument.items))
    if type(argument) is form.Either:
        return any(map(_holds_function, argument.options))
    return type(argument) is form.Defined
