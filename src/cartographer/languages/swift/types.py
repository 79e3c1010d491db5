"""Swift's types. An optional is lowered as the type that it wraps."""

from tree_sitter import Node

from cartographer.languages.lowering import values
from cartographer.languages.lowering.grammar import Handler
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Signature,
    Tuple,
)


def user_type(walker: Walker, node: Node) -> Expression | None:
    named: Expression | None = None
    for part in parts(node):
        word = walker.text(part)
        if part.type == "type_arguments":
            named = Applied(named, tuple(values.types_in(walker, part)))
        elif named is None:
            named = walker.scopes.receiver() if word == "Self" else walker.facts.use(word, part)
        elif word == "Type":
            named = ClassOf(named)
        else:
            named = Attribute(named, word)
            walker.facts.mention(named, part)
    return named


def container(kind: str) -> Handler:
    """`[Element]` or `[Key: Value]`."""
    return lambda walker, node: Applied(Name(kind, 0), tuple(values.types_in(walker, node)))


def tuple_type(walker: Walker, node: Node) -> Expression | None:
    items = values.types_in(walker, node)
    return items[0] if len(items) == 1 else Tuple(tuple(items))


def function_type(walker: Walker, node: Node) -> Signature:
    listed = walker.child(node, "params")
    given = parts(listed) if listed and listed.type == "tuple_type" else filter(None, [listed])
    return Signature(tuple(walker.visit_all(given)), stated(walker, node, "->"))


def stated(walker: Walker, node: Node | None, mark: str = ":") -> Expression | None:
    """The type that follows a mark among a node's children."""
    is_past = False
    for child in node.children if node else ():
        if is_past and child.type.endswith("_type"):
            return walker.visit(child)
        is_past = is_past or child.type == mark
    return None
