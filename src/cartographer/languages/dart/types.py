"""Dart's types. The grammar spreads `a.B<C>?` over several siblings."""

from collections.abc import Iterable

from tree_sitter import Node

from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import descendants, first, parts
from cartographer.records.expressions import Applied, Attribute, Expression, Signature, Tuple

_WHOLE = ("function_type", "record_type", "void_type")


def types_among(walker: Walker, nodes: Iterable[Node]) -> list[Expression | None]:
    found: list[Expression | None] = []
    is_qualified = False
    for node in nodes:
        if node.type == "type_identifier" and is_qualified and found:
            found[-1] = member = Attribute(found[-1], walker.text(node))
            walker.facts.mention(member, node)
        elif node.type == "type_identifier" or node.type in _WHOLE:
            found.append(walker.visit(node))
        elif node.type == "type_arguments" and found:
            found[-1] = Applied(found[-1], tuple(types_among(walker, node.children)))
        is_qualified = node.type == "."
    return found


def stated(walker: Walker, node: Node | None) -> Expression | None:
    """The first type among a node's children."""
    return next(iter(types_among(walker, node.children if node else ())), None)


def function_type(walker: Walker, node: Node) -> Signature:
    listed = first(node, "parameter_type_list")
    given = descendants(listed, "normal_parameter_type") if listed else ()
    parameters = [stated(walker, first(each, "typed_identifier") or each) for each in given]
    return Signature(tuple(parameters), stated(walker, node))


def record_type(walker: Walker, node: Node) -> Tuple:
    fields = [each for each in parts(node) if each.type == "record_type_field"]
    return Tuple(tuple([stated(walker, each) for each in fields]))
