"""One dialect's linked code, with the reverse indexes that reading it backwards needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from operator import attrgetter
from posixpath import basename, commonprefix
from typing import NamedTuple

from cartographer.frameworks.patterns import matches
from cartographer.frameworks.rules import Names
from cartographer.linking.definitions import factory_site, functions_in
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    ClassValue,
    FunctionValue,
    Instance,
    Invocation,
    ModuleValue,
    Slot,
    Subclass,
    Unit,
    Value,
)
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.facts import Function, Store, Variable
from cartographer.records.keys import without_marks
from cartographer.system.terms import Call, Definition, Node, Term, term_of

_name = attrgetter("name")
_LOCATED = (form.Defined, form.Result)


class Declaration(NamedTuple):
    name: str
    scope: int


_UNDECLARED = Declaration("", 0)


class Program:
    """A linked dialect, indexed by caller, decorator and enclosing definition."""

    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self.resolver, self.symbols = resolver, symbols
        self.names, self.hierarchy = resolver.names, resolver.hierarchy
        self.own_units = [unit for unit in resolver.units if not unit.guest]
        self._methods: dict[tuple[ClassValue, Names], list[Term]] = {}
        self._classes: dict[tuple[Unit, Node], tuple[ClassValue, ...]] = {}
        self._file = cache(partial(_FileIndex, self))

    # Values

    def values(self, term: Term) -> Sequence[Value]:
        """What the points-to analysis found, whoever the caller is."""
        node, resolver = term.node, self.resolver
        if isinstance(node, Slot):
            return resolver.solver.answer(resolver.members.read, (node,))
        if isinstance(node, form.Form) or node is None:
            return resolver.solver.answer(resolver.evaluate, term.unit, node)
        return (node,)

    def classes(self, term: Term) -> tuple[ClassValue, ...]:
        """The repository's classes that a term is, or is an instance of."""
        if type(term.node) is form.Collection:
            return ()  # It is of the prelude's class, and a long one is costly to hash.
        classes = self._classes.get((term.unit, term.node))
        if classes is None:
            found = [
                value if isinstance(value, ClassValue) else value.cls
                for value in self.values(term)
                if isinstance(value, (ClassValue, Instance, Subclass))
            ]
            classes = tuple([cls for cls in dict.fromkeys(found) if not cls.unit.prelude])
            self._classes[term.unit, term.node] = classes
        return classes

    def slots(self, term: Term) -> list[Slot]:
        """The variable or field that a name or an attribute refers to."""
        node = term.node
        if not isinstance(node, (form.Name, form.Attribute)):
            return []
        found = [each for each in self.names.meanings(term.unit, node) if type(each) is Slot]
        owners = self.classes(term.at(node.of)) if type(node) is form.Attribute else []
        return found or [slot for cls in owners for slot in self.hierarchy.declared(cls, node.name)]

    def methods(self, cls: ClassValue, names: Names) -> Sequence[Term]:
        """A class's own and inherited methods that have one of these names."""
        if (cls, names) not in self._methods:
            self._methods[cls, names] = [
                term_of(function)
                for key, slot in self.hierarchy.methods(cls).items()
                if matches(without_marks(key), names)
                for function in functions_in(slot)
            ]
        return self._methods[cls, names]

    def invocations(self, call: Call) -> Sequence[Invocation]:
        resolved = call.unit.calls[call.number]
        return resolved.chosen if resolved else ()

    def are_related(self, one: ClassValue, other: ClassValue) -> bool:
        return one in self.names.lineage(other) or other in self.names.lineage(one)

    # Who uses what

    @cached_property
    def callers(self) -> dict[Definition, list[tuple[Call, Invocation]]]:
        """The calls of each function, and of each class that has no constructor."""
        callers = defaultdict(list)
        for unit in self.resolver.units:
            for call in filter(None, unit.calls):
                for invocation in call.chosen:
                    callee = invocation.function or (invocation.made and invocation.made.cls)
                    if callee and not callee.unit.prelude and (callee.unit.guest or not unit.guest):
                        callers[callee].append((Call(unit, call.index), invocation))
        return dict(callers)

    @cached_property
    def stores(self) -> dict[str, list[tuple[Unit, Store]]]:
        stores = defaultdict(list)
        for unit in self.own_units:
            for store in unit.facts.stores:
                stores[store.name].append((unit, store))
        return dict(stores)

    def calls_in(self, function: Definition) -> Sequence[Call]:
        """The calls directly in a body, in order, without those of the functions inside it."""
        return self._file(function.unit).calls_by_scope.get(function.index, ())

    def top_level_calls(self, unit: Unit) -> Sequence[Call]:
        return self._file(unit).calls_by_scope.get(0, ())

    def next_in_chain(self, call: Call) -> Call | None:
        """The call that is made directly on this one's result."""
        return self._file(call.unit).chained.get(call.number)

    def call_taking(self, function: FunctionValue) -> Call | None:
        """The call in whose arguments a function is written."""
        return self._file(function.unit).taking.get(function.index)

    def decorated_by(self, call: Call) -> Term | None:
        return self._file(call.unit).decorated.get(call.number)

    def decorators(self, term: Term) -> list[Call]:
        """The calls that hold the arguments of a definition's or a variable's decorators."""
        if isinstance(term.node, Slot):
            return [_factory(term.unit, site) for site in term.node.variable.decorators]
        defined = term.defined
        if isinstance(defined, ClassValue):
            return [
                _factory(unit, site) for unit, part in defined.parts for site in part.decorators
            ]
        if isinstance(defined, FunctionValue):
            return [_factory(defined.unit, site) for site in defined.definition.decorators]
        return []

    # Where things are

    def declaration(self, slot: Slot) -> Declaration:
        return self._file(slot.unit).declarations.get(slot.variable, _UNDECLARED)

    def function_taking(self, slot: Slot) -> FunctionValue | None:
        """The function of which a variable is a parameter."""
        return self._file(slot.unit).parameters.get(slot.variable)

    def scope_of(self, term: Term) -> int:
        """The scope in which a call, a definition or a variable stands."""
        if site := term.site:
            return site.scope
        if isinstance(term.node, Slot):
            return self.declaration(term.node).scope
        if isinstance(term.node, form.Defined):
            return max(term.unit.facts.scopes[term.node.scope].parent, 0)
        return term.node.scope if isinstance(term.node, form.Name) else 0

    def line_of(self, term: Term) -> int:
        node, facts = term.node, term.unit.facts
        if isinstance(node, Slot) and not node.variable.line:
            values = [each for each in node.variable.values if type(each) in _LOCATED]
            return self.line_of(term.at(values[0] if values else form.Defined(self.scope_of(term))))
        if isinstance(node, Slot):
            return node.variable.line
        if isinstance(node, form.Defined):
            return getattr(facts.scopes[node.scope], "line", 1)
        return term.site.line if term.site else 1

    def file_ending_with(self, path: str, near: Unit) -> Unit | None:
        """The file that a path names, which may start with an unknown or a relative part."""
        tail = "/" + path.rpartition(UNKNOWN)[2].lstrip("./")
        found = [u for u in self._by_name.get(basename(tail), ()) if f"/{u.path}".endswith(tail)]
        found.sort(key=lambda unit: unit.path.count("/"))
        return max(found, key=lambda unit: len(commonprefix([unit.path, near.path])), default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Unit]]:
        units = defaultdict(list)
        for unit in self.own_units:
            units[basename(unit.path)].append(unit)
        return units

    def enclosing(self, unit: Unit, scope: int) -> Iterator[Definition]:
        """The functions and classes around a scope, itself included, the innermost first."""
        while scope > 0:
            defined = unit.defined.get(scope)
            if defined is not None and not isinstance(defined, ModuleValue):
                yield defined
            scope = unit.facts.scopes[scope].parent

    def is_in_test(self, unit: Unit, scope: int) -> bool:
        return self._file(unit).has_tests and any(
            each.definition.test for each in self.enclosing(unit, scope)
        )

    def symbol_of(self, definition: Definition) -> str:
        """Its symbol, or for an anonymous function that of the code around it."""
        return definition.identifier or self.symbols.around(definition.unit, definition.index)

    def symbol_at(self, call: Call) -> str:
        """The symbol that holds a call. A decorator belongs to the function that it is on."""
        decorated = self.decorated_by(call)
        if decorated and isinstance(function := decorated.defined, FunctionValue):
            return self.symbol_of(function)
        return self.symbols.around(call.unit, call.site.scope)

    def place_of(self, call: Call) -> tuple[str, str, int]:
        """Its symbol, file and line, as an endpoint states them."""
        return self.symbol_at(call), call.unit.path, call.site.line


