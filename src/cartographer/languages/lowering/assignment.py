"""Shared handlers for assignments and declarations, and for the patterns that unpack a value."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Child, Handler, picker
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import line, parts
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Join,
    Name,
    Part,
    Scalar,
    Typed,
    either,
)
from cartographer.records.facts import Class, Namespace, Variable

_Parts = Iterable[tuple[Node | None, Expression | None]]


def assignment(left: Child = "left", right: Child = "right") -> Handler:
    """`a = b`, with or without an operator. `+=` gives `a` the value `a + b`."""
    pick_left, pick_right = picker(left), picker(right)

    def lower(walker: Walker, node: Node) -> Expression | None:
        target, value = pick_left(node), walker.visit(pick_right(node))
        if node.child_count > 2 and walker.text(node.child(1)) == "+=":
            value = appended(walker, target, value)
        assign(walker, target, value)
        return value

    return lower


def appended(walker: Walker, target: Node | None, tail: Expression | None) -> Join | None:
    """The value that `target += tail` adds to the target. Adding a number adds none."""
    if target is None or type(tail) is Scalar:
        return None
    # The target is visited again when it is assigned to, and a call in it must be recorded once.
    words = walker.text(target).replace("->", ".").replace("$", "").replace("@", "").split(".")
    is_plain = all(word.isidentifier() for word in words)
    return Join((walker.reference(target) if is_plain else None, tail))


def assign(walker: Walker, target: Node | None, value: Expression | None) -> None:
    """Assign to a target of any shape."""
    for place, part in unpack(walker, target, value):
        walker.grammar.targets.get(place.type, assign_reference)(walker, place, part)


def assign_reference(walker: Walker, node: Node, value: Expression | None) -> None:
    """Assign to a member, or to a variable that is declared elsewhere."""
    scopes = walker.scopes
    if scopes.visible:
        scopes.widen(walker.text(node))
    place = walker.reference(node)
    if type(place) is Attribute:
        walker.facts.mention(place, node, assigned=True)
        walker.facts.store(place.of, place.name, value)
    elif type(place) is Name and (variable := scopes.local(place.name)):
        if value is not None:
            variable.values.append(value)
    elif type(place) is Name:
        walker.facts.mention(place, node, assigned=True)
        walker.facts.store(scopes.receiver() or Defined(0), place.name, value)


def declare(
    walker: Walker,
    target: Node | None,
    value: Expression | None,
    declared: Expression | None = None,
) -> list[Variable]:
    """Declare each name in a target of any shape."""
    if declared is not None and target is not None and target.type in walker.grammar.patterns:
        value, declared = Typed(declared, value), None
    variables = []
    for place, part in unpack(walker, target, value):
        variable = walker.scopes.declare(walker.text(place), part, declared)
        if type(walker.scopes.current) in (Class, Namespace):
            variable.line = line(place)
        variables.append(variable)
    return variables


def unpack(
    walker: Walker, target: Node | None, value: Expression | None
) -> Iterable[tuple[Node, Expression | None]]:
    """Each single place in a target, with the part of the value that it takes."""
    if target is not None and target.type not in walker.grammar.patterns:
        return ((target, value),)
    return _places_in(walker, target, value)


def _places_in(
    walker: Walker, target: Node | None, value: Expression | None
) -> Iterator[tuple[Node, Expression | None]]:
    patterns = walker.grammar.patterns
    pending = [(target, value)]
    while pending:
        node, value = pending.pop()
        if node is None:
            continue
        pattern = patterns.get(node.type)
        if pattern is None:
            yield node, value
        else:
            pending += reversed([*pattern(walker, node, value)])


# Patterns


def by_position(walker: Walker, node: Node, value: Expression | None) -> _Parts:
    """`a, b = value`."""
    return [(part, value and Part(value, position)) for position, part in enumerate(parts(node))]


def same_value(walker: Walker, node: Node, value: Expression | None) -> _Parts:
    """Brackets or a modifier around a pattern."""
    return [(part, value) for part in parts(node)]


def no_value(walker: Walker, node: Node, value: Expression | None) -> _Parts:
    """A pattern whose names get unknown values."""
    return [(part, None) for part in parts(node)]


def no_names(walker: Walker, node: Node, value: Expression | None) -> _Parts:
    """A wildcard, or a constant that is only compared."""
    return ()


def with_default(walker: Walker, node: Node, value: Expression | None) -> _Parts:
    """`name = default`, inside a pattern."""
    default = walker.guarded(walker.child(node, "right"))
    return [(walker.child(node, "left"), either(value, default))]


Binder = Callable[[Any, Node | None, Expression | None], object]
"""`assign` or `declare`: how a loop or a `catch` gives its variable a value."""
