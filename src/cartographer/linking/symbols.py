"""The graph's symbols: one for each file, and one for each named class and function."""

from collections import Counter
from sys import intern

from cartographer.linking.definitions import functions_in, qualified_name
from cartographer.linking.resolver import Resolver
from cartographer.linking.values import ClassValue, FunctionValue, Unit
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Class, Function, FunctionKind, Namespace, Site
from cartographer.records.graph import MODULE, Symbol, SymbolKind

_KINDS: dict[FunctionKind, SymbolKind] = {
    "function": "function",
    "method": "method",
    "static": "method",
    "constructor": "constructor",
    "getter": "property",
    "setter": "property",
}
UNSPELLED = "…"


class Symbols:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._ids: dict[Unit, dict[int, str]] = {unit: _identify(unit) for unit in resolver.units}
        self._around: dict[Unit, list[str]] = {}

    def id_of(self, value: ClassValue | FunctionValue) -> str | None:
        """None for an anonymous definition, and for one of the prelude's."""
        return self._ids.get(value.unit, {}).get(value.index)

    def around(self, unit: Unit, scope: int) -> str:
        """The symbol to which the code in a scope belongs."""
        if unit not in self._around:
            ids, scopes = self._ids[unit], unit.facts.scopes
            owners, in_function = [ids[0]], [False]
            for index, each in enumerate(scopes[1:], 1):
                # A class's body runs as part of the function that it stands in.
                is_own = index in ids and (type(each) is Function or not in_function[each.parent])
                owners.append(ids[index] if is_own else owners[each.parent])
                in_function.append(in_function[each.parent] or type(each) is Function)
            self._around[unit] = owners
        return self._around[unit][scope]

    def of_unit(self, unit: Unit, lines: int) -> list[Symbol]:
        top = unit.facts.scopes[0]
        doc = top.doc if type(top) is Namespace else ""
        symbols = [
            Symbol(self._ids[unit][0], unit.path, MODULE, "module", 1, max(lines, 1), doc=doc)
        ]
        for index, identifier in self._ids[unit].items():
            scope = unit.facts.scopes[index]
            if isinstance(scope, (Class, Function)):
                symbols.append(self._symbol(unit, index, scope, identifier))
        return symbols

    def spell(self, unit: Unit, expression: Expression | None) -> str:
        """An expression as a reader would recognise it. It never holds a literal."""
        if type(expression) is form.Name:
            return expression.name.removesuffix("()")
        if type(expression) is form.Attribute:
            return intern(f"{self.spell(unit, expression.of)}.{form.plain_name(expression)}")
        if type(expression) is form.Receiver:
            return self._resolver.layout.receiver_name
        if type(expression) is form.Result:
            return self._spell_call(unit, unit.facts.sites[expression.site])
        if expression is None or type(expression) is form.Text:
            return UNSPELLED
        if isinstance(expression, (form.Typed, form.Await, form.Applied, form.ClassOf)):
            return self.spell(unit, expression.of)
        return "super" if type(expression) is form.Super else UNSPELLED

    def _spell_call(self, unit: Unit, site: Site) -> str:
        """`a.b()`, or only the last call of a chain."""
        called = site.callee
        name = form.plain_name(called)
        if site.kind == "operator" or not name:
            return UNSPELLED
        is_chained = type(called) is form.Attribute and type(called.of) is form.Result
        return f"{name if is_chained else self.spell(unit, called)}()"

    def _symbol(self, unit: Unit, index: int, scope: Class | Function, identifier: str) -> Symbol:
        value, sites = unit.defined[index], unit.facts.sites
        parent = self._holder(unit, scope.parent)
        parameters: tuple[str, ...] = ()
        bases: list[str | None] = []
        overrides = None
        if isinstance(value, FunctionValue):
            kind = _KINDS[value.definition.kind]
            parameters = tuple([each.name for each in value.definition.parameters])
            overrides = self._overridden(value, parent) if isinstance(parent, ClassValue) else None
        else:
            assert isinstance(value, ClassValue)
            kind = "interface" if value.is_interface else "class"
            bases = [self.id_of(base.cls) for base in self._resolver.names.bases(value)]
        decorators = [self.spell(unit, sites[site].callee) for site in scope.decorators]
        return Symbol(
            identifier,
            unit.path,
            qualified_name(unit, index),
            kind,
            scope.line,
            scope.end_line,
            scope.public,
            scope.abstract,
            scope.test,
            scope.doc,
            parameters,
            self.id_of(parent) if parent else None,
            tuple([base for base in bases if base]),
            overrides,
            tuple([name.removesuffix("()") for name in decorators]),
        )

    def _holder(self, unit: Unit, index: int) -> ClassValue | FunctionValue | None:
        """The nearest named class or function from a scope outwards."""
        while index > 0:
            value = unit.defined.get(index)
            if isinstance(value, (ClassValue, FunctionValue)) and value.definition.name:
                return value
            index = unit.facts.scopes[index].parent
        return None

    def _overridden(self, function: FunctionValue, cls: ClassValue) -> str | None:
        names, name = self._resolver.names, function.definition.name
        same_signature = self._resolver.calls.overloads.same_signature
        for ancestor in names.lineage(cls)[1:]:
            for key in (name, f"{name}()"):
                for slot in names.definitions.own_members(ancestor, key):
                    for other in functions_in(slot):
                        if not names.layout.overloads or same_signature(function, other):
                            return self.id_of(other)
        return None


def _identify(unit: Unit) -> dict[int, str]:
    ids = {0: f"{unit.path}::{MODULE}"}
    seen: Counter[str] = Counter()
    for index, scope in enumerate(unit.facts.scopes):
        if isinstance(scope, (Class, Function)) and scope.name and scope.kind != "extension":
            name = qualified_name(unit, index)
            seen[name] += 1
            ids[index] = f"{unit.path}::{name}" + (f"#{seen[name]}" if seen[name] > 1 else "")
    return ids