class _FileIndex:
    def __init__(self, program: Program, unit: Unit) -> None:
        self._program, self._unit = program, unit

    @cached_property
    def has_tests(self) -> bool:
        # The class that a file extends may be a test's, though it is defined elsewhere.
        defined = (each for each in self._unit.defined.values() if type(each) is not ModuleValue)
        return any(each.definition.test for each in defined)

    @cached_property
    def declarations(self) -> dict[Variable, Declaration]:
        return {
            variable: Declaration(name, index)
            for index, scope in enumerate(self._unit.facts.scopes)
            for name, variable in scope.variables.items()
        }

    @cached_property
    def parameters(self) -> dict[Variable, FunctionValue]:
        functions = [each for each in self._unit.defined.values() if type(each) is FunctionValue]
        return {
            variable: function
            for function in functions
            for name in (function.definition.extends, *map(_name, function.definition.parameters))
            if name and (variable := function.definition.variables.get(name))
        }

    @cached_property
    def calls_by_scope(self) -> dict[int, list[Call]]:
        calls, unit = defaultdict(list), self._unit
        for number, site in enumerate(unit.facts.sites):
            around = next(self._program.enclosing(unit, site.scope), None)
            calls[around.index if around else 0].append(Call(unit, number))
        return calls

    @cached_property
    def chained(self) -> dict[int, Call]:
        return {
            site.callee.of.site: Call(self._unit, number)
            for number, site in enumerate(self._unit.facts.sites)
            if type(site.callee) is form.Attribute and type(site.callee.of) is form.Result
        }

    @cached_property
    def taking(self) -> dict[int, Call]:
        return {
            argument.scope: Call(self._unit, number)
            for number, site in enumerate(self._unit.facts.sites)
            for argument in (*site.arguments, *(site.keywords or {}).values())
            if type(argument) is form.Defined and site.kind != "decorator"
        }

    @cached_property
    def decorated(self) -> dict[int, Term]:
        unit, slot = self._unit, self._program.names.definitions.slot
        targets = {}
        for index, scope in enumerate(unit.facts.scopes):
            for site in getattr(scope, "decorators", ()):
                targets[factory_site(unit, site)] = Term(unit, form.Defined(index))
            owner = None if type(scope) is Function else unit.defined.get(index)
            for variable in scope.variables.values():
                for site in variable.decorators:
                    held = slot(unit, variable, owner if type(owner) is ClassValue else None)
                    targets[factory_site(unit, site)] = Term(unit, held)
        return targets


def _factory(unit: Unit, decorator: int) -> Call:
    return Call(unit, factory_site(unit, decorator))
