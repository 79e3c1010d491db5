"""Scala's patterns, and the `match` and `for` that use them."""

from tree_sitter import Node

from cartographer.languages.lowering.arms import arm
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Attribute,
    Container,
    Defined,
    Expression,
    Name,
    Part,
    Typed,
    either,
    plain_name,
)
from cartographer.records.facts import Block, Parameter
from cartographer.records.keys import NEXT_ITEM, payload_key

_DEEPEST = 20


def match(walker: Walker, node: Node | None, value: Expression | None, depth: int = 0) -> None:
    """Declare the variables of a pattern."""
    if node is None or depth > _DEEPEST:
        return
    inner = [(each, value) for each in parts(node)]
    if node.type == "identifier" and not walker.text(node)[:1].isupper():
        walker.scopes.declare(walker.text(node), value).line = line(node)
    elif node.type in ("identifier", "stable_identifier"):
        walker.visit(node)
        return
    elif node.type in ("typed_pattern", "binding"):
        inner = [(node.children[0], Typed(walker.field(node, "type"), value))]
    elif node.type == "tuple_pattern" and len(inner) > 1:
        inner = [(each, value and Part(value, n)) for n, each in enumerate(parts(node))]
    elif node.type == "case_class_pattern":
        cls = walker.field(node, "type")
        whole, case = Typed(cls, value), plain_name(cls)
        inner = [(e, Attribute(whole, payload_key(case, n))) for n, e in enumerate(parts(node)[1:])]
    elif node.type == "capture_pattern":
        named, pattern = node.children[0], node.children[-1]
        inner = [(pattern, value), (named, Typed(walker.field(pattern, "type"), value))]
    elif node.type == "infix_pattern":
        is_list = walker.field_text(node, "operator") in ("::", "+:")
        head, tail = (Attribute(value, NEXT_ITEM), value) if is_list else (None, None)
        inner = [(node.children[0], head), (node.children[-1], tail)]
    for pattern, part in inner:
        match(walker, pattern, part, depth + 1)


def match_expression(walker: Walker, node: Node) -> Expression | None:
    return _cases(walker, node.children[-1], walker.field(node, "value"))


def partial_function(walker: Walker, node: Node) -> Defined:
    with walker.scopes.enter(new_function(walker, node)) as defined:
        walker.scopes.add_parameter(Parameter("<case>"))
        walker.facts.add_return(_cases(walker, node, Name("<case>", defined.scope)))
    return defined


def _cases(walker: Walker, block: Node, subject: Expression | None) -> Expression | None:
    results = []
    for case in parts(block):
        with (
            walker.scopes.enter(Block(walker.scopes.index, {})),
            walker.scopes.region("branch"),
            arm(walker, case),
        ):
            pattern = walker.child(case, "pattern")
            match(walker, pattern, subject)
            results += walker.visit_all(each for each in parts(case) if each != pattern)[-1:]
    return either(*results)


def for_(walker: Walker, node: Node) -> Container:
    with walker.scopes.enter(Block(walker.scopes.index, {})):
        for step in parts(first(node, "enumerators")):
            pattern, *rest = parts(step) or [step]
            given = walker.visit_all(rest or [pattern])
            if rest:
                value = Attribute(given[0], NEXT_ITEM) if first(step, "<-") else given[0]
                match(walker, pattern, value)
        return Container("Option", (walker.field(node, "body"),))
