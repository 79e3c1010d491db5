"""The modules, classes and functions that the units define, each as one value."""

from collections.abc import Iterator, Sequence

from cartographer.linking.values import (
    ClassValue,
    FunctionValue,
    ModuleValue,
    Slot,
    Unit,
)
from cartographer.records.expressions import Defined, Result
from cartographer.records.facts import NO_SCOPE, Class, Definition, Function, Namespace, Variable
from cartographer.records.layout import Layout


class Definitions:
    """The index of every module, class and function that a dialect defines."""

    def __init__(self, units: Sequence[Unit], layout: Layout) -> None:
        self.units = units
        self.classes: list[ClassValue] = []
        self.extensions: list[ClassValue] = []
        # A name that is in none of these cannot lead to a definition, and need not be evaluated.
        self.class_names: set[str] = set()
        self.function_names: set[str] = set()
        self.accessor_names: set[str] = set()
        self.extension_names: set[str] = set()
        self.member_names: set[str] = set()
        self.top_names: set[str] = set()
        self._layout = layout
        self._modules: dict[str, ModuleValue] = {}
        self._open_classes: dict[tuple[str, str], ClassValue] = {}
        for unit in units:
            for index, scope in enumerate(unit.facts.scopes):
                if type(scope) is Namespace:
                    self._add_namespace(unit, index, scope)
                elif type(scope) is Class:
                    self._add_class(unit, index, scope)
                elif type(scope) is Function:
                    self._add_function(unit, index, scope)

    def module(self, key: str) -> ModuleValue:
        if key not in self._modules:
            self._modules[key] = ModuleValue(key)
        return self._modules[key]

    def is_known(self, name: str) -> bool:
        """Whether any module or class has this name to offer."""
        return name in self.top_names or name in self.member_names

    def slot(self, unit: Unit, variable: Variable, owner: ClassValue | None = None) -> Slot:
        slot = unit.slots.get(variable)
        if slot is None:
            slot = unit.slots[variable] = Slot(unit, variable, owner)
        return slot

    def own_members(self, cls: ClassValue, name: str) -> list[Slot]:
        slots = []
        for unit, part in cls.parts:
            if name in part.variables:
                slots.append(self.slot(unit, part.variables[name], cls))
        if len(slots) > 1:
            return [slot for slot in slots if not slot.variable.fallback] or slots
        return slots

    def _add_namespace(self, unit: Unit, index: int, scope: Namespace) -> None:
        module = self.module(unit.path) if index == 0 else ModuleValue("")
        module.parts.append((unit, scope))
        unit.visible[index] = {}
        self.top_names.update(scope.variables, scope.exported or ())
        if scope.shared is not None and not unit.prelude:
            module = self.module(self._layout.namespace(unit.path, scope.shared))
            module.parts.append((unit, scope))
            if module.pooled is None:
                module.pooled = {}
            for name, variable in scope.variables.items():
                if not variable.private:
                    module.pooled.setdefault(name, []).append(self.slot(unit, variable))
        unit.defined[index] = module

    def _add_function(self, unit: Unit, index: int, scope: Function) -> None:
        unit.defined[index] = FunctionValue(unit, index, scope)
        if scope.name and not unit.prelude:
            if scope.extends:
                self.extension_names.add(scope.name)
            is_accessor = scope.kind in ("getter", "setter")
            (self.accessor_names if is_accessor else self.function_names).add(scope.name)

    def _add_class(self, unit: Unit, index: int, scope: Class) -> None:
        self.class_names.add(scope.name)
        self.member_names.update(scope.variables)
        cls = ClassValue(unit, index, scope)
        if scope.open:
            key = (_namespace_around(unit, index), qualified_name(unit, index))
            cls = self._open_classes.setdefault(key, cls)
        if not cls.parts:
            (self.extensions if scope.kind == "extension" else self.classes).append(cls)
        cls.parts.append((unit, scope))
        unit.defined[index] = cls


def qualified_name(unit: Unit, index: int) -> str:
    """A definition's name inside its file, without namespaces."""
    names = []
    while index != NO_SCOPE:
        scope = unit.facts.scopes[index]
        if isinstance(scope, Definition) and scope.name:
            names.append(scope.name)
        index = scope.parent
    return ".".join(reversed(names))


def functions_in(slot: Slot) -> Iterator[FunctionValue]:
    """The functions that are defined under a variable's name."""
    for value in slot.variable.values:
        if type(value) is Defined:
            defined = slot.unit.defined[value.scope]
            if type(defined) is FunctionValue:
                yield defined


def factory_site(unit: Unit, decorator: int) -> int:
    """The site that names a decorator: its own, or that of the call in `@route("/")`."""
    callee = unit.facts.sites[decorator].callee
    return callee.site if type(callee) is Result else decorator


def _namespace_around(unit: Unit, index: int) -> str:
    while not isinstance(unit.facts.scopes[index], Namespace):
        index = unit.facts.scopes[index].parent
    module = unit.defined[index]
    return module.key if isinstance(module, ModuleValue) else ""
