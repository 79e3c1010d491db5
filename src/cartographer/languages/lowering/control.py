"""Shared handlers for blocks, conditions, loops, exceptions and `return`."""

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from cartographer.languages.lowering.arms import add_arm, arm, ends_with, implied
from cartographer.languages.lowering.assignment import Binder, declare
from cartographer.languages.lowering.grammar import Child, Handler, picker, picker_of_all
from cartographer.languages.lowering.values import element_of, last_value
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import line, parts
from cartographer.records.expressions import Await, Container, Expression, Typed, either
from cartographer.records.facts import Namespace
from cartographer.records.graph import Guard

# Each prefix of a chain of `&&` is a condition too, so a long chain would take quadratic time.
_LONGEST_CONDITION = 1000
_EXIT = re.compile(r"(?:return|throw|raise|continue|break|next)\b")


def block(guard: Guard | None = None, *, has_value: bool = False) -> Handler:
    """Code whose locals end with it. With `has_value`, its value is that of its last part."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        with walker.scopes.block(guard):
            value = last_value(walker, node)
        return value if has_value else None

    def lower_arm(walker: Walker, node: Node) -> Expression | None:
        with arm(walker, node):
            return lower(walker, node)

    return lower_arm if guard == "branch" else lower


def branch(walker: Walker, node: Node) -> Expression | None:
    """A `case` or the like, which has no locals of its own."""
    with walker.scopes.region("branch"), arm(walker, node):
        return last_value(walker, node)


def failure(walker: Walker, node: Node) -> None:
    """A `throw`, or other code that runs only while failing."""
    for child in node.named_children:
        walker.guarded(child, "failure")


def conditional(
    condition: Child = "condition",
    consequence: Child = "consequence",
    alternative: Child = "alternative",
    *,
    test: Handler | None = None,
    failed: re.Pattern[str] | None = None,
    main_guard: re.Pattern[str] | None = None,
    initializer: Child = None,
    holds: bool = True,
) -> Handler:
    """An `if`, as a statement or as an expression.

    `test` lowers the condition, where that takes more than a visit. The two patterns match the
    start of a condition that checks for an error, and of one that checks for being the program.
    `holds` is false for `unless`.
    """
    pick_condition, pick_consequence = picker(condition), picker(consequence)
    pick_alternatives, pick_initializer = picker_of_all(alternative), picker(initializer)

    def lower(walker: Walker, node: Node) -> Expression | None:
        if initializer is not None:
            walker.visit(pick_initializer(node))
        tested, body = pick_condition(node), pick_consequence(node)
        if tested is None:
            return walker.guarded(body)
        if test is None:
            walker.visit(tested)
        else:
            test(walker, tested)
        sites = walker.facts.built.sites
        if main_guard and _is_main_guard(walker, tested, main_guard):
            walker.facts.mark("program", 0, line(node), "main guard")
            value = walker.visit(body)
        else:
            first_site = len(sites)
            guard: Guard = "failure" if failed and walker.starts_with(tested, failed) else "branch"
            value = when(walker, tested, body, guard, holds)
            add_arm(walker, first_site, body, node, tested, holds)
        for other in pick_alternatives(node):
            if other is not None and other.is_named:
                first_site = len(sites)
                value = either(value, when(walker, tested, other, "branch", not holds))
                add_arm(walker, first_site, other, node, tested, not holds)
        if walker.tests_types and body is not None and ends_with(walker, body, _EXIT):
            # The code after it runs only if this arm did not.
            narrow(walker, tested, not holds)
        return value

    return lower if initializer is None else scoped(lower)


def _is_main_guard(walker: Walker, condition: Node, pattern: re.Pattern[str]) -> bool:
    return type(walker.scopes.current) is Namespace and walker.starts_with(condition, pattern)


def scoped(handler: Handler) -> Handler:
    """A handler whose node ends the locals that are declared in it."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        with walker.scopes.block():
            return handler(walker, node)

    return lower


def when(
    walker: Walker,
    condition: Node | None,
    body: Node | None,
    guard: Guard = "branch",
    holds: bool = True,
) -> Expression | None:
    """Visit code that runs only if a condition holds, or only if it fails."""
    if not walker.tests_types:
        return walker.guarded(body, guard)
    with walker.scopes.region(guard):
        narrow(walker, condition, holds)
        return walker.visit(body)


def guarded_arm(
    walker: Walker, body: Node | None, choice: Node | None, guard: Guard = "branch"
) -> Expression | None:
    """Visit one of the arms of `choice`, of which only one runs."""
    first_site = len(walker.facts.built.sites)
    value = walker.guarded(body, guard)
    add_arm(walker, first_site, body, choice)
    return value


def narrow(walker: Walker, condition: Node | None, holds: bool = True) -> None:
    """Note the types that are proved when a condition holds, or when it fails."""
    tests = walker.grammar.type_tests
    if tests is None or condition is None:
        return
    is_short = condition.end_byte - condition.start_byte <= _LONGEST_CONDITION
    if is_short and walker.contains(condition, tests.hint):
        for node, is_true in implied(condition, holds):
            if is_true:
                tests.narrow(walker, node)


def switch(walker: Walker, node: Node) -> Expression | None:
    """A `switch` or `match`, whose value is that of any arm."""
    walker.field(node, "condition")
    return either(*[guarded_arm(walker, case, node) for case in parts(walker.child(node, "body"))])


def for_each(
    target: Child = "left",
    items: Child = "right",
    type_: Child = None,
    *,
    element: Callable[[Expression | None], Expression | None] = element_of,
    bind: Binder | None = None,
) -> Handler:
    """A loop over a collection. Its variable is declared in a block, unless `bind` is given."""
    pick_target, pick_items, pick_type = picker(target), picker(items), picker(type_)

    def lower(walker: Walker, node: Node) -> None:
        item = element(walker.visit(pick_items(node)))
        if bind is None:
            declare(walker, pick_target(node), item, walker.type_of(pick_type(node)))
        else:
            bind(walker, pick_target(node), item)
        walker.field(node, "body")

    return lower if bind else scoped(lower)


def catch(
    target: Child = "name",
    type_: Child = "type",
    body: Child = "body",
    *,
    bind: Binder | None = None,
) -> Handler:
    """A `catch` clause. Its variable is declared in a block, unless `bind` is given."""
    pick_target, pick_type, pick_body = picker(target), picker(type_), picker(body)

    def lower(walker: Walker, node: Node) -> None:
        caught = walker.type_of(pick_type(node))
        (bind or declare)(walker, pick_target(node), caught and Typed(caught))
        walker.guarded(pick_body(node), "failure")

    return lower if bind else scoped(lower)


def return_(walker: Walker, node: Node) -> None:
    returning(walker, last_value(walker, node))


def returning(walker: Walker, value: Expression | None) -> None:
    if type(value) is Await:
        # The call that is awaited counts as returned too.
        walker.facts.add_return(value.of)
    walker.facts.add_return(value)


def yield_(kind: str, delegation: str) -> Callable[[Any, Node], None]:
    """`yield`, which makes its function return the prelude's class `kind`.

    `delegation` is the token, such as `*`, by which it yields all that another iterator does.
    """

    def lower(walker: Walker, node: Node) -> None:
        value = last_value(walker, node)
        delegates = any(child.type == delegation for child in node.children[:2])
        walker.facts.add_return(value if delegates else Container(kind, (value,)))

    return lower
