"""Where a call's arguments go: into parameters, fields and type parameters."""

from collections.abc import Sequence

from cartographer.linking.declared import SELF, Types
from cartographer.linking.externals import CALLED
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.labels import arguments_by_parameter, is_labelled
from cartographer.linking.names import Names
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    Bindings,
    CallSite,
    Cell,
    ClassValue,
    Evaluate,
    External,
    FunctionValue,
    Inlet,
    Instance,
    Intake,
    Invocation,
    Method,
    Unit,
    Value,
    first_parameter,
    function_of,
)
from cartographer.linking.visitors import Visitors
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Site, Variable

# A wrapper of more functions than this would mix up their arguments and their results.
_MOST_FORWARDED_TO = 3
_NO_INTAKE = Intake({}, ())
_NO_OBJECT = frozenset({form.Text, form.Scalar})


class Passing:
    """Connects a call's arguments to the parameters of each function that it runs."""

    def __init__(
        self, names: Names, hierarchy: Hierarchy, types: Types, solver: Solver, evaluate: Evaluate
    ) -> None:
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._solver, self._evaluate = solver, evaluate
        self._visitors = Visitors(names, evaluate)

    def connect(self, call: CallSite, invocation: Invocation, is_shared: bool) -> None:
        """Pass a call's arguments. With `is_shared`, its site runs many unrelated functions."""
        function, made = invocation.function, invocation.made
        intake = _NO_INTAKE if function is None else function.intake or self._intake(function)
        bindings = None
        if intake.variables or (made and made.cls.definition.type_parameters):
            if call.bindings is None:
                call.bindings = {}
            elif invocation in call.bindings:
                return
            bindings = call.bindings[invocation] = self._bind(call, invocation, intake.variables)
        if function and intake.inlets:
            self._pass_all(call, invocation, function, intake.inlets, bindings, is_shared)
        elif made and not function:
            self._fill_fields(call, made.cls)
        elif type(invocation.target) is External:
            for rule in invocation.target.described:
                if rule.callback_type and (callback := _argument_at(call.site, rule.callback)):
                    given = self._names.externals.named(rule.callback_type + CALLED)
                    self._solver.run(self._call_back, call.unit, callback, given)

    def _pass_all(
        self,
        call: CallSite,
        invocation: Invocation,
        function: FunctionValue,
        inlets: dict[str, Inlet],
        bindings: Bindings | None,
        is_shared: bool,
    ) -> None:
        unit, callee, receiver = call.unit, call.site.callee, function.definition.extends
        is_extension = receiver in inlets and invocation.target is function
        if is_extension and type(callee) is form.Attribute and callee.of:
            self._pass(unit, callee.of, function.unit, inlets[receiver], bindings)
        if call.site.kind == "decorator" and not function.unit.prelude:
            self._solver.run(self._wrap, call)
        visited = self._visitors.visited_by(function) if is_shared and not unit.guest else ()
        for name, argument in pairs(call.site, invocation, function, is_shared):
            inlet = inlets.get(name)
            if inlet and inlet.cell and visited:
                self._solver.feed(inlet.cell, self._visitors.narrowed, unit, argument, visited)
            elif inlet:
                self._pass(unit, argument, function.unit, inlet, bindings)

    def _call_back(self, unit: Unit, callback: Expression, argument: External) -> None:
        """A library calls a function that it was given, with an object of its own."""
        for function in filter(None, map(function_of, self._evaluate(unit, callback))):
            self._give_first(function, argument)

    def _wrap(self, decorator: CallSite) -> None:
        """The wrapper that takes a method's place is given its receiver, if it names one."""
        unit, method = decorator.unit, _argument_at(decorator.site, "0")
        receiver = self._names.layout.receiver_name
        scope = unit.facts.scopes[method.scope].parent if type(method) is form.Defined else 0
        if type(cls := unit.defined.get(scope)) is ClassValue and not unit.guest:
            for wrapper in self._evaluate(unit, form.Result(decorator.index)):
                if type(wrapper) is FunctionValue and first_parameter(wrapper) == receiver:
                    self._give_first(wrapper, cls.instance)

    def _give_first(self, function: FunctionValue, argument: Value) -> None:
        if variable := function.definition.variables.get(first_parameter(function)):
            cell = self._types.cell_of(self._names.definitions.slot(function.unit, variable))
            self._solver.feed(cell, tuple, (argument,))

    def _intake(self, function: FunctionValue) -> Intake:
        unit, definition = function.unit, function.definition
        names = [parameter.name for parameter in definition.parameters]
        inlets: dict[str, Inlet] = {}
        mentioned: list[str] = []
        for name in (*names, definition.extends) if definition.extends else names:
            if inlet := self._inlet(unit, definition.variables[name]):
                inlets[name] = inlet
                mentioned += inlet.variables
        if definition.returns.declared is not None:
            mentioned += self._types.variables_in(unit, definition.returns.declared)
        variables = tuple(dict.fromkeys(mentioned)) if mentioned else ()
        function.intake = Intake(inlets, variables) if inlets or variables else _NO_INTAKE
        return function.intake

    def _inlet(self, unit: Unit, parameter: Variable) -> Inlet | None:
        declared = parameter.declared
        variables = () if declared is None else self._types.variables_in(unit, declared)
        if unit.prelude:
            # It has no body to use an argument, so only its declared type can.
            return Inlet(declared, variables, None) if declared else None
        cell = self._types.cell_of(self._names.definitions.slot(unit, parameter))
        is_open = not (cell.inbox or cell).sealed
        return Inlet(declared, variables, cell) if is_open or variables else None

    def _new_instance(self, call: CallSite, cls: ClassValue, *, exact: bool) -> Instance:
        cells = self._fresh_cells(call, len(cls.definition.type_parameters))
        return self._types.instance(cls, tuple(cells), exact=exact)

    def _fresh_cells(self, call: CallSite, count: int) -> list[Cell]:
        """A cell for each type parameter: the stated type argument, or an open one."""
        stated = (call.site.type_arguments or [])[:count]
        cells = [self._types.typed_cell(call.unit, each, self._types.unbound) for each in stated]
        return cells + [Cell() for _ in range(count - len(cells))]

    def _pass(
        self,
        caller: Unit,
        argument: Expression,
        callee: Unit,
        inlet: Inlet,
        bindings: Bindings | None,
    ) -> None:
        if bindings and inlet.variables:
            cell = self._types.typed_cell(callee, inlet.declared, bindings)
            self._give(caller, argument, cell)
            for name in inlet.variables:
                bound = bindings.variables.get(name)
                if bound is not None and bound is not cell:
                    self._solver.feed(bound, self._solver.demand, cell)
        elif callee.prelude and _holds_function(argument):
            self._give(caller, argument, self._types.holding(callee, inlet.declared, ()))
        if inlet.cell and (callee.guest or not caller.guest):
            self._give(caller, argument, inlet.cell)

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
            fields = (
                name
                for ancestor in reversed(self._names.lineage(cls))
                for name, variable in ancestor.definition.variables.items()
                if variable.declared is not None
            )
            given.update(zip(fields, call.site.arguments, strict=False))
        for name, argument in given.items():
            for slot in self._hierarchy.declared(cls, name)[:1]:
                if argument is not None:
                    self._give(call.unit, argument, self._types.cell_of(slot))

    def _bind(self, call: CallSite, invocation: Invocation, variables: tuple[str, ...]) -> Bindings:
        """The receiver's type arguments, and a new cell for each of the function's own."""
        target, made = invocation.target, invocation.made
        if made is not None:
            made = self._new_instance(call, made.cls, exact=made.exact)
            bindings = self._types.view(made, target.owner if type(target) is Method else made.cls)
        elif type(target) is Method:
            receiver = target.receiver
            if target.unbound and receiver.cls.definition.type_parameters:
                receiver = self._new_instance(call, receiver.cls, exact=False)
            bindings = self._types.view(receiver, target.owner)
        else:
            bindings = self._types.unbound
        free = {
            name: Cell() for name in variables if name not in bindings.variables and name != SELF
        }
        if not free:
            return bindings
        if made is None and len(call.site.type_arguments or ()) == len(free) == 1:
            free = dict.fromkeys(free, self._fresh_cells(call, 1)[0])
        return Bindings(bindings.variables | free, bindings.receiver)


