"""The tables in which a language says how each type of node is lowered."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from tree_sitter import Node

from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import Expression

# The first argument of each of these is the walker, which may be a language's own subclass.
Handler: TypeAlias = Callable[[Any, Node], Expression | None]
"""Records what a node does, and returns its value."""
Target: TypeAlias = Callable[[Any, Node, Expression | None], object]
"""Records that a node is assigned a value."""
Pattern: TypeAlias = Callable[
    [Any, Node, Expression | None], Iterable[tuple[Node | None, Expression | None]]
]
"""Splits a pattern into its parts, each with the part of the value that it takes."""

Picker: TypeAlias = Callable[[Node], Node | None]
Child: TypeAlias = str | int | Picker | None
"""A field's name, a position among the named children, a function that finds it, or no child."""

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class ArgumentSyntax:
    """The nodes in a list of arguments that are more than a value in its position."""

    # The name and value of a keyword argument. A node that lacks the name is positional.
    keywords: Mapping[str, tuple[Child, Child]] = field(default_factory=dict)
    spreads: tuple[str, ...] = ()
    keyword_spreads: tuple[str, ...] = ()


@dataclass(frozen=True)
class TypeTests:
    """How a condition proves the type of a value."""

    # Found in each condition that holds a test, so that the others need not be taken apart.
    hint: re.Pattern[str]
    # Given each part of a condition that must be true. It calls `Scopes.narrow` if that is a test.
    narrow: Callable[[Any, Node], object]


@dataclass(frozen=True, eq=False)
class Grammar:
    """One language's tables, which say how each type of node is lowered.

    A key of a table is one or more types of node, separated by spaces.
    """

    name: str
    # A node that has no handler has no value, and its children are visited.
    handlers: Mapping[str, Handler]
    # The handler for all other nodes, in a grammar whose expressions span several siblings.
    default: Handler | None = None
    # Names and members where they are called or assigned to, and so are not mentions.
    references: Mapping[str, Handler] = field(default_factory=dict)
    # What can be assigned to, where the shared rule for names and members is not enough.
    targets: Mapping[str, Target] = field(default_factory=dict)
    patterns: Mapping[str, Pattern] = field(default_factory=dict)
    # Each adds a parameter to the current function.
    parameters: Mapping[str, Callable[[Any, Node], object]] = field(default_factory=dict)
    arguments: ArgumentSyntax = ArgumentSyntax()
    # Lowers a node that stands for a type, if types are not visited like any other node.
    read_type: Handler | None = None
    type_tests: TypeTests | None = None
    # Whether a local is visible only after its declaration. See `Scopes`.
    ordered_locals: bool = False
    # Whether a file is documented by the comment on its first class, as it is in Java.
    documented_by_class: bool = False

    # These are worked out from `arguments`.
    keyword_pickers: dict[str, tuple[Picker, Picker]] = field(default_factory=dict, init=False)
    special_arguments: set[str] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        for table in ("handlers", "references", "targets", "patterns", "parameters"):
            object.__setattr__(self, table, by_word(getattr(self, table)))
        for node_type, (name, value) in by_word(self.arguments.keywords).items():
            self.keyword_pickers[node_type] = picker(name), picker(value)
        spreads = (*self.arguments.spreads, *self.arguments.keyword_spreads)
        self.special_arguments.update(self.keyword_pickers, spreads)


def by_word(table: Mapping[str, _Row]) -> dict[str, _Row]:
    """A table with one row for each word of its keys. A later row replaces an earlier one."""
    return {word: row for words, row in table.items() for word in words.split()}


def picker(child: Child) -> Picker:
    """The function that finds a child, or gives None where a node lacks it."""
    if child is None:
        return lambda node: None
    if isinstance(child, str):
        return lambda node: node.child_by_field_name(child)
    if not isinstance(child, int):
        return child

    def at_position(node: Node) -> Node | None:
        children = parts(node)
        return children[child] if -len(children) <= child < len(children) else None

    return at_position


def picker_of_all(child: Child) -> Callable[[Node], Sequence[Node | None]]:
    """Like `picker`, for a field that a node may have several times."""
    if isinstance(child, str):
        return lambda node: node.children_by_field_name(child)
    pick = picker(child)
    return lambda node: (pick(node),)


def of_type(*types: str) -> Picker:
    """Finds the first child of one of these types, for a grammar that gives it no field."""
    return lambda node: first(node, *types)


def itself(node: Node) -> Node:
    return node
