"""Which declarations a member can reach: those it inherits, and those that override it."""

from collections import defaultdict
from collections.abc import Collection
from itertools import islice

from cartographer.linking.definitions import functions_in
from cartographer.linking.names import LONGEST_CHAIN, Names
from cartographer.linking.values import ClassValue, External, FunctionValue, Slot
from cartographer.records.expressions import Defined
from cartographer.records.keys import explicit_key

# Linking one call to more functions than this would tell a reader nothing, and cost many edges.
MOST_CALLEES = 256


class Hierarchy:
    """The class hierarchy: inherited members, overrides, and classes that fit a protocol."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._subclasses: dict[ClassValue, list[ClassValue]] = defaultdict(list)
        self._definers: dict[str, dict[ClassValue, None]] = defaultdict(dict)
        self._descendants: dict[ClassValue, dict[ClassValue, None]] = {}
        self._holders: dict[str, dict[ClassValue, None]] = {}
        self._signatures: dict[FunctionValue, list[set[ClassValue]]] = {}
        self._mixins: dict[ClassValue, dict[ClassValue, list[ClassValue]]] = {}
        self._overriding: dict[tuple[ClassValue, str], list[Slot]] = {}
        for cls in names.definitions.classes:
            if cls.unit.prelude:
                continue
            for base in names.supertypes(cls):
                if base.unit.guest or not cls.unit.guest:
                    self._subclasses[base].append(cls)
            for _, part in cls.parts:
                for name in part.variables:
                    self._definers[name][cls] = None

    def is_member_name(self, name: str) -> bool:
        """Whether any class in the repository has a member of this name."""
        return name in self._definers

    def declared(self, cls: ClassValue, name: str) -> list[Slot]:
        """The declarations that an instance of exactly this class has for a member."""
        found = cls.declared.get(name)
        if found is None:
            found = cls.declared[name] = self._along(self._names.lineage(cls), name)
        return found

    def through_super(self, cls: ClassValue, name: str) -> tuple[list[Slot], list[Slot]]:
        """What `super` reaches from a class, and what else it may reach when mixed into others."""
        lineage = self._names.lineage
        direct = self._along(lineage(cls)[1:], name)
        is_cooperative = self._names.layout.member_order == "linearized"
        lines = map(lineage, self._inheriting_from_mixins(cls, name) if is_cooperative else ())
        mixed = [self._along(line[line.index(cls) + 1 :], name) for line in lines if cls in line]
        return direct, _besides(direct, mixed)

    def overriding(self, cls: ClassValue, name: str) -> list[Slot]:
        """The other declarations that a member may have in the classes below this one."""
        if name not in self._definers:
            return []
        declared = self.declared(cls, name)
        root = self._dispatch_root(cls, declared)
        if root is None or not (descendants := self.descendants(root)):
            return []
        found = self._overriding.get((cls, name))
        if found is None:
            changed = _common(self._definers[name], descendants)
            changed += self._inheriting_from_mixins(root, name)
            below = [self.declared(each, name) for each in changed]
            if root.is_interface and (explicit := explicit_key(name)) in self._definers:
                changed += _common(self._definers[explicit], descendants)
                below = [self.declared(c, explicit) or self.declared(c, name) for c in changed]
            found = _besides(declared, below)
            if len(found) > MOST_CALLEES:
                found = []
            self._overriding[cls, name] = found
        return found

    def _inheriting_from_mixins(self, cls: ClassValue, name: str) -> list[ClassValue]:
        """The descendants that have another ancestor, such as a mixin, with this member."""
        mixins = self._mixins.get(cls)
        if mixins is None:
            mixins = self._mixins[cls] = defaultdict(list)
            descendants, own = self.descendants(cls), self._names.lineage(cls)
            for descendant in descendants:
                for ancestor in self._names.lineage(descendant):
                    if ancestor not in descendants and ancestor not in own:
                        mixins[ancestor].append(descendant)
        defining = _common(self._definers.get(name, {}), mixins)
        return [descendant for mixin in defining for descendant in mixins[mixin]]

    def descendants(self, cls: ClassValue) -> Collection[ClassValue]:
        if cls not in self._descendants:
            found: dict[ClassValue, None] = {}
            level = [cls, *self._conforming(cls)]
            for _ in range(LONGEST_CHAIN):
                found.update(dict.fromkeys(level))
                below = [each for parent in level for each in self._subclasses.get(parent, ())]
                level = [each for each in dict.fromkeys(below) if each not in found]
                if not level:
                    break
            del found[cls]
            self._descendants[cls] = found
        return self._descendants[cls]

    def external_bases(self, cls: ClassValue) -> list[External]:
        return [base for ancestor in self._names.lineage(cls) for base in ancestor.external_bases]

    def methods(self, cls: ClassValue) -> dict[str, Slot]:
        """Every method that a class has, by name."""
        return {
            name: slot
            for ancestor in reversed(self._names.lineage(cls))
            for _, part in ancestor.parts
            for name in part.variables
            for slot in self._names.definitions.own_members(ancestor, name)
            if any(functions_in(slot))
        }

    def _along(self, lineage: tuple[ClassValue, ...], name: str) -> list[Slot]:
        layout = self._names.layout
        collects_overloads = layout.overloads and name not in layout.constructors
        definers = self._definers.get(name, ())
        found: list[Slot] = []
        for ancestor in lineage:
            if ancestor in definers or ancestor.unit.prelude:
                slots = self._names.definitions.own_members(ancestor, name)
                found += slots
                is_overload = collects_overloads and slots and any(functions_in(slots[0]))
                if not is_overload and any(map(_hides, slots)):
                    break
        return found

    def _dispatch_root(self, cls: ClassValue, declared: list[Slot]) -> ClassValue | None:
        if cls.unit.prelude:
            return None
        if cls.is_interface or self._names.layout.virtual_methods:
            return cls
        # A class that holds an interface's method without a body forwards to any implementation.
        for slot in declared[:1]:
            if any(function.definition.abstract for function in functions_in(slot)):
                return slot.owner
        return None

    def _conforming(self, protocol: ClassValue) -> list[ClassValue]:
        """The classes that have all of a protocol's methods, up to a limit."""
        required = self.methods(protocol) if protocol.definition.kind == "protocol" else {}
        required.pop(self._names.layout.call_method, None)
        if not required:
            return []
        rarest = min(required, key=lambda name: len(self._definers.get(name, ())))
        conforming = (
            cls
            for cls in self._having(rarest)
            if (protocol.unit.guest or not cls.unit.guest)
            and all(self._fits(cls, name, slot) for name, slot in required.items())
        )
        return list(islice(conforming, MOST_CALLEES))

    def _having(self, name: str) -> Collection[ClassValue]:
        """The classes that define a member or inherit it."""
        if name not in self._holders:
            definers = [cls for cls in self._definers.get(name, ()) if not cls.is_interface]
            holders = {each: None for cls in definers for each in (cls, *self.descendants(cls))}
            self._holders[name] = holders
        return self._holders[name]

    def _fits(self, cls: ClassValue, name: str, required: Slot) -> bool:
        model = next(functions_in(required))
        if self._names.layout.exact_signatures:
            found = [
                function for slot in self.declared(cls, name) for function in functions_in(slot)
            ]
            return any(self._same_types(model, function) for function in found)
        wanted = len(model.definition.parameters)
        return any(
            sum(not parameter.optional for parameter in function.definition.parameters)
            <= wanted
            <= len(function.definition.parameters)
            for slot in self.declared(cls, name)
            for function in functions_in(slot)
        )

    def _same_types(self, model: FunctionValue, function: FunctionValue) -> bool:
        wanted, given = self._signature(model), self._signature(function)
        return len(wanted) == len(given) and all(
            not one or not other or one & other for one, other in zip(wanted, given, strict=True)
        )

    def _signature(self, function: FunctionValue) -> list[set[ClassValue]]:
        """The classes that each parameter's type names, then the result's. Others match any."""
        if function not in self._signatures:
            definition, resolve = function.definition, self._names.resolve
            variables = [definition.variables[each.name] for each in definition.parameters]
            self._signatures[function] = [
                {
                    each
                    for each in resolve(function.unit, variable.declared)
                    if type(each) is ClassValue
                }
                for variable in (*variables, definition.returns)
            ]
        return self._signatures[function]


def _hides(slot: Slot) -> bool:
    """Whether a member replaces those of the bases, instead of being one more assignment."""
    variable = slot.variable
    if variable.declared is not None or (variable.values and not variable.late):
        return True
    return Defined in map(type, variable.values)


def _common(one: Collection[ClassValue], other: Collection[ClassValue]) -> list[ClassValue]:
    fewer, more = (one, other) if len(one) < len(other) else (other, one)
    return [cls for cls in fewer if cls in more]


def _besides(known: list[Slot], groups: list[list[Slot]]) -> list[Slot]:
    return [
        slot for slot in {each: None for group in groups for each in group} if slot not in known
    ]
