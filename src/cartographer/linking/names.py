"""What names mean before any value has flowed: scopes, imports, re-exports and inheritance."""

from collections.abc import Sequence

from cartographer.frameworks.rules import Rule
from cartographer.linking.definitions import Definitions
from cartographer.linking.externals import Externals
from cartographer.linking.namesakes import Includes, Namesakes
from cartographer.linking.reexports import Reexports
from cartographer.linking.values import (
    AliasValue,
    Base,
    ClassValue,
    External,
    Meaning,
    ModuleValue,
    Slot,
    TypeVariable,
    Unit,
    Value,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import NO_SCOPE, Class, Namespace
from cartographer.records.keys import without_macro_mark, without_method_mark
from cartographer.records.layout import Layout

# Real chains of aliases, re-exports and bases are far shorter. This one keeps the stack safe.
LONGEST_CHAIN = 40
_REFERRING = {form.Name, form.Attribute, form.Imported}


class Names:
    """Resolves a name to its definition, through scopes, imports and inheritance."""

    def __init__(
        self, units: Sequence[Unit], prelude: Unit, layout: Layout, rules: Sequence[Rule]
    ) -> None:
        self.layout = layout
        self.externals = Externals(rules)
        self.definitions = Definitions([prelude, *units], layout)
        self._prelude = prelude
        self._depth = 0
        self._includes = Includes(units, self.locate)
        self._reexports = Reexports(self.resolve)
        self._namesakes: dict[tuple[Slot, bool], Namesakes] = {}
        # The extensions of types from outside, by an instance of the type.
        self.extended: dict[External, list[ClassValue]] = {}
        self._attach_extensions()

    # Scopes

    def lookup(self, unit: Unit, name: form.Name) -> tuple[Meaning, ...] | ClassValue:
        """What a name refers to, or the class whose member it is where the receiver is implied."""
        scopes, word, index = unit.facts.scopes, name.name, name.scope
        while index != NO_SCOPE:
            scope = scopes[index]
            if type(scope) is Namespace:
                known = unit.visible[index]
                found = known.get(word)
                if found is None:
                    known[word] = ()
                    found = known[word] = self._in_namespace(unit, index, word)
                if found:
                    return found
            elif type(scope) is Class:
                if self.layout.implicit_receiver and word in self.definitions.member_names:
                    cls = unit.defined[index]
                    if type(cls) is ClassValue and self._declaring(cls, word):
                        return cls
            elif word in scope.variables:
                return (self.definitions.slot(unit, scope.variables[word]),)
            index = scope.parent
        return ()

    def _in_namespace(self, unit: Unit, index: int, name: str) -> tuple[Meaning, ...]:
        scope, module = unit.facts.scopes[index], unit.defined[index]
        assert type(scope) is Namespace and isinstance(module, ModuleValue)
        own = scope.variables.get(name)
        pooled = module.pooled.get(name) if module.pooled else None
        if own is not None and (own.private or not pooled):
            return (self.definitions.slot(unit, own),)
        nearest = self._closest(unit, pooled) if pooled else ()
        if visible := nearest if unit.guest else tuple(filter(_is_importable, nearest)):
            return visible
        if index and pooled is None and (inner := self._submodule(module, name)):
            return inner
        wildcards: list[Value] = []
        for each in scope.wildcards:
            wildcards += self.resolve(unit, each)
        if index == 0 and not unit.prelude:
            wildcards += self._implicit_modules(unit)
        if wildcards and (found := self._through_wildcards(unit, wildcards, name)):
            return found
        return self._unbound(unit, name, wildcards) if index == 0 else ()

    def _implicit_modules(self, unit: Unit) -> list[ModuleValue]:
        if unit.implicit is None:
            keys = [self.locate(unit, each) for each in self.layout.implicit_imports(unit.path)]
            unit.implicit = [self.definitions.module(key) for key in keys if key is not None]
        return unit.implicit

    def _through_wildcards(
        self, unit: Unit, sources: list[Value], name: str
    ) -> tuple[Meaning, ...]:
        offered = (self._through_wildcard(unit, source, name) for source in sources)
        if self.layout.overloads:
            # Functions of one name from several namespaces overload each other.
            return tuple({meaning: None for meanings in offered for meaning in meanings})
        return next(filter(None, offered), ())

    def _unbound(self, unit: Unit, name: str, wildcards: list[Value]) -> tuple[Meaning, ...]:
        if found := self._standard(name):
            return found
        members = [
            self.externals.member(each, name) for each in wildcards if isinstance(each, External)
        ]
        if watched := [each for each in members if each.watched]:
            # A rule that spells the name out wins over one that matches it by a wildcard.
            return (max(watched, key=lambda each: self.externals.begins_a_pattern(each.name)),)
        root = None if unit.prelude else self.layout.child("", name)
        if root is not None:
            return (self.definitions.module(root),)
        return (self.externals.named(without_macro_mark(name)),)

    def _through_wildcard(self, unit: Unit, source: Value, name: str) -> tuple[Meaning, ...]:
        if isinstance(source, ClassValue):
            return tuple(self.class_member(source, name))
        if not isinstance(source, ModuleValue):
            return ()
        listed = source.parts[0][1].exported if source.parts else None
        if listed is not None:
            return self.member(unit, source, name) if name in listed else ()
        found = self._closest(unit, self._held(source, name))
        return tuple([each for each in found if not _is_private(each)])

    def _standard(self, name: str) -> tuple[Slot, ...]:
        variable = self._prelude.facts.scopes[0].variables.get(name)
        return (self.definitions.slot(self._prelude, variable),) if variable else ()

    def standard_class(self, name: str) -> ClassValue | None:
        constants = [value for slot in self._standard(name) for value in self.constants(slot)]
        return next((value for value in constants if isinstance(value, ClassValue)), None)

    # Modules

    def locate(self, unit: Unit, module: str) -> str | None:
        if module not in unit.located:
            unit.located[module] = None if unit.prelude else self.layout.locate(unit.path, module)
        return unit.located[module]

    def imported(self, unit: Unit, index: int) -> tuple[Meaning, ...]:
        fact = unit.facts.imports[index]
        key = self.locate(unit, fact.module)
        if key is None:
            external = self.externals.named(fact.module)
            return self.external_member(external, fact.member) if fact.member else (external,)
        module = self.definitions.module(key)
        if not fact.member:
            return (module,)
        # A package that imports from itself means the submodule, not the name it is binding.
        child = self._submodule(module, fact.member) if key == unit.path else ()
        found = child or self.member(unit, module, fact.member)
        if found or (module.parts and module.pooled is None):
            return found
        # A library may declare names in a namespace that the repository adds to as well.
        return self.external_member(self.externals.named(fact.module), fact.member)

    def member(self, unit: Unit, module: ModuleValue, name: str) -> tuple[Meaning, ...]:
        held = self._held(module, name)
        return self._closest(unit, held) if held else self._submodule(module, name)

    def external_member(self, external: External, name: str) -> tuple[Meaning, ...]:
        is_standard = external.name.startswith(self.layout.standard_modules)
        standard = self._standard(name) if is_standard else ()
        qualified = self.layout.external_name(external.name, without_method_mark(name))
        return standard or (self.externals.named(qualified),)

    def _submodule(self, module: ModuleValue, name: str) -> tuple[Meaning, ...]:
        key = self.layout.child(module.key, name) if module.key else None
        return () if key is None else (self.definitions.module(key),)

    def _held(self, module: ModuleValue, name: str) -> Sequence[Meaning]:
        """What a module defines or re-exports under a name."""
        if module.pooled is not None:
            return module.pooled.get(name, ())
        if name not in module.meanings and self._depth < LONGEST_CHAIN:
            module.meanings[name] = ()
            self._depth += 1
            module.meanings[name] = self._exported(module, name)
            self._depth -= 1
        return module.meanings.get(name, ())

    def _exported(self, module: ModuleValue, name: str) -> tuple[Meaning, ...]:
        for unit, scope in module.parts:
            if name in scope.variables:
                return (self.definitions.slot(unit, scope.variables[name]),)
            may_offer = scope.reexports and self.definitions.is_known(name)
            for home, source in self._reexports.offering(module, name) if may_offer else ():
                if found := self._through_wildcard(home, source, name):
                    return found
        return ()

    def _closest(self, unit: Unit, found: Sequence[Meaning]) -> tuple[Meaning, ...]:
        if len(found) <= 1 or type(first := found[0]) is not Slot:
            return tuple(found)
        namesakes = self._namesakes.get((first, unit.guest))
        if namesakes is None:
            slots = [slot for slot in found if type(slot) is Slot]
            namesakes = Namesakes(slots, overloads=self.layout.overloads, for_guests=unit.guest)
            self._namesakes[first, unit.guest] = namesakes
        return namesakes.nearest_to(unit, self._includes)

    # Constant expressions

    def meanings(self, unit: Unit, expression: Expression | None) -> tuple[Meaning, ...]:
        """What a plain, dotted or imported name refers to."""
        if type(expression) is form.Name:
            found = self.lookup(unit, expression)
            if type(found) is ClassValue:
                return tuple(self.class_member(found, expression.name))
            return found
        if type(expression) is form.Imported:
            return self.imported(unit, expression.index)
        if type(expression) is not form.Attribute:
            return ()
        # A loop, since the stack must have room for a long dotted name at each link of a chain.
        words = [expression.name]
        while type(expression.of) is form.Attribute:
            expression = expression.of
            words.append(expression.name)
        members = self._members_of(unit, self.resolve(unit, expression.of), words.pop())
        while words and members:
            members = self._members_of(unit, self._values_of(members), words.pop())
        return members

    def _members_of(self, unit: Unit, owners: Sequence[Value], name: str) -> tuple[Meaning, ...]:
        members: list[Meaning] = []
        for owner in owners:
            if type(owner) is ModuleValue:
                members += self.member(unit, owner, name)
            elif type(owner) is External:
                members += self.external_member(owner, name)
            elif type(owner) is ClassValue:
                members += self.class_member(owner, name)
        return tuple(members)

    def _values_of(self, meanings: Sequence[Meaning]) -> Sequence[Value]:
        values: list[Value] = []
        for meaning in meanings:
            values += self.constants(meaning) if type(meaning) is Slot else (meaning,)
        return values

    def resolve(self, unit: Unit, expression: Expression | None) -> Sequence[Value]:
        """The definitions that an expression names, through any imports and aliases."""
        if type(expression) in _REFERRING:
            meanings = self.meanings(unit, expression)
            if len(meanings) == 1 and type(only := meanings[0]) is Slot:
                return only.constants or self.constants(only)
            return self._values_of(meanings)
        if type(expression) is form.Defined:
            return (unit.defined[expression.scope],)
        if type(expression) is form.Applied:
            return self.resolve(unit, expression.of)
        if type(expression) is form.Either:
            return [value for option in expression.options for value in self.resolve(unit, option)]
        if type(expression) is form.Alias:
            return (AliasValue(unit, expression),)
        if type(expression) is form.TypeParameter:
            return (TypeVariable(unit, expression),)
        return ()

    def constants(self, slot: Slot) -> tuple[Value, ...]:
        if slot.constants is None and self._depth < LONGEST_CHAIN:
            slot.constants = ()
            self._depth += 1
            found: list[Value] = []
            for value in slot.variable.values:
                found += self.resolve(slot.unit, value)
            slot.constants = tuple(dict.fromkeys(found) if len(found) > 1 else found)
            self._depth -= 1
        return slot.constants or ()

    # Inheritance

    def class_member(self, cls: ClassValue, name: str) -> list[Slot]:
        """The nearest declaration of a member."""
        ancestor = self._declaring(cls, name)
        return self.definitions.own_members(ancestor, name) if ancestor else []

    def _declaring(self, cls: ClassValue, name: str) -> ClassValue | None:
        for ancestor in cls.lineage or self.lineage(cls):
            for _, part in ancestor.parts:
                if name in part.variables:
                    return ancestor
        return None

    def lineage(self, cls: ClassValue) -> tuple[ClassValue, ...]:
        """A class and its ancestors, in the order that members are looked up."""
        if cls.lineage is None and self._depth < LONGEST_CHAIN:
            cls.lineage = (cls,)
            self._depth += 1
            lines = [self.lineage(base.cls) for base in self.bases(cls)]
            self._depth -= 1
            if self.layout.member_order == "linearized":
                # A shared ancestor comes after every class that extends it.
                backwards = [ancestor for line in reversed(lines) for ancestor in reversed(line)]
                ancestors = list(dict.fromkeys(backwards))[::-1]
            else:
                levels = [
                    (each.is_interface, level, each)
                    for line in lines
                    for level, each in enumerate(line)
                ]
                ancestors = [each for *_, each in sorted(levels, key=lambda entry: entry[:2])]
            cls.lineage = tuple(dict.fromkeys([cls, *ancestors]))[:LONGEST_CHAIN]
        return cls.lineage or (cls,)

    def bases(self, cls: ClassValue) -> list[Base]:
        if cls.bases is None:
            cls.bases, cls.external_bases = [], []
            for unit, part in cls.parts:
                unattached = [part.extends] if part is cls.definition and part.extends else []
                for expression in (*part.bases, *unattached, *part.requires):
                    for base in self._classes(unit, expression):
                        if isinstance(base, External):
                            cls.external_bases.append(base)
                        elif base is not cls:
                            cls.bases.append(Base(base, unit, expression))
        return cls.bases

    def supertypes(self, cls: ClassValue) -> list[ClassValue]:
        """Its direct bases, without those that it only requires."""
        required = cls.definition.requires
        return [base.cls for base in self.bases(cls) if base.expression not in required]

    def _classes(
        self, unit: Unit, expression: Expression | None, hops: int = 3
    ) -> list[ClassValue | External]:
        """The classes behind a base. A call, such as `mixin(Base)`, extends those it is given."""
        if hops < 0:
            return []
        if type(expression) is form.Result:
            site = unit.facts.sites[expression.site]
            receiver = site.callee.of if type(site.callee) is form.Attribute else None
            given = [self._classes(unit, each, hops - 1) for each in (receiver, *site.arguments)]
            local = [cls for classes in given for cls in classes if isinstance(cls, ClassValue)]
            makers = self.resolve(unit, site.callee)
            return [
                *local,
                *[self.externals.instance(m) for m in makers if isinstance(m, External)],
            ]
        found: list[ClassValue | External] = []
        for value in self.resolve(unit, expression):
            if isinstance(value, AliasValue):
                found += self._classes(value.unit, value.alias.type, hops - 1)
            elif isinstance(value, (ClassValue, External)):
                found.append(value)
        for slot in () if found else self.meanings(unit, expression):
            if isinstance(slot, Slot):
                for assigned in slot.variable.values:
                    found += self._classes(slot.unit, assigned, hops - 1)
        return found

    def _attach_extensions(self) -> None:
        definitions = self.definitions
        # An extension may declare the nested type that another one extends.
        for extension in sorted(definitions.extensions, key=_nesting):
            unit = extension.unit
            targets = self._classes(unit, extension.definition.extends)
            target = next((each for each in targets if isinstance(each, ClassValue)), extension)
            if target is extension or target.definition.kind == "extension":
                definitions.classes.append(extension)
                for external in (each for each in targets if isinstance(each, External)):
                    holders = [self.externals.instance(external)]
                    holders += [external] if self.layout.extends_external_types else []
                    for holder in holders:
                        self.extended.setdefault(holder, []).append(extension)
            else:
                target.parts += extension.parts
                unit.defined[extension.index] = target
        if definitions.extensions:
            for cls in definitions.classes:
                cls.bases = cls.lineage = None


def _nesting(extension: ClassValue) -> int:
    return extension.definition.name.count(".")


def _is_importable(meaning: Meaning) -> bool:
    """A test's own `open` must not capture the project's calls to the standard one."""
    return type(meaning) is not Slot or meaning.unit.importable


def _is_private(meaning: Meaning) -> bool:
    return isinstance(meaning, Slot) and meaning.variable.private
