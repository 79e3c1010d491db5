"""Variables, operators and control flow. Nearly everything in Ruby has a value."""

from tree_sitter import Node

from cartographer.languages.lowering import assignment
from cartographer.languages.lowering.control import guarded_arm
from cartographer.languages.lowering.values import element_of, last_value
from cartographer.languages.ruby.literals import array_of
from cartographer.languages.ruby.walker import RubyWalker, member_key
from cartographer.languages.syntax import operation, parts
from cartographer.records.expressions import (
    Attribute,
    Expression,
    Join,
    Name,
    Scalar,
    Text,
    Typed,
    either,
)
from cartographer.records.keys import method_key

# Variables


def self_(walker: RubyWalker, node: Node) -> Expression | None:
    return walker.self_value


def instance_variable(walker: RubyWalker, node: Node) -> Expression:
    return own_member(walker, walker.text(node))


def own_member(walker: RubyWalker, name: str) -> Expression:
    """A method or instance variable of `self`."""
    if walker.context.owner is None:
        return Name(method_key(name), 0)
    return Attribute(walker.self_value, member_key(name, walker.context.self_is_class))


def assign_local(walker: RubyWalker, node: Node, value: Expression | None) -> None:
    scopes, name = walker.scopes, walker.text(node)
    if name not in scopes.visible:
        scopes.declare_local(name, value)
    elif type(known := scopes.visible[name]) is Name:
        scopes.bind(known.name, value, scope=known.scope)


def assign_instance_variable(walker: RubyWalker, node: Node, value: Expression | None) -> None:
    if owner := walker.context.owner:
        key = member_key(walker.text(node), walker.context.self_is_class)
        walker.facts.add_field(owner, key, value, node)


def assign_element(walker: RubyWalker, node: Node, value: Expression | None) -> None:
    whole, *keys = parts(node)
    walker.facts.operator(walker.visit(whole), "[]=", node, *walker.visit_all(keys), value)
    add_element(walker, whole, value)


def add_element(walker: RubyWalker, container: Node | None, value: Expression | None) -> None:
    """Literals are left out. They have no methods to link, and would fill the variable's cell."""
    if container is not None and value is not None and type(value) not in (Text, Scalar, Join):
        is_local = walker.text(container) in walker.scopes.visible
        if is_local or container.type == "instance_variable":
            assignment.assign(walker, container, array_of(value))


def assign(walker: RubyWalker, node: Node) -> Expression | None:
    left, sign, right = operation(node)
    if (
        left
        and right
        and (left.type, right.type) == ("left_assignment_list", "right_assignment_list")
    ):
        for target, each in zip(parts(left), walker.visit_all(parts(right)), strict=False):
            assignment.assign(walker, target, each)
        return None
    value = walker.visit(right)
    if sign == "+=" and type(value) in (Text, Join):
        value = assignment.appended(walker, left, value)
    assignment.assign(walker, left, value)
    return value if sign == "=" else either(value, walker.visit(left))


# Operators


def append(
    walker: RubyWalker, node: Node, left: Node | None, right: Node | None
) -> Expression | None:
    container, element = walker.visit(left), walker.visit(right)
    add_element(walker, left, element)
    walker.facts.operator(container, "<<", node, element)
    return container


def plus(walker: RubyWalker, node: Node, left: Node | None, right: Node | None) -> Join:
    """A concatenation of strings, or else of arrays."""
    head, tail = walker.visit(left), walker.visit(right)
    pieces = (*(head.parts if type(head) is Join else (head,)), tail)
    if Text in map(type, pieces):
        return Join(pieces)
    return Join(pieces, array_of(element_of(pieces[0])))


def set_operation(
    walker: RubyWalker, node: Node, left: Node | None, right: Node | None
) -> Expression | None:
    array = walker.visit(left)
    walker.visit(right)
    return array and array_of(element_of(array))


# Control flow


def sequence(walker: RubyWalker, node: Node) -> Expression | None:
    value = None
    for child in node.named_children:
        if child.type in ("rescue", "ensure", "comment", "heredoc_body"):
            walker.visit(child)
        else:
            value = walker.visit(child)
    return value


def case(walker: RubyWalker, node: Node) -> Expression | None:
    subject = walker.child(node, "value")
    walker.visit(subject)
    return either(
        *[_arm(walker, arm, walker.text(subject)) for arm in parts(node) if arm != subject]
    )


def _arm(walker: RubyWalker, arm: Node, subject: str) -> Expression | None:
    """Where an arm's patterns are all classes, a local that is the subject has one of them."""
    if arm.type == "else":
        return walker.guarded(arm)
    scopes, patterns = walker.scopes, arm.children_by_field_name("pattern")
    classes = [last_value(walker, each) for each in patterns if each.type == "pattern"]
    outer = scopes.visible.get(subject)
    if outer and all(walker.text(each).rpartition("::")[2][:1].isupper() for each in patterns):
        scopes.declare_local(subject, Typed(either(*classes), outer))
    value = guarded_arm(walker, walker.child(arm, "body"), arm.parent)
    if outer:
        scopes.show(subject, outer)
    return value


def rescue(walker: RubyWalker, node: Node) -> None:
    caught = either(*walker.visit_all(parts(walker.child(node, "exceptions"))))
    for variable in parts(walker.child(node, "variable")):
        assignment.assign(walker, variable, Typed(caught))
    walker.guarded(walker.child(node, "body"), "failure")


def rescue_modifier(walker: RubyWalker, node: Node) -> Expression | None:
    value = walker.field(node, "body")
    walker.guarded(walker.child(node, "handler"), "failure")
    return value


def return_(walker: RubyWalker, node: Node) -> None:
    values = [walker.visit(each) for listed in parts(node) for each in parts(listed)]
    with walker.scopes.inside(walker.context.method):
        walker.facts.add_return(values[0] if len(values) == 1 else None)
