"""Declared types as values. A type argument is a cell, as a container's contents are."""

from collections.abc import Sequence
from math import ceil, log

from cartographer.linking.definitions import functions_in
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.names import Names
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    AliasValue,
    Base,
    Bindings,
    Cell,
    ClassValue,
    Evaluate,
    External,
    Flow,
    FunctionType,
    FunctionValue,
    Instance,
    ModuleValue,
    Slot,
    TypeVariable,
    Unit,
    Value,
    WrittenType,
    function_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression

SELF = "<self>"
# Aliases of aliases, and generic types inside generic types, are unfolded for this many steps.
_DEEPEST = 6
# An alias that mentions more aliases than this counts as several steps, since the work multiplies.
_BRANCHES_PER_STEP = 4
# The types that are not named. The last two are a value's type, as in `typeof x`.
_COMPOSITE = frozenset(
    {form.Either, form.Tuple, form.Signature, form.ClassOf, form.Receiver, form.Typed, form.Text}
)


class Types:
    """Turns declared types into values, and binds the type parameters of generics."""

    def __init__(
        self, names: Names, hierarchy: Hierarchy, solver: Solver, evaluate: Evaluate
    ) -> None:
        self.unbound = Bindings()
        self._names, self._hierarchy = names, hierarchy
        self._solver, self._evaluate = solver, evaluate
        self._tuple = names.standard_class("tuple")
        self._instances: dict[tuple[ClassValue, tuple[Cell, ...], bool], Instance] = {}
        self._alias_bindings: dict[tuple[AliasValue, tuple[Cell, ...]], Bindings] = {}
        self._passed_up: dict[tuple[ClassValue, ClassValue], dict[str, int] | None] = {}
        self._sole_methods: dict[ClassValue, FunctionValue | None] = {}
        self._unified: set[tuple[Value, Value]] = set()
        self._nesting: dict[Cell, int] = {}  # How many generic types were unfolded to make it.
        self._contents: dict[Base, tuple[Cell, ...]] = {}
        self._signatures: dict[tuple[int, Bindings], FunctionType] = {}
        self._unknown: dict[tuple[int, int, Bindings], Cell] = {}
        self._plain_cells: dict[Value, Cell | None] = {}

    # Cells

    def cell_of(self, slot: Slot) -> Cell:
        if slot.cell is None:
            unit, variable = slot.unit, slot.variable
            is_single = len(variable.values) == 1 and variable.declared is None
            fixed = self._fixed(unit, variable.values[0]) if is_single else None
            slot.cell = fixed or self.holding(unit, variable.declared, variable.values)
        return slot.cell

    def _fixed(self, unit: Unit, value: Expression) -> Cell | None:
        """The cell of an import or of a named definition, which nothing else assigns to."""
        if type(value) is form.Imported:
            return self._solver.cell(self._evaluate, unit, value)
        if type(value) is form.Defined:
            defined = unit.defined[value.scope]
            if type(defined) is ModuleValue or defined.definition.name:
                return Cell(tuple(self._evaluate(unit, value)), None, sealed=True, final=True)
        return None

    def holding(
        self, unit: Unit, declared: Expression | None, assigned: Sequence[Expression]
    ) -> Cell:
        if declared is not None and (plain := self._plain(unit, declared)):
            return plain
        evaluate = self._evaluate
        flows = [Flow(evaluate, (unit, each)) for each in assigned if type(each) is not form.Scalar]
        cell = Cell((), flows)
        return cell if declared is None else self._typed(unit, declared, self.unbound, cell)

    def typed_cell(self, unit: Unit, declared: Expression | None, bindings: Bindings) -> Cell:
        """The cell of a type. For a bound type parameter, that is the cell it is bound to."""
        if declared is None:
            return Cell()
        cell = bindings.cells.get(id(declared))
        if cell is None:
            if type(declared) is form.Name or type(declared) is form.Attribute:
                for name in self.variables_in(unit, declared):
                    cell = bindings.variables.get(name)
                if cell := cell or self._plain(unit, declared):
                    return cell
            cell = bindings.cells[id(declared)] = self._typed(unit, declared, bindings, Cell())
            if bindings.variables:
                self._note_nesting(cell, bindings)
        return cell

    def _note_nesting(self, cell: Cell, bindings: Bindings) -> None:
        if not bindings.nesting:
            inner = map(self._nesting.get, bindings.variables.values())
            bindings.nesting = bindings.steps + max(filter(None, inner), default=0)
        self._nesting[cell] = bindings.nesting

    def _typed_cells(
        self, unit: Unit, parts: Sequence[Expression | None], bindings: Bindings
    ) -> tuple[Cell, ...]:
        """The cells of a type's parts. One that is unknown has the same cell each time."""
        cells: tuple[Cell, ...] = ()
        for part in parts:
            if part is not None:
                cell = self.typed_cell(unit, part, bindings)
            elif (key := (id(parts), len(cells), bindings)) in self._unknown:
                cell = self._unknown[key]
            else:
                cell = self._unknown[key] = Cell()
                if bindings.variables:
                    self._note_nesting(cell, bindings)
            cells += (cell,)
        return cells

    def _plain(self, unit: Unit, declared: Expression) -> Cell | None:
        """The cell that all variables of one simple type share. Most in typed code have one."""
        if type(declared) is not form.Name and type(declared) is not form.Attribute:
            return None
        named = self._written(unit, declared).named
        if len(named) != 1 or type(named[0]) not in (ClassValue, External):
            return None
        if named[0] not in self._plain_cells:
            values = tuple(self.instantiate(unit, declared, self.unbound))
            cell = Cell(values, None, sealed=True, final=True, closed=True)
            self._plain_cells[named[0]] = cell if self.fully_describes(values) else None
        return self._plain_cells[named[0]]

    def _typed(self, unit: Unit, declared: Expression, bindings: Bindings, inbox: Cell) -> Cell:
        if self._is_unconstrained(unit, declared):
            return inbox
        cell = Cell(pending=None, inbox=inbox, sealed=True)
        cell.pending = [Flow(self._checked, (cell, unit, declared, bindings))]
        return cell

    def _is_unconstrained(self, unit: Unit, declared: Expression) -> bool:
        """Whether a type is unknown, or a type parameter with no limit. Any value may fit it."""
        if type(declared) is not form.Name:
            return False
        named = self._written(unit, declared).named
        return not named or (type(named[0]) is TypeVariable and named[0].parameter.bound is None)

    def _checked(
        self, cell: Cell, unit: Unit, declared: Expression, bindings: Bindings
    ) -> Sequence[Value]:
        """The declared type, and the assigned values that are more specific than it."""
        expected = self.instantiate(unit, declared, bindings)
        # A type such as `Draft<T>`, which holds a `Draft` of each part, unfolds without end.
        may_unfold = bindings.nesting < _DEEPEST
        is_generic = bindings.variables and self.variables_in(unit, declared)
        if cell.inbox is None or (may_unfold and not is_generic and self.fully_describes(expected)):
            cell.closed = True
            return expected
        assigned = self._solver.read(cell.inbox)
        if not assigned:
            return expected
        for wanted in expected if may_unfold else ():
            for value in assigned:
                self._unify(wanted, value)
        return [*expected, *[value for value in assigned if _adds_to(expected, value)]]

    def fully_describes(self, expected: Sequence[Value]) -> bool:
        """Whether a type leaves nothing to learn from the values that are assigned to it."""
        return bool(expected) and all(map(self._is_complete, expected))

    def _is_complete(self, value: Value) -> bool:
        if type(value) is External:
            return not value.watched
        if type(value) is not Instance or value.cls.is_interface:
            return False
        if value.cls.definition.type_parameters and not value.arguments:
            return not value.cls.unit.prelude
        positions = value.arguments[1:] if value.cls is self._tuple else ()
        return all(map(self._is_closed, positions or value.arguments))

    def stated_in(self, cell: Cell) -> Sequence[Value]:
        """The values of a type argument that is written out, as opposed to inferred."""
        return self._solver.read(cell) if self._is_closed(cell) else ()

    def _is_closed(self, cell: Cell) -> bool:
        if cell.inbox is not None:
            self._solver.peek(cell)
        return cell.closed and cell.final

    # Types to values

    def instantiate(
        self, unit: Unit, declared: Expression | None, bindings: Bindings, depth: int = 0
    ) -> Sequence[Value]:
        """The values that a type describes."""
        if type(declared) in _COMPOSITE:
            return self._composite(unit, declared, bindings, depth)
        values: list[Value] = []
        for named in self._written(unit, declared).named if depth < _DEEPEST else ():
            if type(named) is External:
                values.append(self._names.externals.instance(named))
            elif type(named) is TypeVariable:
                values += self._bound_to(named, bindings, depth + 1)
            else:
                parts = declared.arguments if type(declared) is form.Applied else ()
                arguments = self._typed_cells(unit, parts, bindings) if parts else ()
                if type(named) is ClassValue:
                    values.append(self.instance(named, arguments))
                elif type(named) is AliasValue:
                    values += self._expanded(named, arguments, depth)
        return values

    def _composite(
        self, unit: Unit, declared: Expression | None, bindings: Bindings, depth: int
    ) -> Sequence[Value]:
        if type(declared) is form.Signature:
            return (self._signature(unit, declared, bindings),)
        if type(declared) is form.Either:
            values: list[Value] = []
            for option in declared.options:
                values += self.instantiate(unit, option, bindings, depth)
            return values
        if type(declared) is form.Tuple:
            return self.tuple_of(self._typed_cells(unit, declared.items, bindings))
        if type(declared) is form.ClassOf:
            instances = self.instantiate(unit, declared.of, bindings, depth)
            return [each.cls.subclass for each in instances if type(each) is Instance]
        if type(declared) is form.Receiver and bindings.receiver:
            return (bindings.receiver,)
        return self._evaluate(unit, declared)

    def _bound_to(self, variable: TypeVariable, bindings: Bindings, depth: int) -> Sequence[Value]:
        """What a type parameter is bound to, or else the type that limits it."""
        cell, limit = bindings.variables.get(variable.parameter.name), variable.parameter.bound
        values = self._solver.read(cell) if cell else ()
        if values or limit is None:
            return values
        return self.instantiate(variable.unit, limit, self.unbound, depth)

    def _expanded(
        self, named: AliasValue, arguments: tuple[Cell, ...], depth: int
    ) -> Sequence[Value]:
        unit, meant = named.unit, named.alias.type
        parameters = named.alias.parameters or self.variables_in(unit, meant)
        key = (named, arguments[: len(parameters)])
        inner = self._alias_bindings.get(key)
        if inner is None:
            branches = max(self._aliases_in(unit, meant), _BRANCHES_PER_STEP)
            steps = min(ceil(log(branches, _BRANCHES_PER_STEP)), _DEEPEST - 1)
            variables = dict(zip(parameters, arguments, strict=False))
            inner = self._alias_bindings[key] = Bindings(variables, steps=steps)
        return self.instantiate(unit, meant, inner, depth + inner.steps)

    def _aliases_in(self, unit: Unit, declared: Expression | None) -> int:
        is_alias = AliasValue in map(type, self._written(unit, declared).named)
        return is_alias + sum([self._aliases_in(unit, part) for part in _parts(declared)])

    def instance(
        self, cls: ClassValue, arguments: tuple[Cell, ...] = (), *, exact: bool = False
    ) -> Instance:
        if not arguments and not exact:
            return cls.instance
        key = (cls, arguments, exact)
        instance = self._instances.get(key)
        if instance is None:
            instance = self._instances[key] = Instance(cls, arguments, exact)
        return instance

    def tuple_of(self, items: Sequence[Cell]) -> Sequence[Value]:
        """A tuple's first argument is all of its items, and the rest are its positions."""
        if self._tuple is None:
            return ()
        key = (self._tuple, tuple(items), False)
        if key not in self._instances:
            union = Cell(pending=[Flow(self._solver.read, (item,)) for item in items])
            self._instances[key] = Instance(self._tuple, (union, *items))
        return (self._instances[key],)

    def part(self, value: Instance, position: int) -> Sequence[Value] | None:
        """One position of a tuple, or None if the value is no tuple."""
        if (
            position == form.ANY_POSITION
            or value.cls is not self._tuple
            or len(value.arguments) < 2
        ):
            return None
        cells = value.arguments[1:]
        return self._solver.read(cells[position]) if position < len(cells) else ()

    def _signature(self, unit: Unit, declared: form.Signature, bindings: Bindings) -> FunctionType:
        key = (id(declared), bindings)
        if key not in self._signatures:
            parameters = self._typed_cells(unit, declared.parameters, bindings)
            returns = self.typed_cell(unit, declared.returns, bindings)
            self._signatures[key] = FunctionType(parameters, returns)
        return self._signatures[key]

    # Generics

    def variables_in(self, unit: Unit, declared: Expression | None) -> tuple[str, ...]:
        """The type parameters that a type mentions, with `SELF` for the receiver's type."""
        return self._written(unit, declared).variables

    def _written(self, unit: Unit, declared: Expression | None) -> WrittenType:
        written = unit.types.get(id(declared))
        if written is None:
            named = () if type(declared) in _COMPOSITE else self._names.resolve(unit, declared)
            names = [SELF] if type(declared) is form.Receiver else []
            if type(declared) is form.Name or type(declared) is form.Attribute:
                names = [each.parameter.name for each in named if type(each) is TypeVariable]
            else:
                for part in _parts(declared):
                    names += self._written(unit, part).variables
            variables = tuple(dict.fromkeys(names) if len(names) > 1 else names)
            written = unit.types[id(declared)] = WrittenType(named, variables)
        return written

    def view(self, instance: Instance, owner: ClassValue) -> Bindings:
        """What the type parameters of one of an instance's ancestors stand for."""
        if instance.views is None:
            instance.views = {}
        bindings = instance.views.get(owner)
        if bindings is None:
            bindings = instance.views[owner] = Bindings(receiver=instance)
            parameters = owner.definition.type_parameters
            if parameters and owner is instance.cls:
                bindings.variables = dict(zip(parameters, instance.arguments, strict=False))
            elif parameters:
                bindings.variables = self._inherited(instance, owner)
        return bindings

    def _inherited(self, instance: Instance, owner: ClassValue) -> dict[str, Cell]:
        """Most classes just pass their type arguments up, so one trial serves every instance."""
        cls, count = instance.cls, len(instance.cls.definition.type_parameters)
        if count and cls.unit.prelude and not instance.arguments:
            return {}  # A bare `list` stands for all lists, which must not share their contents.
        if (cls, owner) not in self._passed_up:
            trial = tuple([Cell() for _ in range(count)])
            found = self._through_bases(Instance(cls, trial), owner)
            places = {name: trial.index(cell) for name, cell in found.items() if cell in trial}
            self._passed_up[cls, owner] = places if len(places) == len(found) else None
        passed_up = self._passed_up[cls, owner]
        if passed_up is None or len(instance.arguments) < count:
            return self._through_bases(instance, owner)
        return {name: instance.arguments[place] for name, place in passed_up.items()}

    def _through_bases(self, instance: Instance, owner: ClassValue) -> dict[str, Cell]:
        own = self.view(instance, instance.cls)
        ancestors = self._names.lineage(instance.cls)
        for base in self._names.bases(instance.cls):
            lineage = self._names.lineage(base.cls)
            if owner in lineage and len(lineage) < len(ancestors):
                for parent in self.instantiate(base.unit, base.expression, own):
                    if isinstance(parent, Instance) and parent.cls is base.cls:
                        return self.view(self._with_contents(parent, base), owner).variables
        return {}

    def _with_contents(self, parent: Instance, base: Base) -> Instance:
        """A class that extends a bare container, as `class Path(list)` does, has its own items."""
        parameters = parent.cls.definition.type_parameters
        if parent.arguments or not parameters or not parent.cls.unit.prelude or base.unit.prelude:
            return parent
        if base not in self._contents:
            self._contents[base] = tuple([Cell() for _ in parameters])
        return self.instance(parent.cls, self._contents[base])

    def _unify(self, expected: Value, value: Value) -> None:
        """Let what is known of a value fill the open parts of the type it is assigned to."""
        if type(expected) is Instance and type(value) is Instance:
            if not expected.arguments or expected is value or (expected, value) in self._unified:
                return
            self._unified.add((expected, value))
            sources = value.arguments
            if value.cls is not expected.cls:
                variables = self.view(value, expected.cls).variables
                sources = tuple(variables.values())
            for source, target in zip(sources, expected.arguments, strict=False):
                self._solver.copy(source, target)
                if target.inbox is not None:
                    # It may hold type parameters of its own, as `Iterable[tuple[K, V]]` does.
                    self._solver.demand(target)
        elif (function := function_of(value)) and (expected, value) not in self._unified:
            self._unified.add((expected, value))
            if signature := self.signature_of(expected):
                self._unify_function(signature, function)

    def _unify_function(self, signature: FunctionType, function: FunctionValue) -> None:
        definition = function.definition
        for source, parameter in zip(signature.parameters, definition.parameters, strict=False):
            slot = self._names.definitions.slot(function.unit, definition.variables[parameter.name])
            if slot.variable.declared is None:
                self._solver.copy(source, self.cell_of(slot))
        self._solver.feed(signature.returns, self._returned_by, function)
        if signature.returns.inbox is not None:
            self._solver.demand(signature.returns)

    def _returned_by(self, function: FunctionValue) -> Sequence[Value]:
        returns = function.definition.returns
        slot = self._names.definitions.slot(function.unit, returns)
        return self._solver.read(self.cell_of(slot))

    def signature_of(self, value: Value) -> FunctionType | None:
        """A function type, or an interface with one method that a function can stand in for."""
        if isinstance(value, FunctionType):
            return value
        if not isinstance(value, Instance) or not value.cls.is_interface:
            return None
        method = self._sole_method(value.cls)
        if method is None:
            return None
        unit, definition = method.unit, method.definition
        owner = unit.defined.get(definition.parent, value.cls)
        bindings = self.view(value, owner if isinstance(owner, ClassValue) else value.cls)
        declared = [definition.variables[each.name].declared for each in definition.parameters]
        return FunctionType(
            tuple([self.typed_cell(unit, each, bindings) for each in declared]),
            self.typed_cell(unit, definition.returns.declared, bindings),
        )

    def _sole_method(self, interface: ClassValue) -> FunctionValue | None:
        if interface not in self._sole_methods:
            methods = self._hierarchy.methods(interface)
            call = methods.get(self._names.layout.call_method)
            slots = [call] if call else methods.values()
            abstract = [f for slot in slots for f in functions_in(slot) if f.definition.abstract]
            is_sole = len(abstract) == 1 or (call and abstract)
            self._sole_methods[interface] = abstract[0] if is_sole else None
        return self._sole_methods[interface]


def _adds_to(expected: Sequence[Value], value: Value) -> bool:
    """Whether an assigned value tells a call more than the declared type and its subtypes do."""
    if isinstance(value, External):
        return not expected
    if not isinstance(value, Instance) or value.cls.definition.kind == "object":
        return True
    if value.cls.unit.prelude:
        return not any(isinstance(each, Instance) and each.arguments for each in expected)
    return not any(isinstance(each, Instance) and not each.cls.unit.prelude for each in expected)


def _parts(declared: Expression | None) -> Sequence[Expression | None]:
    if type(declared) is form.Applied:
        return declared.arguments
    if type(declared) is form.Either:
        return declared.options
    if type(declared) is form.Tuple:
        return declared.items
    if type(declared) is form.Signature:
        return (*declared.parameters, declared.returns)
    return (declared.of,) if type(declared) is form.ClassOf else ()
