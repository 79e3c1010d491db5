"""Handlers for typed literals, operators, casts and blocks."""

from tree_sitter import Node

from cartographer.languages.lowering import operators, values
from cartographer.languages.lowering.grammar import Child, Handler, picker
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Expression,
    Join,
    Name,
    Scalar,
    Text,
    Typed,
    either,
)
from cartographer.records.facts import Block, Class

BOOLEAN = Typed(Name("boolean", 0))
_LONG, _FLOAT = Name("long", 0), Name("float", 0)


def typed_scalar(type_name: str) -> Handler:
    """A number, character or boolean. Its type chooses among overloads, and a suffix changes it."""
    by_suffix = {"int": {"l": _LONG}, "double": {"f": _FLOAT}}.get(type_name, {})
    plain = Name(type_name, 0)

    def lower(walker: Walker, node: Node) -> Typed:
        spelling = walker.text(node)
        return Typed(by_suffix.get(spelling[-1:].lower(), plain), Scalar(spelling))

    return lower


def added(head: Expression | None, tail: Expression | None) -> Join:
    """`head + tail`. It is a string if either is, and otherwise has the type of `head`."""
    if type(head) is Join:
        parts, sum_type = (*head.parts, tail), head.operator
    else:
        parts, sum_type = (head, tail), head
    if type(tail) is Join and tail.operator is None:
        parts = (*parts[:-1], *tail.parts)
    return Join(parts, None if Text in map(type, parts) else sum_type)


def _plus(walker: Walker, node: Node, left: Node | None, right: Node | None) -> Join:
    return added(walker.visit(left), walker.visit(right))


def _coalesce(
    walker: Walker, node: Node, left: Node | None, right: Node | None
) -> Expression | None:
    return either(walker.visit(left), walker.visit(right))


binary = operators.binary(
    {"== != < > <= >= && ||": operators.giving(BOOLEAN), "+": _plus, "??": _coalesce},
    default=operators.arithmetic,
)


def cast(value: Child = "value", type_: Child = "type") -> Handler:
    pick_value, pick_type = picker(value), picker(type_)

    def lower(walker: Walker, node: Node) -> Typed:
        before, stated = walker.visit(pick_value(node)), walker.type_of(pick_type(node))
        # After a cast to a number or a string, the earlier type must not choose an overload.
        is_primitive = type(stated) is Name and (stated.name.islower() or stated.name == "String")
        return Typed(stated, None if is_primitive else before)

    return lower


def block(walker: Walker, node: Node) -> Expression | None:
    """Code whose locals end with it. In an initialiser, they must not become the class's fields."""
    scopes = walker.scopes
    in_class = scopes.index == 0 or type(scopes.current) is Class
    with scopes.enter(Block(scopes.index, {})) if in_class else scopes.block():
        return values.last_value(walker, node)


def statements(walker: Walker, node: Node) -> None:
    block(walker, node)


def qualified_type(outermost: Handler) -> Handler:
    """`Outer<T>.Inner`, as one flat node. `outermost` lowers the first name."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        head, *rest = parts(node)
        named = outermost(walker, head)
        for part in rest:
            if part.type == "type_arguments":
                named = Applied(named, tuple(values.types_in(walker, part)))
            else:
                named = Attribute(named, walker.text(part))
                walker.facts.mention(named, part)
        return named

    return lower


def class_literal(named: Expression | None, of_type: str = "Class") -> Typed:
    """`Order.class`, `Order::class` or `typeof(Order)`."""
    return Typed(Applied(Name(of_type, 0), (named,)))


def array_of(element: Expression | None) -> Applied:
    return Applied(Name("tuple", 0), (element,))


def item_of(iterable: Expression | None) -> Attribute:
    """What a loop takes from a collection, which each prelude declares as a field."""
    return Attribute(iterable, "iterated")
