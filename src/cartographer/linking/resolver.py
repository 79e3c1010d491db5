"""The shared resolver: evaluates any language's expressions to the values they may hold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

from cartographer.frameworks.rules import Rule
from cartographer.linking.calls import Calls
from cartographer.linking.declared import Types
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.limits import FULL, Limits
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.results import Results
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    Cell,
    ClassValue,
    External,
    Instance,
    Slot,
    Subclass,
    Unit,
    Value,
    is_standard,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Function
from cartographer.records.layout import Layout

# The member of a prelude class that `await` gives.
_AWAITED = "awaited"
_ANY_TEXT = form.Text("")
_ROWS = frozenset({form.Tuple, form.Collection})
_STANDARD = _ROWS | {form.Text, form.Scalar, form.Container}

_Literal = form.Container | form.Collection | form.Tuple


class Resolver:
    """The points-to analysis: finds the values that each expression of a dialect may hold."""

    def __init__(
        self, units: Sequence[Unit], prelude: Unit, layout: Layout, rules: Sequence[Rule]
    ) -> None:
        self.units, self.layout = [unit for unit in units if not unit.borrowed], layout
        self.names = names = Names(units, prelude, layout, rules)
        self.hierarchy = hierarchy = Hierarchy(names)
        limits = Limits(names, lambda cell: self.solver.read(cell))
        self.solver = solver = Solver(limits.admitted)
        self.types = types = Types(names, hierarchy, solver, self.evaluate)
        self.members = members = Members(units, names, hierarchy, types, solver, self.evaluate)
        self.calls = Calls(names, hierarchy, types, members, solver, self.evaluate)
        self.results = Results(names, hierarchy, types, members, self.calls, solver, self.evaluate)
        # Keyed by identity, since two equal literals are two objects. The key is kept alive.
        self._literals: dict[int, tuple[Expression, Sequence[Value]]] = {}
        self._standard_class = cache(names.standard_class)
        self._supers: dict[ClassValue, Instance] = {}
        self._text_type = form.Name(layout.text_type, 0)
        self._text = types.instantiate(prelude, self._text_type, types.unbound)
        self._handlers: dict[type, Callable[[Unit, Any], Sequence[Value]]] = {
            form.Result: self.results.of,
            form.Defined: self._defined,
            form.Imported: lambda unit, each: members.read(names.imported(unit, each.index)),
            form.Receiver: self._receiver,
            form.Super: self._super,
            form.ClassOf: self._class_of,
            form.Either: self._either,
            form.Text: lambda unit, text: self._text,
            form.Join: self._join,
            form.Container: self._literal,
            form.Collection: self._literal,
            form.Tuple: self._literal,
            form.Part: self._part,
            form.Matching: self._matching,
            form.Await: self._await,
            form.Typed: self._typed,
            form.Applied: lambda unit, applied: self.evaluate(unit, applied.of),
            form.Alias: self._alias,
        }

    def run(self) -> None:
        """Resolve every call site that can lead into the repository or move a value."""
        solver, calls, is_member_name = self.solver, self.calls, self.hierarchy.is_member_name
        operations: list[tuple[Unit, Expression | None, list[int]]] = []
        for unit in self.units:
            self._type_assigned_lambdas(unit)
            by_operand: dict[Expression | None, list[int]] = defaultdict(list)
            for index, site in enumerate(unit.facts.sites):
                if site.kind != "operator" or calls.may_store(site):
                    solver.peek(calls.at(unit, index))
                elif type(callee := site.callee) is form.Attribute and is_member_name(callee.name):
                    by_operand[callee.of].append(index)
            operations += [
                (unit, operand, sites)
                for operand, sites in by_operand.items()
                if type(operand) not in _STANDARD
            ]
        solver.settle()
        # By now most operands have all their values, so most are looked at only once.
        for operation in operations:
            solver.run(self._operate, *operation)
        solver.settle()
        solver.freeze()

    def _operate(self, unit: Unit, operand: Expression | None, sites: list[int]) -> None:
        """Most operators work on strings, numbers and lists, and so need no call site."""
        if not all(map(is_standard, self.evaluate(unit, operand))):
            for index in sites:
                self.solver.demand(self.calls.at(unit, index))

    def evaluate(self, unit: Unit, expression: Expression | None) -> Sequence[Value]:
        if type(expression) is form.Name:
            found = self.names.lookup(unit, expression)
            if type(found) is ClassValue:
                return self.members.get(unit, found.instance, expression.name)
            if len(found) == 1 and type(slot := found[0]) is Slot:
                return self.solver.read(slot.cell or self.types.cell_of(slot))
            return self.members.read(found)
        if type(expression) is form.Attribute:
            owners = self.evaluate(unit, expression.of)
            if len(owners) == 1:
                return self.members.get(unit, owners[0], expression.name)
            return self._members_of(unit, owners, expression.name) if owners else ()
        handler = self._handlers.get(type(expression))
        return handler(unit, expression) if handler else ()

    def _type_assigned_lambdas(self, unit: Unit) -> None:
        """A lambda that is assigned or returned gets its parameters' types from the target."""
        for scope in unit.facts.scopes:
            own = scope.variables.values()
            for variable in (*own, scope.returns) if type(scope) is Function else own:
                assigned = variable.values
                if variable.declared and assigned and form.Defined in map(type, assigned):
                    slot = self.names.definitions.slot(unit, variable)
                    self.solver.demand(self.types.cell_of(slot))

    def _members_of(self, unit: Unit, owners: Sequence[Value], name: str) -> Sequence[Value]:
        values: list[Value] = []
        for owner in owners:
            values += self.members.get(unit, owner, name)
        return tuple(dict.fromkeys(values)) if len(values) > 1 else values

    def _defined(self, unit: Unit, defined: form.Defined) -> Sequence[Value]:
        value = unit.defined[defined.scope]
        if type(value) is ClassValue and value.definition.kind == "object":
            return (self.types.instance(value, exact=True),)
        return (value,)

    def _receiver(self, unit: Unit, receiver: form.Receiver) -> Sequence[Value]:
        cls = unit.defined[receiver.scope]
        return (cls.instance,) if isinstance(cls, ClassValue) else ()

    def _super(self, unit: Unit, expression: form.Super) -> Sequence[Value]:
        cls = unit.defined[expression.scope]
        if not isinstance(cls, ClassValue):
            return ()
        if cls not in self._supers:
            self._supers[cls] = Instance(cls, is_super=True)
        return (self._supers[cls],)

    def _class_of(self, unit: Unit, expression: form.ClassOf) -> Sequence[Value]:
        return [
            value.cls if value.exact else value.cls.subclass
            for value in self.evaluate(unit, expression.of)
            if isinstance(value, Instance)
        ]

    def _either(self, unit: Unit, either: form.Either) -> Sequence[Value]:
        values: list[Value] = []
        for option in either.options:
            values += self.evaluate(unit, option)
        return values

    def _join(self, unit: Unit, join: form.Join) -> Sequence[Value]:
        if join.operator is not None:
            return self.evaluate(unit, join.operator)
        return self._text if form.Text in map(type, join.parts) else ()

    def _literal(self, unit: Unit, literal: _Literal) -> Sequence[Value]:
        if id(literal) not in self._literals:
            self._literals[id(literal)] = (literal, self._new_container(unit, literal))
        return self._literals[id(literal)][1]

    def _new_container(self, unit: Unit, literal: _Literal) -> Sequence[Value]:
        def cells(parts: Sequence[Expression | None]) -> list[Cell]:
            return [self.types.holding(unit, None, _options(part)) for part in parts]

        if isinstance(literal, form.Tuple):
            return self.types.tuple_of(cells(literal.items))
        cls = self._standard_class(literal.kind)
        if cls is None:
            return ()
        if isinstance(literal, form.Container):
            contents = literal.contents
        elif len(cls.definition.type_parameters) > 1:
            contents = (_any_of(literal.keys), _any_of(literal.items))
        else:
            contents = (_any_of(literal.items),)
        instance = Instance(cls, tuple(cells(contents)), exact=True)
        if isinstance(literal, form.Collection):
            self.results.tables.add(instance, unit, literal)
        return (instance,)

    def _part(self, unit: Unit, part: form.Part) -> Sequence[Value]:
        values: list[Value] = []
        for whole in self.evaluate(unit, part.of):
            if isinstance(whole, Instance):
                item = self.types.part(whole, part.position)
                values += self._element(whole) if item is None else item
            elif type(whole) is External and whole.watched and part.position == 0:
                # Of a library function's several results, a rule describes the first.
                values.append(whole)
        return values

    def _element(self, container: Instance) -> Sequence[Value]:
        """What the nearest prelude class that a value extends holds: its last type argument."""
        for ancestor in self.names.lineage(container.cls):
            if ancestor.unit.prelude:
                cells = list(self.types.view(container, ancestor).variables.values())
                return self.solver.read(cells[-1]) if cells else ()
        return ()

    def _matching(self, unit: Unit, matching: form.Matching) -> Sequence[Value]:
        return [
            member
            for owner in self.evaluate(unit, matching.of)
            for member in self.members.starting_with(unit, owner, matching.prefix)
        ]

    def _await(self, unit: Unit, expression: form.Await) -> Sequence[Value]:
        values: list[Value] = []
        for value in self.evaluate(unit, expression.of):
            is_promise = type(value) is Instance and self.hierarchy.declared(value.cls, _AWAITED)
            values += self.members.get(unit, value, _AWAITED) if is_promise else (value,)
        return values

    def _typed(self, unit: Unit, typed: form.Typed) -> Sequence[Value]:
        """The stated type. Unless it is the repository's own, the operand's values are added."""
        stated = self.types.instantiate(unit, typed.type, self.types.unbound)
        is_own = [isinstance(v, (Instance, Subclass)) and not v.cls.unit.prelude for v in stated]
        if typed.of is None or (stated and all(is_own)):
            return stated
        flowing = self.evaluate(unit, typed.of)
        if stated:
            flowing = [value for value in flowing if not self._is_excluded(value, stated)]
        return [*stated, *flowing]

    def _is_excluded(self, value: Value, stated: Sequence[Value]) -> bool:
        """Whether an object of the repository's cannot have any of these outside types."""
        if not isinstance(value, Instance) or value.cls.unit.prelude:
            return False
        lineage = self.names.lineage(value.cls)
        is_standard = any(isinstance(each, Instance) and each.cls in lineage for each in stated)
        return not is_standard and not self.hierarchy.external_bases(value.cls)

    def _alias(self, unit: Unit, alias: form.Alias) -> Sequence[Value]:
        """Used as a value, an alias of a class is that class."""
        return self.evaluate(unit, alias.type)


