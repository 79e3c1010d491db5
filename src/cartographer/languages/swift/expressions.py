"""Swift's names, calls, members and closures."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cartographer.languages.lowering import calls, values
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.nominal.definitions import own_constructor
from cartographer.languages.nominal.expressions import added
from cartographer.languages.swift.types import stated
from cartographer.languages.swift.walker import SwiftWalker
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Part,
    Receiver,
    Result,
    Super,
    either,
)
from cartographer.records.facts import BLOCK, Class, Function, Parameter
from cartographer.records.keys import CONSTRUCTOR

SUBSCRIPT = "subscript"

POSTFIX = frozenset({"call_expression", "navigation_expression", "postfix_expression"})
OPERATIONS = frozenset(
    f"{kind}_expression"
    for kind in (
        *("additive", "multiplicative", "comparison", "equality", "conjunction", "disjunction"),
        *("nil_coalescing", "ternary", "infix", "range", "prefix", "try", "await"),
    )
)
_SPECIAL_NAME = re.compile(r"Self$|\$")
_MOST_SHORTHANDS = 10


def name(walker: SwiftWalker, node: Node) -> Expression | None:
    word = walker.text(node)
    if word == "Self":
        found = walker.scopes.enclosing(Class)
        return Defined(found[0]) if found else None
    if word[:1] == "$" and word[1:].isdecimal():
        return _shorthand(walker, int(word[1:]))
    # A property wrapper's projection stands for the property.
    return walker.facts.use(word.removeprefix("$"), node)


def _shorthand(walker: SwiftWalker, position: int) -> Name | None:
    """`$0`, which gives its closure a parameter."""
    found = walker.scopes.enclosing(Function)
    if found is None or position >= _MOST_SHORTHANDS:
        return None
    index, closure = found
    for each in range(len(closure.parameters), position + 1):
        closure.parameters.append(Parameter(f"${each}"))
        walker.scopes.bind(f"${each}", scope=index)
    return Name(f"${position}", index)


def postfix(walker: SwiftWalker, node: Node, outer: Sequence[Node] = ()) -> Expression | None:
    """An operand with the calls and members that follow it, or an operation on such operands."""
    steps = []
    while node.type in POSTFIX:
        steps.append(node)
        node = node.children[0]
    steps = [*reversed(steps), *outer]
    if node.type == "prefix_expression" and node.children[0].type == ".":
        value = _member(walker, walker.expected.get(node.start_byte), node.children[-1], steps)
    elif node.type in OPERATIONS:
        return _operation(walker, node, steps)
    elif _is_call(steps) and not walker.starts_with(node, _SPECIAL_NAME):
        value = walker.reference(node)
    else:
        value = walker.visit(node)
    for position, step in enumerate(steps):
        suffix = step.children[-1]
        if step.type == "navigation_expression":
            value = _member(walker, value, suffix.children[-1], steps[position + 1 : position + 2])
        elif step.type == "call_expression":
            value = _call(walker, value, suffix)
    return value


def _operation(walker: SwiftWalker, node: Node, steps: Sequence[Node]) -> Expression | None:
    """The grammar reads `a + b.c()` as a call of `a + b.c`, so the steps go to the last operand."""
    *earlier, last = parts(node) or [node.children[-1]]
    is_choice = node.type == "ternary_expression"
    before = walker.visit_all(earlier[:1]) + [walker.guarded(each) for each in earlier[1:]]
    with walker.scopes.region("branch" if is_choice else None):
        if node.type in ("try_expression", "await_expression"):
            walker.expected[last.start_byte] = walker.expected.get(node.start_byte)
        value = postfix(walker, last, steps) if steps else walker.visit(last)
    if node.type == "additive_expression" and before:
        return added(before[0], value)
    if is_choice or node.type == "nil_coalescing_expression":
        return either(*before[-1:], value)
    is_wrapper = node.type in ("try_expression", "await_expression") or first(node, "&")
    return value if is_wrapper else None


def _is_call(steps: Sequence[Node]) -> bool:
    is_applied = bool(steps) and steps[0].type == "call_expression"
    return is_applied and not _is_subscript(steps[0].children[-1])


def _is_subscript(suffix: Node) -> bool:
    return first(first(suffix, "value_arguments"), "[") is not None


def _member(
    walker: SwiftWalker, owner: Expression | None, named: Node, following: Sequence[Node]
) -> Expression | None:
    word = walker.text(named).removeprefix("$")
    if word == "init" and type(owner) is Super:
        return Attribute(owner, CONSTRUCTOR)
    if word == "init" and type(owner) is Receiver:
        return own_constructor(walker)
    if word in ("init", "self"):
        return owner
    if word.isdecimal():
        return owner and Part(owner, int(word[:3]))
    member = Attribute(owner, word)
    if owner is not None and not _is_call(following):
        walker.facts.mention(member, named)
    return member


def _call(walker: SwiftWalker, callee: Expression | None, suffix: Node) -> Result:
    listed = parts(first(suffix, "value_arguments"))
    if _is_subscript(suffix):
        return calls.invoke(walker, Attribute(callee, SUBSCRIPT), listed, suffix, "operator")
    # The grammar may read `f(x) { ... }` as a call of what `f(x)` returns.
    if type(callee) is Result and suffix.children[0].type == "lambda_literal":
        result = callee
    else:
        result = calls.invoke(walker, callee, listed, suffix)
    site, label = walker.facts.site(result), BLOCK
    for child in parts(suffix):
        if child.type == "simple_identifier":
            label = walker.text(child)
        elif child.type == "lambda_literal":
            site.keywords = {**(site.keywords or {}), label: walker.visit(child)}
    return result


def construction(walker: SwiftWalker, node: Node) -> Result:
    """`Stack<Int>()`."""
    made = walker.visit(node.children[0])
    result = _call(walker, made, node.children[-1])
    if type(made) is Applied:
        walker.facts.site(result).type_arguments = list(made.arguments)
    return result


def macro(walker: SwiftWalker, node: Node) -> None:
    # Among declarations, a macro only writes more of them, and does not run its arguments.
    if node.parent is None or node.parent.type not in ("source_file", "class_body"):
        walker.visit(first(node, "call_suffix"))


def brackets(walker: SwiftWalker, node: Node) -> Expression | None:
    return values.bracketed(walker.visit_all(node.children_by_field_name("value")))


def dictionary(walker: SwiftWalker, node: Node) -> Expression:
    listed = walker.visit_all(node.named_children)
    return values.collection("Dictionary", listed[1::2], listed[:-1:2])


def closure(walker: SwiftWalker, node: Node) -> Defined:
    signature, scopes = walker.child(node, "type"), walker.scopes
    function = new_function(walker, node)
    with scopes.enter(function) as defined:
        for captured in parts(walker.child(node, "captures")):
            if given := walker.child(captured, "value"):
                scopes.declare_local(walker.field_text(captured, "name"), walker.visit(given))
        for each in parts(first(signature, "lambda_function_type_parameters")):
            word = walker.field_text(each, "name").removeprefix("$")
            scopes.add_parameter(Parameter(word), stated(walker, each))
        function.returns.declared = stated(walker, signature, "->")
        body(walker, node, function)
    return defined


def body(walker: SwiftWalker, holder: Node | None, function: Function) -> None:
    """A body of one expression returns it."""
    listed = parts(first(holder, "statements"))
    if len(listed) == 1:
        walker.facts.add_return(walker.visit_as(listed[0], function.returns.declared))
    else:
        walker.visit_all(listed)
