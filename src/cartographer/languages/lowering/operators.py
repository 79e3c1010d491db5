"""Shared handlers for binary operators and indexing."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from tree_sitter import Node

from cartographer.languages.lowering.control import when
from cartographer.languages.lowering.grammar import Child, Handler, Target, by_word, picker
from cartographer.languages.lowering.values import element_of
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import operation, parts
from cartographer.records.expressions import Expression, Join, Scalar, Text, either

Operator: TypeAlias = Callable[[Any, Node, Node | None, Node | None], Expression | None]
"""Lowers an operation, given the walker, the whole node and its two operands."""


def giving(value: Expression | None) -> Operator:
    """An operator whose value does not depend on its operands, as a comparison's does not."""

    def lower(
        walker: Walker, node: Node, left: Node | None, right: Node | None
    ) -> Expression | None:
        walker.visit(left)
        walker.visit(right)
        return value

    return lower


def binary(operators: Mapping[str, Operator], default: Operator | None = None) -> Handler:
    """A key of `operators` is one or more signs, separated by spaces. Others have no value."""
    by_sign, otherwise = by_word(operators), default or giving(None)

    def lower(walker: Walker, node: Node) -> Expression | None:
        left, sign, right = operation(node)
        return by_sign.get(sign, otherwise)(walker, node, left, right)

    return lower


def and_(walker: Walker, node: Node, left: Node | None, right: Node | None) -> Expression | None:
    walker.visit(left)
    return when(walker, left, right)


def or_(walker: Walker, node: Node, left: Node | None, right: Node | None) -> Expression | None:
    """`||` or `??`, whose value is that of either operand."""
    return either(walker.visit(left), when(walker, left, right, holds=False))


def arithmetic(
    walker: Walker, node: Node, left: Node | None, right: Node | None
) -> Expression | None:
    """An operator that keeps the type of its operands, but not a literal's value."""
    for operand in (walker.visit(left), walker.visit(right)):
        if operand is not None and type(operand) not in (Text, Scalar):
            return operand
    return None


def overloaded(method: str) -> Operator:
    """An operator that calls a method of its left operand."""

    def lower(
        walker: Walker, node: Node, left: Node | None, right: Node | None
    ) -> Expression | None:
        return walker.facts.operator(walker.visit(left), method, node, walker.visit(right))

    return lower


def concatenation(method: str = "") -> Operator:
    """`+`, which calls `method` in a language where classes can define it."""

    def lower(walker: Walker, node: Node, left: Node | None, right: Node | None) -> Join:
        head, tail = walker.visit(left), walker.visit(right)
        return added(walker, head, tail, node, method)

    return lower


def added(
    walker: Walker, head: Expression | None, tail: Expression | None, node: Node, method: str = ""
) -> Join:
    """The value of `head + tail`. A chain of them is one `Join`."""
    before = head.parts if type(head) is Join else (head,)
    owner = head.operator if type(head) is Join else head
    is_call = method and tail is not None and type(tail) is not Scalar
    result = walker.facts.operator(owner, method, node, tail) if is_call else None
    return Join((*before, tail), result)


def index(method: str, of: Child = 0, *, gives_element: bool = False) -> Handler:
    """`a[key]`, as a call of `method`. The keys are the children that follow `a`.

    With `gives_element`, its value is also any element of one of the prelude's containers.
    """
    pick_of = picker(of)

    def lower(walker: Walker, node: Node) -> Expression | None:
        indexed = pick_of(node)
        whole = walker.visit(indexed)
        keys = [walker.visit(key) for key in parts(node) if key != indexed]
        result = walker.facts.operator(whole, method, node, *keys)
        return either(element_of(whole), result) if gives_element else result

    return lower


def index_target(method: str) -> Target:
    """`a[key] = value`, as a call of `method`."""

    def assign(walker: Walker, node: Node, value: Expression | None) -> None:
        whole, *keys = walker.visit_all(node.named_children)
        walker.facts.operator(whole, method, node, *keys, value)

    return assign
