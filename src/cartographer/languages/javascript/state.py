"""What the walk of one script knows, beyond the scopes and facts that every language has."""

import re
from typing import NamedTuple

from cartographer.languages.javascript import jsdoc
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Defined, Either, Expression, Name, Typed
from cartographer.records.facts import NO_SCOPE, Class, Function, Namespace, Site, Variable

_PROTOTYPE = re.compile(rb"\b(_*[A-Z]\w*)\.prototype")


class Wrapped(NamedTuple):
    """A function that reaches its variable through calls, as in `const a = memo(() => …)`."""

    variable: str
    function: Class | Function
    sites: list[Site]
    is_first_argument: bool


class ScriptWalker(Walker):
    """The state of one JavaScript or TypeScript file's walk.

    Scope 0 holds only what a file exports, and the file's own names live in `top`, inside it.

    The two are apart because `export { a as b }` does not declare `b` in the file itself.
    """

    def __init__(self, grammar: Grammar, source: bytes) -> None:
        super().__init__(grammar)
        self.scopes.index = self.top = self.scopes.add(Namespace(0, {}))
        self.exporter = 0  # The scope that takes exports: the file's, or a namespace's.
        self.is_commonjs = False
        # `this` as a value, or the scope of the plain function whose callers supply it.
        self.this: Expression | int | None = None
        self.is_async, self.has_async = False, b"async" in source
        # The names that functions, classes and objects further down are to take, by node id.
        self.names: dict[int, str] = {}
        self.jsdoc_types = jsdoc.stated_types(source)
        # The names whose `prototype` the file uses, which makes them classes.
        self.prototype_owners = set(_PROTOTYPE.findall(source) if b".prototype" in source else ())

        # A name may be declared below its use, so these wait for the end of the file.
        self.assignments: list[tuple[Name, Expression]] = []
        self.methods_by_name: list[tuple[Name, Expression | None]] = []  # Each with its `this`.
        self.mixins: list[tuple[Name, Name]] = []  # The first takes the members of the second.
        self.wrapped: list[Wrapped] = []

    def variable_of(self, name: Expression | None) -> Variable | None:
        """The variable that a name stands for, among those that are declared so far."""
        if type(name) is not Name:
            return None
        index = name.scope
        while index > 0:
            scope = self.scopes.all[index]
            if name.name in scope.variables and type(scope) is not Class:
                return scope.variables[name.name]
            index = scope.parent
        return None

    def values_held_by(self, value: Expression | None) -> list[Expression]:
        """An expression, or what it holds if it is a variable of this file."""
        variable = self.variable_of(value)
        return variable.values if variable else [value] if value else []

    def definition(self, value: Expression | None) -> Class | Function | None:
        """The class, object or function that an expression defines."""
        defined = defined_in(value)
        scope = self.scopes.all[defined.scope] if defined else None
        return scope if type(scope) is Function or type(scope) is Class else None

    def is_in_named_function(self) -> bool:
        index = self.scopes.index
        while index != NO_SCOPE:
            scope = self.scopes.all[index]
            if type(scope) is Function and scope.name:
                return True
            index = scope.parent
        return False


def defined_in(value: Expression | None) -> Defined | None:
    """The definition in a value, past a cast. Among several options it is always the first."""
    if type(value) is Typed:
        value = value.of
    if type(value) is Either:
        value = value.options[0]
    return value if type(value) is Defined else None
