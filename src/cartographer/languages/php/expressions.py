"""Variables, literals and control flow."""

from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.php.names import CALLED, Names
from cartographer.languages.php.phpdoc import ARRAY, read_tags
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Container,
    Expression,
    Name,
    Part,
    Text,
    Typed,
    either,
)
from cartographer.records.facts import Namespace

_CLASS_NAMES = ("name", "qualified_name")
_EXITS = (b"return", b"throw", b"continue", b"break")


class Expressions(Names):
    common: ClassVar[Common] = {
        Lowering.last_value: (
            "array_element_initializer",
            "parenthesized_expression",
            "argument",
            "clone_expression",
            "error_suppression_expression",
            "match_conditional_expression",
            "match_default_expression",
        ),
        Lowering.throw: ("throw_expression",),
    }

    def __init__(self) -> None:
        super().__init__()
        # The class that `instanceof` has shown a variable to have, where the walk now is.
        self.narrowed: dict[str, Expression | None] = {}

    @lowers("variable_name")
    def variable(self, node: Node) -> Expression | None:
        name = self.text(node)
        if name == "$this":
            return self.receiver()
        variable = Name(name, self.scope)
        return Typed(self.narrowed[name], variable) if name in self.narrowed else variable

    @lowers("name", "qualified_name")
    def constant(self, node: Node) -> Expression:
        return self.named(self.text(node), node)

    @lowers("member_access_expression", "nullsafe_member_access_expression")
    def member(self, node: Node) -> Attribute | None:
        owner, name = self.field(node, "object"), node.child_by_field_name("name")
        if name is not None and name.type == "name":
            return Attribute(owner, self.text(name))
        self.visit(name)
        return None

    @lowers("scoped_property_access_expression", "class_constant_access_expression")
    def class_member(self, node: Node) -> Expression | None:
        children = node.named_children
        if not children:
            return None
        owner, name = self.class_at(children[0]), self.text(children[-1])
        if name == "class":
            return ClassOf(owner) if children[0].type == "variable_name" else owner
        return Attribute(owner, name.removeprefix("$"))

    @lowers("subscript_expression")
    def subscript(self, node: Node) -> Part | None:
        return element_of(next(iter(self.visit_all(node.named_children)), None))

    @lowers("assignment_expression", "reference_assignment_expression")
    def assignment(self, node: Node) -> Expression | None:
        value = self.field(node, "right")
        self.assign(node.child_by_field_name("left"), value)
        return value

    @lowers("augmented_assignment_expression")
    def augmented_assignment(self, node: Node) -> Expression | None:
        if first(node, "??="):
            return either(self.assignment(node), self.field(node, "left"))
        self.field(node, "right")
        return None

    @lowers("static_variable_declaration")
    def static_variable(self, node: Node) -> None:
        self.assign(node.child_by_field_name("name"), self.field(node, "value"))

    def assign(self, target: Node | None, value: Expression | None) -> None:
        if target is None:
            return
        if target.type == "variable_name":
            self._declare(self.text(target), value)
        elif target.type == "subscript_expression":
            whole, *keys = target.named_children
            for key in keys:
                self.visit(key)
            self.assign(whole, array_of(value) if value else None)
        elif target.type in ("list_literal", "by_ref"):
            for part in parts(target):
                self.assign(part, value if target.type == "by_ref" else element_of(value))
        elif type(place := self.visit(target)) is Attribute:
            self.store(place.of, place.name, value)

    def _declare(
        self, name: str, value: Expression | None, declared: Expression | None = None
    ) -> None:
        self.narrowed.pop(name, None)
        # A closure that adds to a captured variable must not hide it.
        variable = self.local(name) if value is None else None
        variable = variable or self.bind(name, value, declared)
        variable.private = type(self.scopes[self.scope]) is Namespace
        variable.declared = declared or variable.declared

    @lowers("comment")
    def comment(self, node: Node) -> None:
        if b"@var" in (node.text or b""):
            for name, source in read_tags(self.text(node)).types.items():
                if name:
                    self._declare(name, None, self.documented_type(source, node))

    @lowers("string")
    def string(self, node: Node) -> Text:
        return self.literal(self.text(node)[1:-1])

    @lowers("encapsed_string")
    def interpolated(self, node: Node) -> Text | None:
        pieces = [each for each in node.named_children if each.type != "string_content"]
        self.visit_all(pieces)
        return None if pieces else self.string(node)

    @lowers("integer", "float", "boolean", "null", "nowdoc", "text", "text_interpolation")
    def nothing(self, node: Node) -> None:
        return None

    @lowers("array_creation_expression")
    def array(self, node: Node) -> Expression | None:
        items = self.visit_all(node.named_children)
        if len(items) == 2 and type(items[1]) is Text and items[1].text.isidentifier():
            owner = self.text(node.named_children[0])
            if owner == "$this" or owner.endswith("::class"):
                return Attribute(items[0], items[1].text + CALLED)
        return array_of(either(*items))

    @lowers("variadic_unpacking")
    def unpacking(self, node: Node) -> Part | None:
        return element_of(self.last_value(node))

    @lowers("binary_expression")
    def binary(self, node: Node) -> Expression | None:
        left, right = self.field(node, "left"), node.child_by_field_name("right")
        sign = node.child_by_field_name("operator")
        operator = sign.type if sign else ""
        if operator == "instanceof":
            self.class_at(right)
        elif operator in ("&&", "||"):
            self._branch(right, self._proved(node.child_by_field_name("left"), operator == "&&"))
        elif operator == "??":
            return either(left, self.visit(right))
        else:
            self.visit(right)
        return None

    @lowers("if_statement", "else_if_clause", "conditional_expression")
    def conditional(self, node: Node) -> Expression | None:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        tested = self.visit(condition)
        value = self._branch(body, self._proved(condition, True)) if body else tested
        disproved = self._proved(condition, False)
        others = [
            self._branch(each, disproved) for each in node.children_by_field_name("alternative")
        ]
        if disproved and body and any((s.text or b"").startswith(_EXITS) for s in parts(body)[-1:]):
            self.narrowed |= disproved
        return either(value, *others) if node.type == "conditional_expression" else None

    def _branch(self, node: Node | None, proved: dict[str, Expression | None]) -> Expression | None:
        outer = self.narrowed
        self.narrowed = outer | proved
        value = self.guarded(node)
        self.narrowed = outer
        return value

    def _proved(self, condition: Node | None, outcome: bool) -> dict[str, Expression | None]:
        """The classes that variables have when a condition comes out this way."""
        proved: dict[str, Expression | None] = {}
        pending = (
            [(condition, outcome)] if condition and b"instanceof" in (condition.text or b"") else []
        )
        while pending:
            node, holds = pending.pop()
            children = parts(node)
            if node.type == "parenthesized_expression" or first(node, "&&" if holds else "||"):
                pending += [(child, holds) for child in children]
            elif first(node, "!"):
                pending += [(child, not holds) for child in children]
            elif holds and first(node, "instanceof") and children[-1].type in _CLASS_NAMES:
                proved[self.text(children[0])] = self.type_named(self.text(children[-1]), node)
        return proved

    @lowers("match_expression", "switch_statement")
    def choice(self, node: Node) -> Expression | None:
        self.field(node, "condition")
        return either(*[self.guarded(arm) for arm in parts(node.child_by_field_name("body"))])

    @lowers("foreach_statement")
    def foreach(self, node: Node) -> None:
        children = parts(node)
        if len(children) >= 2:
            target = children[1]
            target = target.named_children[-1] if target.type == "pair" else target
            self.assign(target, element_of(self.visit(children[0])))
            self.visit_all(children[2:])

    @lowers("catch_clause")
    def catch(self, node: Node) -> None:
        caught = self.stated_type(node.child_by_field_name("type"))
        self.assign(node.child_by_field_name("name"), Typed(caught))
        self.guarded(node.child_by_field_name("body"), "failure")

    @lowers("return_statement")
    def return_statement(self, node: Node) -> None:
        self.give_back(self.last_value(node))

    @lowers("yield_expression")
    def yield_expression(self, node: Node) -> None:
        value = self.last_value(node)
        self.give_back(value if first(node, "yield from", "from") else array_of(value))


def array_of(element: Expression | None) -> Container:
    return Container(ARRAY, (element,))


def element_of(array: Expression | None) -> Part | None:
    return Part(array, 0) if array else None
