"""Swift's types. An optional is lowered as the type that it wraps."""

from tree_sitter import Node

from cartographer.languages.lowering import values
from cartographer.languages.lowering.grammar import Handler
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.expressions import qualified_type
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Signature,
)


def _type_name(walker: Walker, node: Node) -> Expression | None:
    word = walker.text(node)
    return walker.scopes.receiver() if word == "Self" else walker.facts.use(word, node)


_qualified_type = qualified_type(_type_name)


def user_type(walker: Walker, node: Node) -> Expression | None:
    named = _qualified_type(walker, node)
    return ClassOf(named.of) if type(named) is Attribute and named.name == "Type" else named


def container(kind: str) -> Handler:
    """`[Element]` or `[Key: Value]`."""
    return lambda walker, node: Applied(Name(kind, 0), tuple(values.types_in(walker, node)))


def tuple_type(walker: Walker, node: Node) -> Expression | None:
    return values.bracketed(values.types_in(walker, node))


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
