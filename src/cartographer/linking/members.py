"""The members of values: methods, fields, properties, and what other code stores on them."""

from collections import defaultdict
from collections.abc import Sequence

from cartographer.linking.declared import Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.hierarchy import MOST_CALLEES, Hierarchy
from cartographer.linking.names import Names
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    Cell,
    ClassValue,
    Evaluate,
    External,
    FunctionValue,
    Instance,
    Meaning,
    Method,
    ModuleValue,
    Slot,
    Subclass,
    Unit,
    Value,
    function_of,
)
from cartographer.records.expressions import Receiver, Result
from cartographer.records.facts import Store

# The prelude's wrappers, such as `Box<T>`, forward the members they lack to this one.
_POINTEE = "pointee"

_Holder = Instance | ClassValue | Subclass


class Members:
    """Evaluates `value.name`, for an object, a class, a module or a function."""

    def __init__(
        self,
        units: Sequence[Unit],
        names: Names,
        hierarchy: Hierarchy,
        types: Types,
        solver: Solver,
        evaluate: Evaluate,
    ) -> None:
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._solver, self._evaluate = solver, evaluate
        self._methods: dict[tuple[FunctionValue, Instance, bool, bool], Method] = {}
        self._added: dict[tuple[Value, str], Cell] = defaultdict(Cell)
        self._matching: dict[tuple[Value, str], list[str]] = {}
        self._anything = names.externals.anything
        self._unmodelled = Cell((self._anything,), None, final=True)
        self._stored: set[tuple[Store, Value]] = set()
        self._stores: dict[str, list[tuple[Unit, Store]]] = defaultdict(list)
        for unit in units:
            for store in unit.facts.stores:
                self._stores[store.name].append((unit, store))

    def get(self, unit: Unit, value: Value, name: str) -> Sequence[Value]:
        if type(value) is Instance or type(value) is ClassValue or type(value) is Subclass:
            cell = value.members.get(name)
            if cell is None:
                cell = value.members[name] = self._member_cell(value, name)
            return self._solver.read(cell)
        if value is self._anything:
            return self._unmodelled.values
        if type(value) is External:
            for extension in self._names.extended.get(value, ()):
                if self._hierarchy.declared(extension, name):
                    return self.get(unit, extension.instance, name)
            if value.name.startswith(self._names.layout.standard_modules):
                found = self._names.external_member(value, name)
                if isinstance(found[0], Slot):
                    return self.read(found)
            external = self._names.externals.member(value, name)
            if name in self._stores and value.name in self._names.layout.global_objects:
                self._apply_stores(name)
                return (*self._read_added([value], name), external)
            return (external,)
        if type(value) is ModuleValue:
            self._apply_stores(name)
            found = self._names.member(unit, value, name)
            return self.read(found) if found else self._read_added([value], name)
        function = function_of(value)
        return self._of_function(function, name) if function else ()

    def _member_cell(self, holder: _Holder, name: str) -> Cell:
        cls = holder if isinstance(holder, ClassValue) else holder.cls
        declared = self._hierarchy.declared
        if cls.unit.prelude and not (declared(cls, name) or declared(cls, _POINTEE)):
            return self._unmodelled
        return self._solver.cell(self._of_object, holder, name)

    def read(self, meanings: Sequence[Meaning]) -> Sequence[Value]:
        if len(meanings) != 1:
            return [value for meaning in meanings for value in self.read((meaning,))]
        only = meanings[0]
        if type(only) is Slot:
            return self._solver.read(only.cell or self._types.cell_of(only))
        return (only,)

    def slots(self, holder: _Holder, name: str) -> tuple[list[Slot], list[Slot]]:
        """A member's declarations, and those that may override them."""
        if isinstance(holder, ClassValue):
            return self._hierarchy.declared(holder, name), []
        if isinstance(holder, Instance) and holder.is_super:
            return self._hierarchy.through_super(holder.cls, name)
        is_exact = isinstance(holder, Instance) and holder.exact
        overriding = [] if is_exact else self._hierarchy.overriding(holder.cls, name)
        return self._hierarchy.declared(holder.cls, name), overriding

    def starting_with(self, unit: Unit, value: Value, prefix: str) -> Sequence[Value]:
        names = self._matching.get((value, prefix))
        if names is None:
            found = {name: None for name in self._names_in(value) if name.startswith(prefix)}
            names = self._matching[value, prefix] = [*found] if len(found) <= MOST_CALLEES else []
        return [member for name in names for member in self.get(unit, value, name)]

    def _names_in(self, value: Value) -> list[str]:
        if isinstance(value, ModuleValue):
            tables = [scope.variables for _, scope in value.parts]
        elif isinstance(value, (Instance, ClassValue, Subclass)):
            cls = value if isinstance(value, ClassValue) else value.cls
            is_exact = value is cls or (isinstance(value, Instance) and value.exact)
            below = [] if is_exact or cls.unit.prelude else self._hierarchy.descendants(cls)
            family = (*self._names.lineage(cls), *below)
            tables = [part.variables for each in family for _, part in each.parts]
        else:
            return []
        return [name for table in tables for name in table]

    def method(
        self,
        function: FunctionValue,
        receiver: Instance,
        owner: ClassValue,
        override: bool = False,
        unbound: bool = False,
    ) -> Method:
        key = (function, receiver, override, unbound)
        method = self._methods.get(key)
        if method is None:
            method = self._methods[key] = Method(function, receiver, owner, override, unbound)
        return method

    def _of_object(self, holder: _Holder, name: str) -> list[Value]:
        self._apply_stores(name)
        cls = holder if isinstance(holder, ClassValue) else holder.cls
        unbound = not isinstance(holder, Instance)
        receiver = holder if isinstance(holder, Instance) and not holder.is_super else cls.instance
        declared, overriding = self.slots(holder, name)
        values: list[Value] = []
        for slot in declared:
            values += self._bound(slot, receiver, False, unbound)
        for slot in overriding:
            values += self._bound(slot, receiver, True, unbound)
        if not declared:
            values += self._read_added(self._names.lineage(cls), name)
            values += self._undeclared(receiver, name, unbound)
        return values

    def _bound(self, slot: Slot, receiver: Instance, override: bool, unbound: bool) -> list[Value]:
        owner = slot.owner or receiver.cls
        declared, unit = slot.variable.declared, slot.unit
        held: Sequence[Value] = ()
        if declared is not None and self._types.variables_in(unit, declared):
            held = self._types.instantiate(unit, declared, self._types.view(receiver, owner))
            if not unit.prelude and not self._types.fully_describes(held):
                held = [*held, *self.read((slot,))]
        else:
            held = self._solver.read(slot.cell or self._types.cell_of(slot))
        values: list[Value] = []
        for value in held:
            if type(value) is not FunctionValue or value.definition.kind == "function":
                values.append(value)
            elif value.definition.kind == "getter":
                values += self._getter_result(value, receiver, owner)
            elif value.definition.kind != "setter":
                values.append(self.method(value, receiver, owner, override, unbound))
        return values

    def _getter_result(
        self, getter: FunctionValue, receiver: Instance, owner: ClassValue
    ) -> Sequence[Value]:
        returns = getter.definition.returns
        if self._types.variables_in(getter.unit, returns.declared):
            bindings = self._types.view(receiver, owner)
            return self._types.instantiate(getter.unit, returns.declared, bindings)
        if returns.values and all(type(value) is Receiver for value in returns.values):
            return (receiver,)
        return self.read((self._names.definitions.slot(getter.unit, returns),))

    def _undeclared(self, receiver: Instance, name: str, unbound: bool) -> list[Value]:
        """A member that the class lacks: that of what it wraps, or of a base from outside."""
        cls, externals = receiver.cls, self._names.externals
        wraps = name != _POINTEE and self._hierarchy.declared(cls, _POINTEE)
        if wraps and not unbound:
            inner = self.get(cls.unit, receiver, _POINTEE)
            return [member for value in inner for member in self.get(cls.unit, value, name)]
        bases = self._hierarchy.external_bases(cls)
        values: list[Value] = [
            externals.member(base if unbound else externals.instance(base), name) for base in bases
        ]
        if any(ancestor.unit.prelude for ancestor in self._names.lineage(cls)):
            values.append(externals.anything)
        return values

    def _of_function(self, function: FunctionValue, name: str) -> list[Value]:
        """What was stored on a function, or belongs to the object that a decorator made of it."""
        self._apply_stores(name)
        values = self._read_added([function], name)
        if function.definition.decorators:
            if function.decorated is None:
                function.decorated = self._solver.cell(self._decorated, function)
            for made in self._solver.read(function.decorated):
                values += self.get(function.unit, made, name)
        return values

    def _decorated(self, function: FunctionValue) -> list[Value]:
        return [
            made
            for site in function.definition.decorators
            for made in self._evaluate(function.unit, Result(site))
            if isinstance(made, Instance) or (isinstance(made, External) and made.watched)
        ]

    # Stores

    def _read_added(self, holders: Sequence[Value], name: str) -> list[Value]:
        if name not in self._stores:
            return []
        return [value for each in holders for value in self._solver.read(self._added[each, name])]

    def _apply_stores(self, name: str) -> None:
        """Find the targets of the stores to a name, when a member of that name is first read."""
        waiting = self._stores.get(name)
        if waiting:
            self._stores[name] = []
            for unit, store in waiting:
                self._solver.run(self._store, unit, store)

    def _store(self, unit: Unit, store: Store) -> None:
        for target in self._evaluate(unit, store.of):
            holder = target.cls if isinstance(target, (Instance, Subclass)) else target
            if (store, holder) not in self._stored:
                self._stored.add((store, holder))
                for cell in self._cells_for(unit, holder, store.name):
                    self._solver.feed(cell, self._evaluate, unit, store.value)

    def _cells_for(self, unit: Unit, holder: Value, name: str) -> list[Cell]:
        slots: Sequence[Meaning] = ()
        if isinstance(holder, External):
            is_shared = holder.name in self._names.layout.global_objects and not unit.guest
            return [self._added[holder, name]] if is_shared else []
        if isinstance(holder, ModuleValue):
            home = holder.parts[0][0] if holder.parts else unit
            slots = self._names.member(unit, holder, name)
        elif isinstance(holder, (ClassValue, FunctionValue)):
            home = holder.unit
            if isinstance(holder, ClassValue):
                slots = self._hierarchy.declared(holder, name)[:1]
        else:
            return []
        if home.prelude or (unit.guest and not home.guest):
            return []
        if not slots:
            return [self._added[holder, name]]
        fields = [each for each in slots if isinstance(each, Slot) and not any(functions_in(each))]
        return [self._types.cell_of(slot) for slot in fields]
