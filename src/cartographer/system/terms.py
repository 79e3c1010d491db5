"""A term is a piece of the program, in the context in which it is being read."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeAlias, final

from msgspec import Struct

from cartographer.linking.values import (
    ClassValue,
    External,
    FunctionValue,
    Instance,
    ModuleValue,
    Slot,
    Unit,
)
from cartographer.records.expressions import Defined, Expression, Result, Scalar, Text
from cartographer.records.facts import Site

Definition: TypeAlias = ClassValue | FunctionValue
Node: TypeAlias = Expression | Slot | ModuleValue | External | Instance | None

_NULLS = frozenset({"None", "null", "nil", "undefined", "NULL", "nullptr"})
OMITTED = Scalar("null")


@final
class Call(Struct, frozen=True):
    """A call site's identity."""

    unit: Unit
    number: int

    @property
    def site(self) -> Site:
        return self.unit.facts.sites[self.number]

    @property
    def term(self) -> Term:
        return Term(self.unit, Result(self.number), Context(holder=self))


@final
class Context(Struct, frozen=True):
    """How an evaluation reached a term: through which caller, call and receiver."""

    # The call whose function supplied this value. It moves outwards from a wrapper to its caller.
    holder: Call | None = None
    distance: int = 0  # How many times it has moved.
    # The function that was entered to find what it returns, and the call that entered it.
    function: FunctionValue | None = None
    entry: Term | None = None
    receiver: Term | None = None  # What `self` stands for, where that is known.
    # In `x = x + y`, the inner `x` can hold only the variable's earlier values.
    assignment: tuple[Slot, int] | None = None

    # An entry and a receiver share their own contexts, so comparing them in full, as a struct
    # would, takes time that doubles with each call.
    def __hash__(self) -> int:
        return hash(self._identity())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        receiver = self.receiver and (self.receiver.unit, self.receiver.node)
        return self.holder, self.distance, self.entry, receiver, self.assignment


_NO_CONTEXT = Context()


@final
class Term(Struct, frozen=True):
    """An expression or a variable, with the context in which it is being evaluated."""

    unit: Unit
    node: Node
    context: Context = _NO_CONTEXT

    def at(self, node: Node) -> Term:
        """Another part of the same file, in the same context."""
        return Term(self.unit, node, self.context)

    def within(self, context: Context) -> Term:
        return Term(self.unit, self.node, context)

    def literal(self, text: str) -> Term:
        return self.at(Text(text))

    @property
    def call(self) -> Call | None:
        return Call(self.unit, self.node.site) if type(self.node) is Result else None

    @property
    def site(self) -> Site | None:
        return self.unit.facts.sites[self.node.site] if type(self.node) is Result else None

    @property
    def identity(self) -> Hashable:
        """Tells apart places that are written alike, and is cheap even for a long table."""
        # These two are made on demand. The facts keep the others alive, so no id is reused.
        is_number = type(self.node) is Result or type(self.node) is Defined
        return (self.unit, self.node) if is_number else id(self.node)

    @property
    def defined(self) -> Definition | ModuleValue | None:
        if type(self.node) is Defined:
            return self.unit.defined[self.node.scope]
        return self.node if type(self.node) is ModuleValue else None


def term_of(definition: Definition) -> Term:
    return Term(definition.unit, Defined(definition.index))


def arguments_of(term: Term) -> list[Term]:
    """A call's positional arguments. A decorator without brackets has none."""
    site = term.site
    if site is None or (site.kind == "decorator" and Defined in map(type, site.arguments)):
        return []
    return [Term(term.unit, each, term.context) for each in site.arguments]


def is_null(node: Node) -> bool:
    return type(node) is Scalar and node.text in _NULLS
