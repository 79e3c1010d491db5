"""The state of one Ruby file's walk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import ClassOf, Expression, Name, Receiver
from cartographer.records.facts import Variable
from cartographer.records.keys import method_key


class Context(Struct):
    """Where in a class the walk is."""

    # The full names of the enclosing classes and modules, from the innermost.
    nesting: tuple[str, ...] = ()
    owner: Receiver | None = None
    in_module: bool = False
    self_is_class: bool = False
    # The scope of the method that `return` leaves, `yield` belongs to, and `super` repeats.
    method: int = 0
    # What `def` makes here.
    defines_on_class: bool = False
    defines_public: bool = True


class RubyWalker(Walker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.scopes.module.shared = ""
        self.context = Context()
        # The name that stands for each constant in use, by the module of its import.
        self.constants: dict[str, Name] = {}

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer, self.context = self.context, replace(self.context, **changes)
        try:
            yield
        finally:
            self.context = outer

    @property
    def self_value(self) -> Expression | None:
        context = self.context
        if context.owner is None or not context.self_is_class:
            return context.owner
        # Directly inside `class << self`, it is the class's own singleton class.
        is_singleton = context.defines_on_class and not context.method
        return ClassOf(ClassOf(context.owner) if is_singleton else context.owner)

    @property
    def members(self) -> dict[str, Variable]:
        """Those of the enclosing class, as far as the walk has come."""
        owner = self.context.owner
        return self.scopes.all[owner.scope].variables if owner else {}


def member_key(name: str, on_class: bool) -> str:
    """A class and its instances may each have a member of one name, so the class's is marked."""
    return method_key(name) if on_class else name