def _options(part: Expression | None) -> Sequence[Expression]:
    """Each item of a long list is a flow, so that one that changes does not run all the others."""
    if type(part) is form.Either and len(part.options) > FULL:
        return part.options
    return (part,) if part else ()


def _any_of(items: Sequence[Expression | None]) -> Expression | None:
    """What a collection holds. All strings have one type, and scalars have none."""
    kept: list[Expression | None] = [item for item in items if type(item) is not form.Scalar]
    rows = [item for item in kept if type(item) is form.Tuple or type(item) is form.Collection]
    if len(rows) > FULL:
        kept = [item for item in kept if type(item) not in _ROWS]
        kept += _merged(rows)
    return form.either(*[_ANY_TEXT if type(item) is form.Text else item for item in kept])


def _merged(rows: Sequence[form.Tuple | form.Collection]) -> Iterator[Expression]:
    """One row of each kind that holds what all the others do. No cell has room for them all."""
    if tuples := [row.items for row in rows if type(row) is form.Tuple]:
        yield form.Tuple(tuple(map(_any_of, zip_longest(*tuples))))
    collections = [row for row in rows if type(row) is form.Collection]
    for kind in dict.fromkeys(row.kind for row in collections):
        same = [row for row in collections if row.kind == kind]
        keys = [key for row in same for key in row.keys or [None] * len(row.items)]
        yield form.Collection(
            kind, tuple([item for row in same for item in row.items]), tuple(keys)
        )
