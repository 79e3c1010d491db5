"""Call sites: what each one runs, where its arguments go, and what it returns."""

from collections.abc import Iterator, Sequence

from cartographer.linking.declared import SELF, Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.extensions import Extensions
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.overloads import Overloads, shift
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    Bindings,
    CallSite,
    Cell,
    ClassValue,
    Evaluate,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Outside,
    Subclass,
    Unit,
    Value,
    function_of,
    is_standard,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name
from cartographer.records.facts import Parameter, Site

_MOST_FORWARDED_TO = 3


class Calls:
    def __init__(
        self,
        names: Names,
        hierarchy: Hierarchy,
        types: Types,
        members: Members,
        solver: Solver,
        evaluate: Evaluate,
    ) -> None:
        self.overloads = Overloads(names, hierarchy, types, evaluate)
        self._extensions = Extensions(names, self.overloads, evaluate)
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._members, self._solver, self._evaluate = members, solver, evaluate
        self._type_variables: dict[FunctionValue, tuple[str, ...]] = {}
        self._storing = {
            name
            for cls in names.definitions.classes
            if cls.unit.prelude
            for name, slot in hierarchy.methods(cls).items()
            for function in functions_in(slot)
            if any(variable.declared for variable in function.definition.variables.values())
        }
        self._passed_back: dict[FunctionValue, tuple[str, ...]] = {}

    def at(self, unit: Unit, index: int) -> CallSite:
        call = unit.calls.get(index)
        if call is None:
            call = unit.calls[index] = CallSite(unit, index, unit.facts.sites[index], Cell())
            call.found.pending = [(self._resolve, call)]
        return call

    def result(self, unit: Unit, result: form.Result) -> Sequence[Value]:
        call = unit.calls.get(result.site)
        if call is None:
            site = unit.facts.sites[result.site]
            if site.kind == "operator" and type(site.callee) is form.Attribute:
                owners = self._evaluate(unit, site.callee.of)
                if all(map(is_standard, owners)):
                    name = site.callee.name
                    return [each for owner in owners for each in self._operate(unit, owner, name)]
            call = self.at(unit, result.site)
        if call.result is None:
            call.result = self._solver.cell(self._results, call)
        return self._solver.read(call.result)

    def may_store(self, site: Site) -> bool:
        """Whether an operator can put an argument into a container, as `a[key] = value` does."""
        return bool(site.arguments) and last_name(site.callee) in self._storing

    def _operate(self, unit: Unit, owner: Value, name: str) -> Sequence[Value]:
        """An operator on a prelude container, which needs no call site: its type says it all."""
        if not isinstance(owner, Instance):
            return self._members.get(unit, owner, name) if isinstance(owner, Outside) else ()
        values: list[Value] = []
        for slot in self._hierarchy.declared(owner.cls, name)[:1]:
            bindings = self._types.view(owner, slot.owner or owner.cls)
            for function in functions_in(slot):
                declared = function.definition.returns.declared
                values += self._types.instantiate(slot.unit, declared, bindings)
        return values

    def functions_named_by(self, unit: Unit, argument: Expression | None) -> list[Value]:
        """The functions that an argument spells out, as opposed to those that a variable holds."""
        if type(argument) is form.Defined:
            return [each for each in self._evaluate(unit, argument) if function_of(each)]
        name = last_name(argument).removesuffix("()")
        if name not in self._names.definitions.function_names:
            return []
        values = self._evaluate(unit, argument)
        return [each for each in values if (f := function_of(each)) and f.definition.name == name]

    # What runs

    def _resolve(self, call: CallSite) -> Sequence[Invocation]:
        candidates: list[Invocation] = []
        for value in self._evaluate(call.unit, call.site.callee):
            if isinstance(value, Instance):
                for method in self._members.get(call.unit, value, self._names.layout.call_method):
                    candidates += self._invocations(call, method)
            else:
                candidates += self._invocations(call, value)
        if extensions := self._extensions.chosen(call, candidates):
            candidates = [each for value in extensions for each in self._invocations(call, value)]
        if len(candidates) > 1 and self._names.layout.overloads:
            candidates = self.overloads.choose(call, candidates)
        call.chosen = candidates
        for invocation in candidates:
            if not invocation.connected:
                invocation.connected = True
                self._connect(call, invocation)
        return candidates

    def _invocations(self, call: CallSite, value: Value) -> list[Invocation]:
        known = call.known.get(value)
        if known is None:
            if isinstance(value, (ClassValue, Subclass)):
                known = self._constructions(call, value)
            elif isinstance(value, (FunctionValue, Method, Outside, FunctionType)):
                known = [Invocation(value, function_of(value))]
            else:
                known = []
            call.known[value] = known
        return known

    def _constructions(self, call: CallSite, value: ClassValue | Subclass) -> list[Invocation]:
        cls = value if isinstance(value, ClassValue) else value.cls
        made = self._new_instance(call, cls, exact=value is cls and not cls.is_interface)
        return [
            Invocation(self._members.method(function, made, slot.owner or cls), function, made)
            for name in self._names.layout.constructors
            for slot in self._hierarchy.declared(cls, name)
            for function in functions_in(slot)
        ] or [Invocation(cls, None, made)]

    def _new_instance(self, call: CallSite, cls: ClassValue, *, exact: bool) -> Instance:
        cells = self._fresh_cells(call, len(cls.definition.type_parameters))
        return self._types.instance(cls, tuple(cells), exact=exact)

    def _fresh_cells(self, call: CallSite, count: int) -> list[Cell]:
        """A cell for each type parameter: the stated type argument, or an open one."""
        stated = (call.site.type_arguments or [])[:count]
        cells = [self._types.typed_cell(call.unit, each, self._types.unbound) for each in stated]
        return cells + [Cell() for _ in range(count - len(cells))]

    # Where arguments go

    def _connect(self, call: CallSite, invocation: Invocation) -> None:
        function, target = invocation.function, invocation.target
        if function is not None:
            if variables := self._variables_of(function):
                invocation.bindings = self._bind(call, invocation, variables)
            callee, receiver = call.site.callee, function.definition.extends
            if receiver and target is function and type(callee) is form.Attribute and callee.of:
                self._pass(call, invocation, function, Parameter(receiver), callee.of)
            if call.site.arguments or call.site.keywords or call.site.rest:
                for parameter, argument in _pairs(call, invocation, function):
                    self._pass(call, invocation, function, parameter, argument)
        elif isinstance(target, ClassValue):
            self._fill_fields(call, target)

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
                receiver = self._new_instance(call, receiver.cls, exact=False)
            bindings = self._types.view(receiver, target.owner)
        free = [name for name in variables if name not in bindings.variables and name != SELF]
        if not free:
            return bindings
        is_own = invocation.made is None and len(call.site.type_arguments or ()) == len(free) == 1
        cells = self._fresh_cells(call, 1) if is_own else [Cell() for _ in free]
        return Bindings(bindings.variables | dict(zip(free, cells, strict=True)), bindings.receiver)

    # What comes back

    def _results(self, call: CallSite) -> list[Value]:
        self._solver.read(call.found)
        invocations = call.chosen
        # An override returns what its declaration promises, if that promises anything.
        promised = any(_promises(each) for each in invocations if not _is_override(each))
        values: list[Value] = []
        for invocation in invocations:
            target = invocation.target
            if invocation.made is not None:
                values.append(invocation.made)
            elif isinstance(target, Outside):
                values.append(self._names.world.result(target, call))
            elif isinstance(target, FunctionType):
                values += self._solver.read(target.returns)
            elif invocation.function and not (promised and _is_override(invocation)):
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
        for parameter, argument in _pairs(call, invocation, function):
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
        for _, argument in _pairs(call, invocation, function):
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


def _pairs(
    call: CallSite, invocation: Invocation, function: FunctionValue
) -> Iterator[tuple[Parameter, Expression]]:
    """Each argument that may hold an object, with the parameter that takes it."""
    parameters, arguments = function.definition.parameters, call.site.arguments[shift(invocation) :]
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
    """Whether a site calls so many unrelated functions that forwarding would mix up their data."""
    names = {each.function.definition.name for each in call.chosen if each.function}
    return len(names) > _MOST_FORWARDED_TO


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


def _holds_function(argument: Expression | None) -> bool:
    if type(argument) is form.Tuple:
        return any(map(_holds_function, argument.items))
    if type(argument) is form.Either:
        return any(map(_holds_function, argument.options))
    return type(argument) is form.Defined


def _is_override(invocation: Invocation) -> bool:
    return isinstance(invocation.target, Method) and invocation.target.override


def _promises(invocation: Invocation) -> bool:
    function = invocation.function
    return function is not None and function.definition.returns.declared is not None
