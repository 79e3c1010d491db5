"""C's initializers in braces, whose items are passed to a struct's fields."""

import re

from tree_sitter import Node

from cartographer.languages.c.expressions import PRIMITIVES, assign, may_be_object
from cartographer.languages.c.walker import CWalker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Expression,
    Result,
    Signature,
    Typed,
    either,
)

# Tables of numbers, strings and constants can be huge and hold no function, so they are skipped.
_LOWERCASE_NAME = re.compile(r"\b(?:[a-z_]|[A-Z]\w*?[a-z])")


def compound_literal(walker: CWalker, node: Node) -> Expression | None:
    stated = walker.field(node, "type")
    return initial_value(walker, walker.child(node, "value"), stated) or Typed(stated)


def initial_value(
    walker: CWalker, node: Node | None, stated: Expression | None = None, dimensions: int = 0
) -> Expression | None:
    if node is None or node.type != "initializer_list":
        return walker.visit(node)
    if not walker.contains(node, _LOWERCASE_NAME):
        return None
    is_struct = not dimensions and stated is not None and stated not in PRIMITIVES
    if is_struct and type(stated) is not Signature:
        return _struct(walker, node, stated)
    items = [
        walker.child(item, "value") if item.type == "initializer_pair" else item
        for item in parts(node)
    ]
    return either(*[initial_value(walker, each, stated, max(dimensions - 1, 0)) for each in items])


def _struct(walker: CWalker, node: Node, stated: Expression | None) -> Result | None:
    arguments: list[Expression | None] = []
    keywords: dict[str, Expression | None] = {}
    for item in parts(node):
        if item.type != "initializer_pair":
            arguments.append(walker.visit(item))
            continue
        path = [walker.text(each)[1:].strip() for each in item.children_by_field_name("designator")]
        field: Expression = Typed(stated)
        for step in filter(str.isidentifier, path):
            field = Attribute(field, step)
        value = _field_value(walker, walker.child(item, "value"), field)
        if len(path) == 1:
            keywords[path[0]] = value
        else:
            assign(walker, field, value)
    if not any(map(may_be_object, (*arguments, *keywords.values()))):
        return None
    return walker.facts.call(stated, arguments, node, "new", keywords)


def _field_value(walker: CWalker, node: Node | None, field: Expression) -> Expression | None:
    """A field's type is in another file, so nested braces are read by their shape."""
    items = parts(node) if node is not None and node.type == "initializer_list" else []
    is_struct = bool(items) and walker.text(items[0]).startswith(".")
    return initial_value(walker, node, ClassOf(field), dimensions=0 if is_struct else 1)
