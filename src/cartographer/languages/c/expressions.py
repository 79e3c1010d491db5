"""C's expressions and statements. A pointer or an array stands for what it points to."""

import re
from functools import lru_cache

from tree_sitter import Node

from cartographer.languages.c.walker import CWalker
from cartographer.languages.lowering.arms import arm
from cartographer.languages.lowering.builder import literal
from cartographer.languages.lowering.values import between_quotes, last_value, unescape
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Name,
    Result,
    Scalar,
    Signature,
    Text,
    Typed,
)
from cartographer.records.facts import NO_SCOPE

VOID = Name("void", 0)
NUMBER = Name("int", 0)
CHARACTERS = Name("char", 0)
PRIMITIVES = (NUMBER, CHARACTERS)

_SIZED_NUMBER = re.compile(r"_*(?:[usi]|[lb]e|u?int)(?:8|16|32|64)(?:_t)?")
_FAILURE_LABEL = re.compile(r"err|fail|abort|no_?mem|oom|bad|corrupt", re.IGNORECASE)
_ASSERTION = re.compile(r"assert|^(D?CHECK|BUG_ON|WARN_ON)", re.IGNORECASE)
# The same few types and functions are named again and again, so the answers are kept.
_is_sized_number = lru_cache(maxsize=4096)(_SIZED_NUMBER.fullmatch)
_is_assertion = lru_cache(maxsize=4096)(_ASSERTION.search)


def may_be_object(value: Expression | None) -> bool:
    """Whether a value is worth following, which a literal or a constant is not."""
    if type(value) is Name:
        return value.scope != NO_SCOPE and not value.name.isupper()
    if type(value) is Typed:
        return value.type is not NUMBER
    return value is not None and type(value) is not Text and type(value) is not Scalar


# Names and types


def identifier(walker: CWalker, node: Node) -> Expression:
    word = walker.text(node)
    return walker.scopes.lookup(word) if word.isupper() else walker.facts.use(word, node)


def type_name(walker: CWalker, node: Node) -> Expression:
    word = walker.text(node)
    if _is_sized_number(word):
        return NUMBER
    name = Name(word, walker.outer)
    walker.facts.mention(name, node)
    return name


def primitive(walker: CWalker, node: Node) -> Expression:
    return CHARACTERS if walker.text(node) == "char" else NUMBER


def type_descriptor(walker: CWalker, node: Node) -> Expression | None:
    stated = walker.field(node, "type")
    is_callable = "(" in walker.text(node) and walker.child(node, "declarator")
    return Signature((), stated) if is_callable else stated


# Values


def string(walker: CWalker, node: Node) -> Text:
    """The preprocessor has put a number in the place of each string's content."""
    number = between_quotes(walker.text(node))
    return literal(unescape(walker.source.strings.get(number, "")))


def subscript(walker: CWalker, node: Node) -> Expression | None:
    walker.field(node, "index")
    return walker.field(node, "argument")


def cast(walker: CWalker, node: Node) -> Expression | None:
    stated, value = walker.field(node, "type"), walker.field(node, "value")
    return value if stated is NUMBER or stated is CHARACTERS else Typed(stated, value)


def call(walker: CWalker, node: Node) -> Result:
    children = node.children
    return invoke(walker, walker.reference(children[0]), children[-1], node)


def invoke(walker: CWalker, callee: Expression | None, listed: Node, node: Node) -> Result:
    if type(callee) is Name and _is_assertion(callee.name):
        # What an assertion calls is a check, which paths pass over.
        with walker.scopes.region("failure"):
            return walker.facts.call(callee, arguments(walker, listed), node)
    return walker.facts.call(callee, arguments(walker, listed), node)


def arguments(walker: CWalker, listed: Node | None) -> list[Expression | None]:
    return [walker.visit(child) for child in listed.named_children] if listed else []


def assignment(walker: CWalker, node: Node) -> Expression | None:
    """The target is visited as a value, since `*p`, `p[i]` and `(T) p` all stand for `p`."""
    value, target = walker.field(node, "right"), walker.field(node, "left")
    if may_be_object(value):
        assign(walker, target, value)
    return value


def assign(walker: CWalker, target: Expression | None, value: Expression | None) -> None:
    scopes = walker.scopes
    if type(target) is Attribute:
        walker.facts.store(target.of, target.name, value)
    elif type(target) is not Name or target.scope == NO_SCOPE:
        return
    elif target.name in scopes.visible:
        scopes.bind(target.name, value, scope=target.scope)
    elif target.name in scopes.module.variables:
        scopes.bind(target.name, value, scope=0)
    else:
        walker.facts.store(scopes.receiver() or Defined(0), target.name, value)


# Statements


def case(walker: CWalker, node: Node) -> None:
    """What a `case` declares stays visible in those after it."""
    with arm(walker, node):
        for child in node.named_children:
            walker.guarded(child)


def labeled(walker: CWalker, node: Node) -> None:
    """What follows a label such as `error:` runs only on failure, to the end of its block."""
    if _FAILURE_LABEL.search(walker.field_text(node, "label")):
        walker.scopes.guard = "failure"
    walker.visit_all(node.named_children)


def return_(walker: CWalker, node: Node) -> None:
    value = last_value(walker, node)
    if may_be_object(value):
        walker.facts.add_return(value)
