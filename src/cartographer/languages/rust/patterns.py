"""Rust's patterns, which declare variables for the parts of a value."""

from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.lowering.assignment import unpack
from cartographer.languages.rust.paths import is_function_name, is_variant, mention, steps_of
from cartographer.languages.rust.walker import RustWalker
from cartographer.records.expressions import Attribute, Await, Expression, Part, Typed, either
from cartographer.records.keys import payload_key

_Parts = Iterator[tuple[Node | None, Expression | None]]


def match(walker: RustWalker, pattern: Node | None, value: Expression | None) -> None:
    for place, part in unpack(walker, pattern, value):
        if place.type == "scoped_identifier":
            mention(walker, steps_of(walker, place)[:-1] or [""], place)
        elif place.type.endswith("identifier") and is_function_name(name := walker.text(place)):
            walker.scopes.declare_local(name, part)


def by_position(walker: RustWalker, pattern: Node, value: Expression | None) -> _Parts:
    for position, inner in enumerate(_positions(pattern)):
        if inner.type == "remaining_field_pattern" and pattern.type == "tuple_pattern":
            value = None  # What follows `..` has no known position.
        is_rest = inner.type == "captured_pattern" and walker.text(inner).endswith("..")
        yield inner, value if is_rest or value is None else Part(value, position)


def by_field(walker: RustWalker, pattern: Node, value: Expression | None) -> _Parts:
    steps = steps_of(walker, walker.child(pattern, "type"))
    for position, inner in enumerate(_positions(pattern)[1:]):
        name = walker.child(inner, "name") if inner.type == "field_pattern" else None
        field = _field(walker, steps, walker.text(name) or str(position), value, pattern)
        yield (walker.child(inner, "pattern") or name) if name else inner, field


def _field(
    walker: RustWalker, steps: list[str], field: str, value: Expression | None, node: Node
) -> Expression | None:
    """A field of the struct or variant that a pattern names."""
    if steps in (["Some"], ["Ok"]):
        return Await(value) if value else None
    if steps == ["Err"]:
        return Attribute(value, "error")
    key = payload_key(steps[-1], field)
    if is_variant(steps):
        return Attribute(Typed(mention(walker, steps[:-1], node), value), key)
    # A lone name is a struct, or a variant that was imported.
    struct = Typed(mention(walker, steps, node))
    return either(Attribute(either(value, struct), field), Attribute(value, key))


def _positions(pattern: Node) -> list[Node]:
    """A pattern's parts, with each `_`."""
    children = pattern.children
    return [each for each in children if each.type == "_" or (each.is_named and not each.is_extra)]
