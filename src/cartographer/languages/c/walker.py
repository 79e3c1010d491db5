"""What the walk of a C or C++ file remembers, and which of its names other files see."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from cartographer.languages.c.preprocessor import Source
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Attribute, Defined, Expression, Imported
from cartographer.records.facts import Class, Function, ImportFact, Namespace, Variable

# The namespace in which all files share what is not `static`.
GLOBAL = "::"
_INTERNAL_NAMESPACES = frozenset({"detail", "details", "internal", "impl", "std"})


class Template(NamedTuple):
    parameters: list[str]
    line: int


class CWalker(Walker):
    def __init__(self, grammar: Grammar, source: Source, *, is_header: bool) -> None:
        super().__init__(grammar)
        self.source, self.is_header, self.is_cpp = source, is_header, grammar.name == "cpp"
        self.scopes.module.shared = GLOBAL
        self.scopes.outer = 0
        # The namespace or class that definitions join.
        self.home = 0
        self.in_function = False
        self.in_unnamed_namespace = False
        self.in_public_section = True
        self.template: Template | None = None
        self.statics: set[str] = set()
        self.prototypes: set[str] = set()
        # What a header offers its users, by qualified name.
        self.offered: dict[str, Expression] = {}
        # The scopes that C++ can reopen: namespaces, and what is added to a class from outside it.
        self.namespaces: dict[str, int] = {}
        self.extensions: dict[tuple[int, Expression | None], int] = {}

    @cached_property
    def standard_library(self) -> Imported:
        """`std`, which stays the library's even if the project adds to that namespace."""
        return self.facts.add_import(ImportFact("std", "", 1, implied=True))

    @property
    def outer(self) -> int:
        """The scope in which a name that is no local variable is looked up."""
        return self.scopes.outer or 0

    @property
    def home_class(self) -> Class | None:
        home = self.scopes.all[self.home]
        return home if type(home) is Class else None

    def namespace_key(self, index: int) -> str:
        scope = self.scopes.all[index]
        return scope.shared or "" if type(scope) is Namespace else ""

    @contextmanager
    def inside_home(self, index: int) -> Iterator[None]:
        """Make a namespace or class the one that definitions join."""
        before = self.outer, self.home, self.in_function, self.in_public_section
        self.scopes.outer, self.home, self.in_function = index, index, False
        try:
            with self.scopes.inside(index):
                yield
        finally:
            self.scopes.outer, self.home, self.in_function, self.in_public_section = before

    @contextmanager
    def inside_function(self, function: Function) -> Iterator[Defined]:
        before, self.in_function = self.in_function, True
        try:
            with self.scopes.enter(function) as defined:
                yield defined
        finally:
            self.in_function = before

    def define(
        self, name: str, value: Expression | None, declared: Expression | None = None
    ) -> Variable:
        variable = self.scopes.bind(name, value, declared, self.home)
        is_static = name in self.statics
        variable.private = not self.is_header and (self.in_unnamed_namespace or is_static)
        variable.needs_include = is_static and not self.is_cpp
        return variable

    def define_type(self, name: str, value: Expression | None) -> None:
        if self.in_function:
            self.scopes.bind(name, value, scope=self.outer).private = True
        else:
            self.define(name, value)

    def offer(self, name: str) -> None:
        """Count a name among those that a header offers its users."""
        key = self.namespace_key(self.home)
        if self.is_header and key and _INTERNAL_NAMESPACES.isdisjoint(key.split("::")):
            self.offered[key.removeprefix(GLOBAL) + name] = Attribute(Defined(self.home), name)
