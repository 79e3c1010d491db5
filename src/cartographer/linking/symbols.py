"""The graph's symbols: one for each file, and one for each named class and function."""

from collections import Counter
from operator import attrgetter
from sys import intern
from typing import cast, get_args

from cartographer.linking.definitions import functions_in, qualified_name
from cartographer.linking.resolver import Resolver
from cartographer.linking.values import ClassValue, FunctionValue, ModuleValue, Unit
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Class, Function, FunctionKind, Namespace, Site
from cartographer.records.graph import MODULE, Symbol, SymbolKind
from cartographer.records.keys import method_key, without_method_mark

_KINDS: dict[FunctionKind, SymbolKind] = {
    "function": "function",
    "method": "method",
    "static": "method",
    "constructor": "constructor",
    "getter": "property",
    "setter": "property",
}
UNSPELLED = "…"
_Wrapping = form.Typed | form.Await | form.Applied | form.ClassOf
_WRAPPING = frozenset(get_args(_Wrapping))
# A definition, its qualified name and its id.
_Named = tuple[Class | Function, str, str]
_name_of = attrgetter("name")


class Symbols:
    """Gives each definition its id and its record in the graph."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        units = [unit for unit in resolver.names.definitions.units if not unit.prelude]
        self._names = {unit: _identify(unit) for unit in units}
        self._owners = {unit: _owners(unit, self._names[unit]) for unit in units}

    def around(self, unit: Unit, scope: int) -> str:
        """The symbol to which the code in a scope belongs."""
        return self._owners[unit][scope]

    def of_unit(self, unit: Unit, lines: int) -> list[Symbol]:
        top = unit.facts.scopes[0]
        doc = top.doc if type(top) is Namespace else ""
        module = Symbol(
            self.around(unit, 0), unit.path, MODULE, "module", 1, max(lines, 1), doc=doc
        )
        return [module, *[self._symbol(unit, *each) for each in self._names[unit].items()]]

    def spell(self, unit: Unit, expression: Expression | None) -> str:
        """An expression as a reader would recognise it. It never holds a literal."""
        if type(expression) is form.Name:
            return without_method_mark(expression.name)
        if expression is None or type(expression) is form.Text:
            return UNSPELLED
        if type(expression) is form.Attribute:
            return intern(f"{self.spell(unit, expression.of)}.{form.plain_name(expression)}")
        if type(expression) is form.Receiver:
            return self._resolver.layout.receiver_name
        if type(expression) is form.Result:
            return self._spell_call(unit, unit.facts.sites[expression.site])
        if type(expression) in _WRAPPING:
            return self.spell(unit, cast(_Wrapping, expression).of)
        return "super" if type(expression) is form.Super else UNSPELLED

    def _spell_call(self, unit: Unit, site: Site) -> str:
        """`a.b()`, or only the last call of a chain."""
        called = site.callee
        name = form.plain_name(called)
        if site.kind == "operator" or not name:
            return UNSPELLED
        is_chained = type(called) is form.Attribute and type(called.of) is form.Result
        return f"{name if is_chained else self.spell(unit, called)}()"

    def _symbol(self, unit: Unit, index: int, named: _Named) -> Symbol:
        value, (scope, name, identifier) = unit.defined[index], named
        parent = self._holder(unit, scope.parent)
        parameters: tuple[str, ...] = ()
        bases: tuple[str, ...] = ()
        overrides = None
        if type(value) is FunctionValue:
            kind = _KINDS[value.definition.kind]
            parameters = tuple(map(_name_of, value.definition.parameters))
            overrides = self._overridden(value, parent) if type(parent) is ClassValue else None
        else:
            assert type(value) is ClassValue
            kind = "interface" if value.is_interface else "class"
            found = [base.identifier for base in self._resolver.names.supertypes(value)]
            bases = tuple(filter(None, found))
        decorators: tuple[str, ...] = ()
        for site in scope.decorators:
            decorators += (self.spell(unit, unit.facts.sites[site].callee).removesuffix("()"),)
        return Symbol(
            identifier,
            unit.path,
            name,
            kind,
            scope.line,
            scope.end_line,
            scope.public,
            scope.abstract,
            scope.test,
            scope.doc,
            parameters,
            parent.identifier if parent else None,
            bases,
            overrides,
            decorators,
            scope.digest,
        )

    def _holder(self, unit: Unit, index: int) -> ClassValue | FunctionValue | None:
        """The nearest named class or function from a scope outwards."""
        while index > 0:
            value = unit.defined.get(index)
            if (
                type(value) is ClassValue or type(value) is FunctionValue
            ) and value.definition.name:
                return value
            index = unit.facts.scopes[index].parent
        return None

    def _overridden(self, function: FunctionValue, cls: ClassValue) -> str | None:
        names, name = self._resolver.names, function.definition.name
        same_signature = self._resolver.calls.overloads.same_signature
        keys = (name, method_key(name))
        for ancestor in names.lineage(cls)[1:]:
            for key in keys:
                for slot in names.definitions.own_members(ancestor, key):
                    for other in functions_in(slot):
                        if not names.layout.overloads or same_signature(function, other):
                            return other.identifier
        return None


def _identify(unit: Unit) -> dict[int, _Named]:
    """Give each named class and function an id that does not depend on its position."""
    named = {
        index: (scope, qualified_name(unit, index))
        for index, scope in enumerate(unit.facts.scopes)
        if (type(scope) is Function or type(scope) is Class)
        and scope.name
        and scope.kind != "extension"
    }
    identifiers = {index: f"{unit.path}::{name}" for index, (_, name) in named.items()}
    for suffix in (_signature, _static_mark):
        counts = Counter(identifiers.values())
        for index, (scope, _) in named.items() if len(counts) < len(named) else ():
            if counts[identifiers[index]] > 1 and type(scope) is Function:
                identifiers[index] += suffix(scope)
    found: dict[int, _Named] = {}
    seen: Counter[str] = Counter()
    for index, (scope, name) in named.items():
        # Only their order tells true duplicates apart, as in the branches of an `#if`.
        count = seen[identifiers[index]] = seen[identifiers[index]] + 1
        identifier = identifiers[index] + (f"#{count}" if count > 1 else "")
        found[index] = (scope, name, identifier)
        value = unit.defined[index]
        if type(value) is not ModuleValue and value.definition is scope:
            value.identifier = identifier
    return found


def _signature(function: Function) -> str:
    """Each parameter's type, or its name where it has none."""
    names = filter(None, [function.extends, *map(_name_of, function.parameters)])
    return f"({','.join(_type_name(function.variables[name].declared) or name for name in names)})"


def _static_mark(function: Function) -> str:
    return "#static" if function.kind == "static" else ""


def _type_name(declared: Expression | None) -> str:
    if type(declared) is form.Applied:
        return f"{form.plain_name(declared)}[{','.join(map(_type_name, declared.arguments))}]"
    if type(declared) is form.Either:
        return "|".join(filter(None, map(_type_name, declared.options)))
    return form.plain_name(declared)


def _owners(unit: Unit, named: dict[int, _Named]) -> list[str]:
    owners, in_function = [f"{unit.path}::{MODULE}"], [False]
    for index, scope in enumerate(unit.facts.scopes[1:], 1):
        # A class's body runs as part of the function that it stands in.
        is_own = index in named and (type(scope) is Function or not in_function[scope.parent])
        owners.append(named[index][2] if is_own else owners[scope.parent])
        in_function.append(in_function[scope.parent] or type(scope) is Function)
    return owners