def pairs(
    site: Site, invocation: Invocation, function: FunctionValue, is_shared: bool
) -> list[tuple[str, Expression]]:
    """Each argument that may hold an object, with the name of the parameter that takes it."""
    parameters = function.definition.parameters
    if is_labelled(function.definition) and (
        matched := arguments_by_parameter(site, function.definition)
    ):
        return [(name, each) for name, each in matched.items() if each and _may_be_object(each)]
    arguments, position = site.arguments, invocation.shift
    rest = None if is_shared else site.rest
    given = len(arguments)
    found: list[tuple[str, Expression]] = []
    for parameter in parameters:
        if parameter.variadic:
            extra = arguments[position:]
            if packed := form.Tuple(tuple(extra)) if any(extra) else rest:
                found.append((parameter.name, packed))
            break
        if position < given:
            argument = arguments[position]
            if type(argument) not in _NO_OBJECT and argument is not None:
                found.append((parameter.name, argument))
        elif rest is not None:
            found.append((parameter.name, form.Part(rest, position - max(given, invocation.shift))))
        else:
            break
        position += 1
    if keywords := site.keywords:
        for parameter in parameters:
            argument = keywords.get(parameter.name)
            if type(argument) not in _NO_OBJECT and argument is not None:
                found.append((parameter.name, argument))
    return found


def _may_be_object(argument: Expression) -> bool:
    return type(argument) not in _NO_OBJECT


def is_generic_wrapper(chosen: Sequence[Invocation]) -> bool:
    """Whether a site runs many unrelated functions, as the inside of a decorator does."""
    if len(chosen) <= _MOST_FORWARDED_TO:
        return False
    functions = [each.function for each in chosen if each.function]
    return len({each.definition.name or each for each in functions}) > _MOST_FORWARDED_TO


def _holds_function(argument: Expression | None) -> bool:
    if type(argument) is form.Tuple or type(argument) is form.Collection:
        return any(map(_holds_function, argument.items))
    if type(argument) is form.Either:
        return any(map(_holds_function, argument.options))
    return type(argument) is form.Defined


def _argument_at(site: Site, place: str) -> Expression | None:
    """By position, which may count from the end, or by keyword."""
    if not place.removeprefix("-").isdecimal():
        return (site.keywords or {}).get(place)
    position, arguments = int(place), site.arguments
    return arguments[position] if -len(arguments) <= position < len(arguments) else None
