"""Literals, casts and type tests."""

import re

from tree_sitter import Node

from cartographer.languages.javascript.members import this
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering import values
from cartographer.languages.lowering.builder import literal
from cartographer.languages.lowering.grammar import TypeTests
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Expression,
    Join,
    Name,
    Text,
    Tuple,
    Typed,
    either,
)
from cartographer.records.keys import NEXT_ITEM

# A short array may be a tuple, as in `[value, setValue]`, so it keeps its positions.
_LONGEST_TUPLE = 4
_TYPE_TEST = re.compile(
    r"(?P<subject>[\w$.]{1,80}) instanceof (?P<class>[\w$.]+)"
    r"|(?P<guard>(?:[\w$]+\.)?is[A-Z]\w*)\((?P<tested>[\w$.]{1,80})\)"
)


def string(walker: ScriptWalker, node: Node) -> Text:
    return literal(values.unescape(walker.text(node)[1:-1]))


def array(walker: ScriptWalker, node: Node) -> Expression:
    items = walker.visit_all(node.named_children)
    if 1 < len(items) <= _LONGEST_TUPLE and not first(node, "spread_element"):
        return Tuple(tuple(items))
    return values.collection("Array", items)


def spread(walker: ScriptWalker, node: Node) -> Expression | None:
    whole = values.last_value(walker, node)
    return whole and Attribute(whole, NEXT_ITEM)


def cast(walker: ScriptWalker, node: Node) -> Expression | None:
    """`value as Type`, or `<Type>value`."""
    subject, *types = parts(node)[:: 1 if node.type == "as_expression" else -1]
    value, stated = walker.visit(subject), either(*walker.visit_all(types))
    return value if stated is None or type(value) in (Text, Join) else Typed(stated, value)


def _narrow(walker: ScriptWalker, condition: Node) -> None:
    test = _TYPE_TEST.fullmatch(walker.text(condition))
    if test is None:
        return
    scopes, subject = walker.scopes, test["subject"] or test["tested"]
    head, *members = subject.split(".")
    value = this(walker) if head == "this" else Name(head, scopes.index)
    for member in members:
        value = Attribute(value, member)
    proved = scopes.dotted(test["class"] or test["guard"])
    scopes.narrow(subject, proved, scopes.visible.get(subject, value))


TYPE_TESTS = TypeTests(hint=re.compile(r"i(?:nstanceof |s[A-Z]\w*\()"), narrow=_narrow)
