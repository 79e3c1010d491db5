"""Swift's conditions, loops and patterns."""

from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from cartographer.languages.lowering.arms import arm
from cartographer.languages.lowering.assignment import assignment
from cartographer.languages.lowering.control import guarded_arm
from cartographer.languages.swift.walker import SwiftWalker
from cartographer.languages.syntax import first, parts, split
from cartographer.records.expressions import Attribute, Expression, Part, Result, Typed, either
from cartographer.records.facts import Function
from cartographer.records.keys import NEXT_ITEM, payload_key

_BINDING = "value_binding_pattern"
_ASSIGN = assignment("target", "result")


def match(
    walker: SwiftWalker, nodes: Sequence[Node], value: Expression | None, *, binds: bool = False
) -> None:
    """Declare the names in the children of a pattern. Without `binds`, they need a `let`."""
    kinds = [each.type for each in nodes]
    binds = binds or _BINDING in kinds
    inner = [each.children for each in nodes if each.type == "pattern"]
    words = [each for each in nodes if each.type == "simple_identifier"]
    if "as" in kinds or "type_annotation" in kinds:
        value = Typed(walker.visit(nodes[-1]), value)
        nodes = nodes[:-1]
    if "." in kinds:
        case = walker.text(words[0]) if words else ""
        for position, each in enumerate(inner):
            match(walker, each, Attribute(value, payload_key(case, position)), binds=binds)
    elif inner:
        for position, each in enumerate(inner):
            part = Part(value, position) if value and len(inner) > 1 else value
            match(walker, each, part, binds=binds)
    elif binds and words:
        walker.scopes.declare_local(walker.text(words[0]), value)
    else:
        walker.visit_all(each for each in nodes if each.is_named)


def _conditions(walker: SwiftWalker, node: Node) -> None:
    for clause in split(takewhile(lambda each: each.type not in ("{", "else"), node.children[1:])):
        pattern = [*takewhile(lambda each: each.type != "=", clause)]
        if given := clause[len(pattern) + 1 :]:
            match(walker, pattern, walker.visit_all(given)[0])
        else:
            # `if let name` only unwraps, so the name keeps its meaning.
            walker.visit_all(each for each in clause if each.is_named)


def if_(walker: SwiftWalker, node: Node) -> Expression | None:
    """Also `while`."""
    children = parts(node)
    before = [*takewhile(lambda each: each.type != "else", children)]
    with walker.scopes.block():
        _conditions(walker, node)
        results = [guarded_arm(walker, each, node) for each in before if each.type == "statements"]
    results += [guarded_arm(walker, each, node) for each in children[len(before) + 1 :]]
    return either(*results)


def guard(walker: SwiftWalker, node: Node) -> None:
    _conditions(walker, node)
    guarded_arm(walker, first(node, "statements"), node)


def for_(walker: SwiftWalker, node: Node) -> None:
    item = Attribute(walker.field(node, "collection"), NEXT_ITEM)
    pattern = walker.child(node, "item")
    with walker.scopes.block():
        match(walker, pattern.children if pattern else (), item, binds=not first(pattern, "case"))
        walker.visit(first(node, "where_clause"))
        walker.visit(first(node, "statements"))


def switch(walker: SwiftWalker, node: Node) -> Expression | None:
    subject, results = walker.field(node, "expr"), []
    for entry in (each for each in node.named_children if each.type == "switch_entry"):
        with walker.scopes.block("branch"), arm(walker, entry):
            for part in parts(entry):
                if part.type == "switch_pattern":
                    match(walker, part.children, subject)
                elif part.type == "statements":
                    results.append(walker.visit(part))
                else:
                    walker.visit(part)
    return either(*results)


def catch(walker: SwiftWalker, node: Node) -> None:
    with walker.scopes.block("failure"):
        pattern = walker.child(node, "error")
        if pattern is None:
            walker.scopes.declare_local("error")
        else:
            match(walker, pattern.children, None)
        walker.visit(first(node, "statements"))


def jump(walker: SwiftWalker, node: Node) -> None:
    found = walker.scopes.enclosing(Function)
    if first(node, "throw_keyword"):
        walker.guarded(node.children[-1], "failure")
    elif found and first(node, "return"):
        returned = walker.child(node, "result")
        walker.facts.add_return(walker.visit_as(returned, found[1].returns.declared))


def assign(walker: SwiftWalker, node: Node) -> None:
    value = _ASSIGN(walker, node)
    if type(value) is Result:
        # The result has the target's type, which may be declared in another file.
        walker.facts.site(value).also_returns = Typed(None)


def assigned_place(walker: SwiftWalker, node: Node) -> Expression | None:
    place = node.children[0]
    if place.type == "navigation_expression":
        named = place.children[-1].children[-1]
        return Attribute(walker.visit(place.children[0]), walker.text(named))
    return walker.reference(place)
