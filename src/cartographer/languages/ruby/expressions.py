"""Variables, literals and control flow. Nearly everything in Ruby has a value."""

from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.ruby.constants import Constants
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Container, Expression, Name, Part, Typed, either

_CHOICES = frozenset({"||", "or"})
_CONDITIONS = frozenset({"&&", "and"})
_SET_OPERATIONS = frozenset({"+", "-", "|", "&"})
_LISTS = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")


class Expressions(Constants):
    common: ClassVar[Common] = {Lowering.branches: ("if", "unless", "elsif", "conditional")}

    @lowers("identifier")
    def identifier(self, node: Node) -> Expression | None:
        name = self.text(node)
        return self.visible.get(name) or self.send(None, name, node)

    def send(self, receiver: Node | None, name: str, node: Node) -> Expression | None:
        """Call a method, with the arguments and the block that a node has."""
        raise NotImplementedError

    @lowers("instance_variable", "class_variable")
    def instance_variable(self, node: Node) -> Expression:
        return self.own(self.text(node))

    @lowers("assignment")
    def assignment(self, node: Node) -> Expression | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and right and left.type in _LISTS and right.type == "right_assignment_list":
            values = self.visit_all(right.named_children)
            for target, value in zip(parts(left), values, strict=False):
                self.assign_to(target, value)
            return None
        value = self.visit(right)
        self.assign_to(left, value)
        return value

    @lowers("operator_assignment")
    def operator_assignment(self, node: Node) -> Expression | None:
        return either(self.assignment(node), self.field(node, "left"))

    def assign_to(self, target: Node | None, value: Expression | None) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            if known := self.visible.get(self.text(target)):
                self.assign(known, value)
            else:
                self.declare(self.text(target), value)
        elif kind in ("instance_variable", "class_variable") and self.owner:
            self.bind(self.text(target) + self.side, value, scope=self.owner.scope).late = True
        elif kind in ("constant", "scope_resolution"):
            name = self.full_name(self.text(target))
            self.bind(name.rpartition("::")[2], value, scope=self.open_namespace(name))
        elif kind == "element_reference":
            whole = target.child_by_field_name("object")
            self.operator(
                self.visit(whole), "[]=", target, *self.visit_all(parts(target)[1:]), value
            )
            self.add_element(whole, value)
        elif kind == "call":
            self.set_attribute(target, value)
        elif kind in _LISTS or kind == "rest_assignment":
            for part in parts(target):
                self.assign_to(part, None)

    def set_attribute(self, target: Node, value: Expression | None) -> None:
        raise NotImplementedError

    def add_element(self, container: Node | None, value: Expression | None) -> None:
        if container is not None and value is not None:
            is_local = container.type == "identifier" and self.text(container) in self.visible
            if is_local or container.type == "instance_variable":
                self.assign_to(container, array_of(value))

    @lowers("element_reference")
    def element(self, node: Node) -> Expression | None:
        whole, *keys = self.visit_all(node.named_children) or [None]
        return either(element_of(whole), self.operator(whole, "[]", node, *keys))

    @lowers("binary")
    def binary(self, node: Node) -> Expression | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        value, operator = self.visit(left), self.field_text(node, "operator")
        if operator in _CHOICES:
            return either(value, self.guarded(right))
        if operator in _CONDITIONS:
            return self.guarded(right)
        operand = self.visit(right)
        if operator == "<<":
            self.add_element(left, operand)
            self.operator(value, operator, node, operand)
            return value
        return array_of(element_of(value)) if operator in _SET_OPERATIONS and value else None

    @lowers("body_statement", "block_body", "then", "else", "begin", "parenthesized_statements")
    def sequence(self, node: Node) -> Expression | None:
        value = None
        for child in node.named_children:
            if child.type in ("rescue", "ensure", "comment", "heredoc_body"):
                self.visit(child)
            else:
                value = self.visit(child)
        return value

    @lowers("if_modifier", "unless_modifier")
    def modifier(self, node: Node) -> Expression | None:
        self.field(node, "condition")
        return self.guarded(node.child_by_field_name("body"))

    @lowers("case", "case_match")
    def case_expression(self, node: Node) -> Expression | None:
        subject = node.child_by_field_name("value")
        value = self.visit(subject)
        name = (
            self.text(subject) if type(value) is Name and self.text(subject) in self.visible else ""
        )
        return either(*[self._arm(arm, name) for arm in parts(node) if arm != subject])

    def _arm(self, arm: Node, subject: str) -> Expression | None:
        if arm.type == "else":
            return self.guarded(arm)
        patterns = arm.children_by_field_name("pattern")
        classes = [self.sequence(each) for each in patterns if each.type == "pattern"]
        outer = self.visible.get(subject)
        if outer and all(self.text(each).rpartition("::")[2][:1].isupper() for each in patterns):
            self.declare(subject, Typed(either(*classes), outer))
        value = self.guarded(arm.child_by_field_name("body"))
        if outer:
            self.visible[subject] = outer
        return value

    @lowers("rescue")
    def rescue(self, node: Node) -> None:
        caught = either(*self.visit_all(parts(node.child_by_field_name("exceptions"))))
        for variable in parts(node.child_by_field_name("variable")):
            self.assign_to(variable, Typed(caught))
        self.guarded(node.child_by_field_name("body"), "failure")

    @lowers("rescue_modifier")
    def rescue_modifier(self, node: Node) -> Expression | None:
        value = self.field(node, "body")
        self.guarded(node.child_by_field_name("handler"), "failure")
        return value

    @lowers("for")
    def for_loop(self, node: Node) -> None:
        items = either(*self.visit_all(parts(node.child_by_field_name("value"))))
        self.assign_to(node.child_by_field_name("pattern"), element_of(items))
        self.field(node, "body")

    @lowers("array", "right_assignment_list", "hash")
    def array(self, node: Node) -> Container:
        return array_of(either(*self.visit_all(node.named_children)))

    @lowers("pair")
    def pair(self, node: Node) -> Expression | None:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        self.visit(key)
        # `{name:}` is short for `{name: name}`.
        return self.visit(value) if value or not key else self.identifier(key)

    @lowers("string")
    def string(self, node: Node) -> None:
        for piece in node.named_children:
            if piece.type == "interpolation":
                self.visit(piece)

    @lowers("comment", "simple_symbol", "hash_key_symbol", "symbol_array", "string_array")
    def nothing(self, node: Node) -> None:
        return None


def array_of(element: Expression | None) -> Container:
    return Container("Array", (element,))


def element_of(array: Expression | None) -> Part | None:
    return Part(array, 0) if array else None
