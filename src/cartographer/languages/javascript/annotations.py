"""TypeScript's types as expressions. Their nodes are visited like those of values."""

from tree_sitter import Node

from cartographer.languages.lowering import definitions, values
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Alias,
    Applied,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Signature,
    Tuple,
    Typed,
    either,
)
from cartographer.records.keys import ANY_KEY

_PRIMITIVES = frozenset({"string", "number", "boolean", "symbol", "bigint"})


def qualified(walker: Walker, node: Node) -> Expression:
    return walker.scopes.dotted(walker.text(node))


def predefined(walker: Walker, node: Node) -> Expression | None:
    name = walker.text(node)
    return Name(name, 0) if name in _PRIMITIVES else None


def literal(walker: Walker, node: Node) -> Expression | None:
    return None if walker.text(node) in ("null", "undefined") else Name("string", 0)


def conditional(walker: Walker, node: Node) -> Expression | None:
    return either(walker.field(node, "consequence"), walker.field(node, "alternative"))


def array(walker: Walker, node: Node) -> Expression:
    return Applied(Name("Array", 0), (values.any_value(walker, node),))


def tuple_(walker: Walker, node: Node) -> Expression:
    return Tuple(
        tuple(walker.visit_all(walker.child(part, "type") or part for part in parts(node)))
    )


def function(walker: Walker, node: Node) -> Expression:
    parameters = [
        walker.field(parameter, "type")
        for parameter in parts(walker.child(node, "parameters"))
        if walker.field_text(parameter, "pattern") != "this"
    ]
    return Signature(tuple(parameters), walker.field(node, "return_type"))


def constructor(walker: Walker, node: Node) -> Expression:
    return ClassOf(walker.field(node, "type"))


def type_query(walker: Walker, node: Node) -> Expression:
    """`typeof value`."""
    return Typed(None, values.any_value(walker, node))


def lookup(walker: Walker, node: Node) -> Expression | None:
    """`Owner["member"]`."""
    key = walker.text(node.named_children[-1])
    name = key[1:-1] if key.startswith(("'", '"')) else ANY_KEY
    return member_type(walker.visit(node.named_child(0)), name)


def member_type(owner: Expression | None, name: str) -> Expression | None:
    return None if owner is None else Typed(None, Attribute(Typed(owner), name))


def bind_type_parameters(walker: Walker, definition: Node) -> list[str]:
    listed = walker.child(definition, "type_parameters")
    if listed is None:
        return []
    return definitions.bind_type_parameters(walker, parts(listed), "name", "constraint")


def alias(walker: Walker, node: Node) -> Alias:
    if walker.child(node, "type_parameters") is None:
        return Alias(walker.field(node, "value"))
    with walker.scopes.block():
        parameters = tuple(bind_type_parameters(walker, node))
        return Alias(walker.field(node, "value"), parameters)
