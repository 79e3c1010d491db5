"""A file's scopes, the names bound in them, and the place among them that the walk has reached."""

from typing import TypeVar

from msgspec import Struct

from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Name,
    Receiver,
    Super,
    Typed,
)
from cartographer.records.facts import (
    NO_SCOPE,
    Block,
    Class,
    Function,
    Namespace,
    Parameter,
    Scope,
    Variable,
)
from cartographer.records.graph import Guard

# A longer chain of members would nest too deeply to be encoded.
_LONGEST_DOTTED_NAME = 100

_Kind = TypeVar("_Kind", bound=Block)


class Scopes:
    """Builds the scopes of one file.

    Facts drop the order of statements. That suits a language in which a local belongs to its whole
    scope, such as Python. Where locals are `ordered`, as in Java, a declaration hides a namesake
    only from there on. Such a local is put in a separate block, which lookups do not search, and
    `visible` points each later use at that block.

    A region is a `with` block, at whose end the scope, the guard and `visible` are as before.
    """

    def __init__(self, *, ordered: bool) -> None:
        self.ordered = ordered
        self.module = Namespace(NO_SCOPE, {})
        self.all: list[Scope] = [self.module]
        self.index = 0
        self.guard: Guard = "always"
        # What a name stands for here: an ordered local, the receiver, or a value after a type test.
        self.visible: dict[str, Expression] = {}
        # Where a name that is not visible is looked up, if that is not the current scope.
        self.outer: int | None = None
        # Until a dotted name is narrowed, no member needs to be looked for in `visible`.
        self.narrows_members = False
        self._hidden: list[tuple[str, Expression | None]] = []
        self._blocks_of_locals: dict[int, int] = {}

    @property
    def current(self) -> Scope:
        return self.all[self.index]

    # Regions. Each takes effect when it is made, so make it only in a `with` statement.

    def enter(self, scope: Scope) -> "_Region":
        """Add a scope and go inside it. A named function's body starts unguarded."""
        region = self.region()
        self.index = self.add(scope)
        if type(scope) is Function and scope.name:
            self.guard = "always"
        return region

    def inside(self, index: int) -> "_Region":
        """Go back inside a scope that was added earlier."""
        region = self.region()
        self.index = index
        return region

    def region(self, guard: Guard | None = None) -> "_Region":
        """Stay in this scope, for code that may run only under a guard."""
        region = _Region(self, self.index, self.guard, len(self._hidden))
        if guard is not None and self.guard != "failure":
            self.guard = guard
        return region

    def block(self, guard: Guard | None = None) -> "_Region":
        """Code whose locals end with it."""
        region = self.region(guard)
        if not self.ordered:
            self.index = self.add(Block(self.index, {}))
        return region

    def add(self, scope: Scope) -> int:
        self.all.append(scope)
        return len(self.all) - 1

    # Binding names

    def bind(
        self,
        name: str,
        value: Expression | None = None,
        declared: Expression | None = None,
        scope: int | None = None,
    ) -> Variable:
        """Bind a name throughout a scope, by default the current one, or add to its values."""
        variables = self.all[self.index if scope is None else scope].variables
        if name not in variables:
            variable = variables[name] = Variable([] if value is None else [value], declared)
            return variable
        variable = variables[name]
        if value is not None:
            variable.values.append(value)
        if declared is not None:
            variable.declared = declared
        return variable

    def declare(
        self, name: str, value: Expression | None = None, declared: Expression | None = None
    ) -> Variable:
        """Declare a variable: a local, or directly inside a class or namespace, its member."""
        if not self.ordered or type(self.all[self.index]) in (Class, Namespace):
            if name in self.visible:
                self.show(name, None)
            return self.bind(name, value, declared)
        return self.declare_local(name, value, declared)

    def declare_local(
        self, name: str, value: Expression | None = None, declared: Expression | None = None
    ) -> Variable:
        """Declare an ordered local, whatever kind of scope holds the code."""
        block = self._blocks_of_locals.get(self.index)
        if block is None or name in self.all[block].variables:
            block = self._blocks_of_locals[self.index] = self.add(Block(self.index, {}))
        self.show(name, Name(name, block))
        return self.bind(name, value, declared, block)

    def add_parameter(
        self,
        parameter: Parameter,
        declared: Expression | None = None,
        default: Expression | None = None,
    ) -> Variable:
        """Give the current function a parameter. A variadic one's type is the whole list's."""
        name, function = parameter.name, self.all[self.index]
        if type(function) is Function:
            function.parameters.append(parameter)
        if self.ordered:
            self.show(name, Name(name, self.index))
        elif name in self.visible:
            self.show(name, None)
        return self.bind(name, default, declared)

    def show(self, name: str, meaning: Expression | None) -> None:
        """Set what a name stands for until the region ends. With None it is looked up as usual."""
        self._hidden.append((name, self.visible.pop(name, None)))
        if meaning is not None:
            self.visible[name] = meaning

    def hide_all(self) -> None:
        """Hide every visible name until the region ends, for a body that captures no locals."""
        for name in list(self.visible):
            self.show(name, None)

    def narrow(self, name: str, type_: Expression | None, value: Expression | None = None) -> None:
        """Note the type that a test has proved of a name, or of a dotted name and its value."""
        self.narrows_members |= value is not None
        self.show(name, Typed(type_, value or self.lookup(name)))

    def widen(self, name: str) -> None:
        """Forget what tests have proved of a name, because it is being assigned to."""
        meaning = self.visible.get(name)
        if type(meaning) is Typed:
            while type(meaning) is Typed:
                meaning = meaning.of
            self.show(name, meaning if self.ordered else None)

    # Finding names

    def lookup(self, name: str) -> Expression:
        outer = self.outer
        return self.visible.get(name) or Name(name, self.index if outer is None else outer)

    def local(self, name: str) -> Variable | None:
        """The variable of that name declared so far in the enclosing functions and blocks."""
        shown = self.visible.get(name)
        scope = self.all[shown.scope if type(shown) is Name else self.index]
        while type(scope) is Function or type(scope) is Block:
            if name in scope.variables:
                return scope.variables[name]
            scope = self.all[scope.parent]
        return None

    def dotted(self, name: str) -> Expression:
        """The expression for a qualified name that is given as text."""
        words = name.split(".")
        expression: Expression = Name(words[0], self.index)
        for member in words[1:_LONGEST_DOTTED_NAME]:
            expression = Attribute(expression, member)
        return expression

    def enclosing(self, kind: type[_Kind]) -> tuple[int, _Kind] | None:
        """The innermost scope of a kind, and its index."""
        index = self.index
        while index != NO_SCOPE:
            scope = self.all[index]
            if type(scope) is kind:
                return index, scope
            index = scope.parent
        return None

    def receiver(self) -> Receiver | None:
        found = self.enclosing(Class)
        return Receiver(found[0]) if found else None

    def super(self) -> Super | None:
        found = self.enclosing(Class)
        return Super(found[0]) if found else None


class _Region(Struct, gc=False):
    """The scope, the guard and the visible names as they were, which it restores on exit."""

    scopes: Scopes
    index: int
    guard: Guard
    hidden_before: int

    def __enter__(self) -> Defined:
        return Defined(self.scopes.index)

    def __exit__(self, *_: object) -> None:
        scopes = self.scopes
        scopes.index, scopes.guard = self.index, self.guard
        while len(scopes._hidden) > self.hidden_before:
            name, meaning = scopes._hidden.pop()
            if meaning is None:
                scopes.visible.pop(name, None)
            else:
                scopes.visible[name] = meaning
