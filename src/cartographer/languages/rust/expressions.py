"""Rust's blocks, control flow and operators."""

from tree_sitter import Node

from cartographer.languages.lowering.control import guarded_arm
from cartographer.languages.lowering.values import element_of
from cartographer.languages.rust.paths import steps_of, value_at
from cartographer.languages.rust.patterns import match
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Attribute, Expression, Part, Text, Typed, either
from cartographer.records.facts import Block
from cartographer.records.graph import Guard
from cartographer.records.keys import NEXT_ITEM

_ITEMS = {"use_declaration"} | {
    f"{kind}_item" for kind in ("function", "struct", "enum", "trait", "type", "const", "static")
}


def identifier(walker: RustWalker, node: Node) -> Expression | None:
    name = walker.text(node)
    local = walker.scopes.visible.get(name)
    if local or name in ("None", "self"):
        return local
    return value_at(walker, [name.removeprefix("r#")], node)


def scoped_identifier(walker: RustWalker, node: Node) -> Expression | None:
    return value_at(walker, steps_of(walker, node), node)


def field(walker: RustWalker, node: Node) -> Expression | None:
    children = node.children
    owner, name = walker.visit(children[0]), walker.text(children[-1]).removeprefix("r#")
    if owner is not None and name.isdecimal():
        return either(Attribute(owner, name), Part(owner, int(name)))
    return Attribute(owner, name)


def index(walker: RustWalker, node: Node) -> Expression | None:
    whole, *keys = walker.visit_all(node.named_children)
    if keys and type(keys[0]) is Text:
        walker.facts.operator(whole, "index", node, keys[0])
    return whole if node.named_children[-1].type == "range_expression" else element_of(whole)


def assign_place(walker: RustWalker, node: Node, value: Expression | None) -> None:
    place = walker.visit(node)
    variable = walker.scopes.local(walker.text(node).lstrip("*"))
    if variable and value:
        variable.values.append(value)
    elif type(place) is Attribute:
        walker.facts.store(place.of, place.name, value)


# Statements


def block(walker: RustWalker, node: Node) -> Expression | None:
    statements, outer = parts(node), walker.items
    if not _ITEMS.isdisjoint([each.type for each in statements]):
        walker.items = walker.scopes.add(Block(outer, {}))
    with walker.scopes.block():
        values = walker.visit_all(statements)
    walker.items = outer
    is_value = values and values[-1] and not walker.text(statements[-1]).endswith(";")
    return values[-1] if is_value else None


def let(walker: RustWalker, node: Node) -> None:
    value, type_ = walker.field(node, "value"), walker.field(node, "type")
    walker.guarded(walker.child(node, "alternative"))
    pattern = walker.child(node, "pattern")
    if type_ is not None and pattern is not None and pattern.type == "identifier":
        walker.scopes.declare_local(walker.text(pattern), value, type_)
    else:
        match(walker, pattern, Typed(type_, value) if type_ else value)


def if_(walker: RustWalker, node: Node) -> Expression | None:
    """What `if let` declares is not visible after `else`."""
    condition = walker.child(node, "condition")
    with walker.scopes.block():
        walker.visit(condition)
        body = walker.child(node, "consequence")
        value = guarded_arm(walker, body, node, _guard(walker, condition))
    return either(value, walker.guarded(walker.child(node, "alternative")))


def match_(walker: RustWalker, node: Node) -> Expression | None:
    subject, values = walker.field(node, "value"), []
    for arm in parts(walker.child(node, "body")):
        head = walker.child(arm, "pattern") or arm
        with walker.scopes.block():
            match(walker, head.child(0), subject)
            walker.field(head, "condition")
            values.append(
                guarded_arm(walker, walker.child(arm, "value"), node, _guard(walker, head))
            )
    return either(*values)


def next_item(items: Expression | None) -> Attribute:
    return Attribute(items, NEXT_ITEM)


def _guard(walker: RustWalker, condition: Node | None) -> Guard:
    return "failure" if walker.text(condition).startswith(("Err(", "let Err(")) else "branch"
