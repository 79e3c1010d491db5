"""Python's control flow, and comprehensions."""

import re

from tree_sitter import Node

from cartographer.languages.lowering.assignment import assign
from cartographer.languages.lowering.control import conditional, guarded_arm, narrow
from cartographer.languages.lowering.grammar import Handler
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.python.expressions import element, narrow_to, truth
from cartographer.languages.python.walker import PythonWalker
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import Container, Tuple, Typed

_MAIN_GUARD = re.compile(
    r"""\(?(__name__ *(==|in) *\W{1,2}__main__|["']__main__["'] *== *__name__)"""
)
_ordinary_if = conditional(test=truth, main_guard=_MAIN_GUARD)


def if_statement(walker: PythonWalker, node: Node) -> None:
    if walker.field_text(node, "condition").rpartition(".")[2] != "TYPE_CHECKING":
        _ordinary_if(walker, node)
        return
    outer, walker.is_type_checking = walker.is_type_checking, True
    walker.guarded(walker.child(node, "consequence"))
    walker.is_type_checking = outer
    for alternative in node.children_by_field_name("alternative"):
        walker.guarded(alternative)


def while_statement(walker: Walker, node: Node) -> None:
    truth(walker, walker.child(node, "condition"))
    walker.field(node, "body")
    walker.field(node, "alternative")


def for_statement(walker: Walker, node: Node) -> None:
    assign(walker, walker.child(node, "left"), element(walker, walker.field(node, "right"), node))
    walker.field(node, "body")
    walker.guarded(walker.child(node, "alternative"))


def comprehension(kind: str) -> Handler:
    def lower(walker: Walker, node: Node) -> Container:
        with walker.scopes.block():
            for clause in parts(node)[1:]:
                walker.visit(clause)
                if clause.type == "if_clause":
                    narrow(walker, clause.children[-1])
            item = walker.field(node, "body")
        return Container(kind, item.items if kind == "dict" and type(item) is Tuple else (item,))

    return lower


def with_statement(walker: Walker, node: Node) -> None:
    prefix = "__a" if node.children[0].type == "async" else "__"
    managers = []
    for item in parts(first(node, "with_clause")):
        value, target = _value_and_target(walker.child(item, "value"))
        managers.append(walker.visit(value))
        assign(walker, target, walker.facts.operator(managers[-1], f"{prefix}enter__", item))
    walker.field(node, "body")
    for manager in reversed(managers):
        walker.facts.operator(manager, f"{prefix}exit__", node)


def except_clause(walker: Walker, node: Node) -> None:
    for part in parts(node):
        value, target = _value_and_target(part)
        walker.guarded(value, "failure")
        if target is not None:
            assign(walker, target, Typed(walker.type_of(value)))


def _value_and_target(node: Node | None) -> tuple[Node | None, Node | None]:
    """The two sides of `value as target`, of which the second is optional."""
    if node is not None and node.type == "as_pattern":
        return node.children[0], node.child_by_field_name("alias")
    return node, None


def match_statement(walker: Walker, node: Node) -> None:
    subject = walker.child(node, "subject")
    walker.visit(subject)
    for clause in parts(walker.child(node, "body")):
        with walker.scopes.region():
            pattern = first(first(clause, "case_pattern"), "class_pattern")
            if subject is not None and pattern is not None:
                matched = walker.scopes.dotted(walker.text(first(pattern, "dotted_name")))
                narrow_to(walker, subject, matched)
            walker.field(clause, "guard")
            guarded_arm(walker, walker.child(clause, "consequence"), node)


def assert_statement(walker: Walker, node: Node) -> None:
    for condition in parts(node)[:1]:
        walker.visit(condition)
        narrow(walker, condition)
    for message in parts(node)[1:]:
        walker.guarded(message, "failure")
