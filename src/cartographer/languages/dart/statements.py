"""Dart's conditions, loops, local variables and patterns."""

from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from cartographer.languages.dart.expressions import (
    after,
    each_value,
    last_of,
    last_value,
    operands,
    value_of,
)
from cartographer.languages.dart.types import stated, types_among
from cartographer.languages.lowering.arms import arm
from cartographer.languages.lowering.control import returning
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import Attribute, Expression, Part, Typed, either
from cartographer.records.keys import NEXT_ITEM


def variables(walker: Walker, node: Node) -> None:
    declared = stated(walker, node)
    for each in (node, *[each for each in parts(node) if each.type == "initialized_identifier"]):
        value = last_of(walker, after(each, "="))
        walker.scopes.declare_local(walker.text(first(each, "identifier")), value, declared)


def destructuring(walker: Walker, node: Node) -> None:
    _match_all(walker, node.children, last_of(walker, after(node, "=")), binds=True)


def _match_all(
    walker: Walker, nodes: Sequence[Node], value: Expression | None, *, binds: bool = False
) -> None:
    for pattern in filter(_is_pattern, nodes):
        _match(walker, pattern, value, binds=binds)


def _is_pattern(node: Node) -> bool:
    return node.type.endswith("_pattern")


def _match(walker: Walker, node: Node, value: Expression | None, *, binds: bool) -> None:
    """With `binds`, a bare name is a new variable and not a constant."""
    declared = stated(walker, node)
    if node.type == "variable_pattern" or (node.type == "constant_pattern" and binds):
        walker.scopes.declare_local(walker.text(node.children[-1]), value, declared)
    elif node.type in ("object_pattern", "record_pattern"):
        whole = Typed(declared, value) if declared else value
        for position, inner in enumerate(filter(_is_pattern, node.children)):
            field = _field_of(walker, inner)
            part = Attribute(whole, field) if field else whole and Part(whole, position)
            _match(walker, inner, part, binds=binds)
    elif node.type == "constant_pattern":
        last_value(walker, node)
    else:
        inner_value = Attribute(value, NEXT_ITEM) if node.type == "list_pattern" else value
        _match_all(walker, node.children, inner_value, binds=binds)


def _field_of(walker: Walker, pattern: Node) -> str:
    """The `name` of `name: pattern`, which `:var name` leaves to the pattern."""
    colon = pattern.prev_sibling
    if colon is None or colon.type != ":":
        return ""
    label = colon.prev_sibling
    return walker.text(label if label and label.is_named else pattern.children[-1]).rstrip("?!")


def if_(walker: Walker, node: Node) -> Expression | None:
    """A statement, an element of a collection, or `a ? b : c`."""
    children = node.children
    end = ")" if first(node, "if") else "?"
    head = [*takewhile(lambda each: each.type != end, children)]
    tested = [*takewhile(lambda each: each.type != "case", head)]
    value, results = last_of(walker, tested), []
    for position, branch in enumerate(operands(children[len(head) :])):
        with walker.scopes.block("branch"), arm(walker, branch[-1], node):
            if position == 0:
                _narrow(walker, tested)
                _case(walker, head[len(tested) :], value)
            results.append(value_of(walker, branch))
    return either(*results)


def _narrow(walker: Walker, condition: Sequence[Node]) -> None:
    """Note the types that `a is B && ...` proves."""
    pending = [*condition]
    for node in pending:
        if node.type == "logical_and_expression":
            pending += node.children
        elif node.type == "type_test_expression" and node.child_count == 2:
            name, test = node.children
            if name.type == "identifier" and walker.text(test.child(0)) == "is":
                walker.scopes.narrow(walker.text(name), stated(walker, test))


def conjunction(walker: Walker, node: Node) -> None:
    with walker.scopes.region():
        for operand in operands(node.children):
            value_of(walker, operand)
            _narrow(walker, operand)


def _case(walker: Walker, nodes: Sequence[Node], subject: Expression | None) -> Expression | None:
    _match_all(walker, nodes, subject)
    return last_of(walker, [each for each in nodes if not _is_pattern(each)])


def switch(walker: Walker, node: Node) -> Expression | None:
    subject, results = walker.field(node, "condition"), []
    for case in parts(first(node, "switch_block")) or parts(node)[1:]:
        with walker.scopes.block("branch"), arm(walker, case):
            results.append(_case(walker, case.children, subject))
    return either(*results)


def for_(walker: Walker, node: Node) -> Expression | None:
    header = first(node, "for_loop_parts")
    with walker.scopes.block():
        if header is not None and first(header, "in"):
            item = Attribute(last_of(walker, after(header, "in")), NEXT_ITEM)
            _match_all(walker, header.children, item, binds=True)
            if name := walker.field_text(header, "name"):
                walker.scopes.declare_local(name, item, stated(walker, header))
        else:
            walker.visit(header)
        return last_of(walker, [each for each in node.children if each != header])


def try_(walker: Walker, node: Node) -> None:
    body, clause = walker.child(node, "body"), list[Node]()
    for child in node.children:
        if child == body or child.type == "finally_clause":
            walker.visit(child)
        elif child.type != "block":
            clause.append(child)
        else:
            with walker.scopes.block("failure"):
                caught = next(iter(types_among(walker, clause)), None)
                for name in parts(first(clause[-1] if clause else None, "catch_parameters"))[:1]:
                    walker.scopes.declare_local(walker.text(name), declared=caught)
                walker.visit(child)
            clause = []


def throw(walker: Walker, node: Node) -> None:
    with walker.scopes.region("failure"):
        each_value(walker, node.children)


def return_(walker: Walker, node: Node) -> None:
    returning(walker, last_value(walker, node))


def block(walker: Walker, node: Node) -> None:
    with walker.scopes.block():
        each_value(walker, node.children)
