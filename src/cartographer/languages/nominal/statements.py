"""Local variables, control flow and calls."""

from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.syntax import operation, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Container,
    Expression,
    Name,
    Text,
    Typed,
    either,
)
from cartographer.records.facts import Block, Class, Variable
from cartographer.records.graph import Guard

# Methods and fields may share a name, so a method's key ends in this.
CALLED = "()"

BOOLEAN = Typed(Name("boolean", 0))
CHARACTER = Typed(Name("char", 0))
STRING = Typed(Name("String", 0))
_INT, _LONG, _FLOAT, _DOUBLE = (Typed(Name(name, 0)) for name in ("int", "long", "float", "double"))
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class Statements(Lowering):
    """Each local opens a scope that lasts to the end of its block, so names shadow in order."""

    common: ClassVar[Common] = {
        Lowering.branches: ("if_statement", "ternary_expression", "conditional_expression"),
        Lowering.last_value: ("parenthesized_expression",),
    }

    def open_scope(self) -> None:
        self.scopes.append(Block(self.scope, {}))
        self.scope = len(self.scopes) - 1

    def declare(
        self, name: str, value: Expression | None, declared: Expression | None = None
    ) -> Variable:
        self.open_scope()
        return self.bind(name, value, declared)

    def scoped(self, nodes: Iterable[Node], guard: Guard | None = None) -> Expression | None:
        """Visit nodes whose locals end with them, and give the value of the last."""
        scope, outer, value = self.scope, self.guard, None
        if guard and outer != "failure":
            self.guard = guard
        for node in nodes:
            if not node.is_extra:
                value = self.visit(node)
        self.scope, self.guard = scope, outer
        return value

    def assign(self, target: Expression | None, value: Expression | None, node: Node) -> None:
        if type(target) is Name:
            variable = self.local(target.name)
            if variable is None:
                self.mention(target, node, assigned=True)
                self.store(self.receiver(), target.name, value)
            elif value is not None and (variable.declared or not variable.values):
                variable.values.append(value)
        elif type(target) is Attribute:
            self.mention(target, node, assigned=True)
            self.store(target.of, target.name, value)

    def concatenated(self, left: Expression | None, right: Expression | None) -> Expression | None:
        """The value of `+`. Constant text is joined, since it may be a route."""
        head, tail = self._constant(left), self._constant(right)
        if head and tail:
            return self.literal(head.text + tail.text)
        return STRING if head or tail or right is STRING else left

    def _constant(self, value: Expression | None) -> Text | None:
        if type(value) is Name and (found := self.enclosing(Class)):
            variable = found[1].variables.get(value.name)
            value = variable.values[0] if variable and variable.values else None
        return value if type(value) is Text else None

    @lowers("block", "for_statement", "while_statement")
    def sequence(self, node: Node) -> None:
        self.scoped(node.named_children)

    @lowers("catch_clause", "throw_statement", "throw_expression")
    def failure(self, node: Node) -> None:
        self.scoped(node.named_children, "failure")

    @lowers("return_statement")
    def return_statement(self, node: Node) -> None:
        self.give_back(self.last_value(node))

    @lowers("binary_expression")
    def binary(self, node: Node) -> Expression | None:
        before, operator, after = operation(node)
        left, right = self.visit(before), self.visit(after)
        if operator in _TESTS:
            return BOOLEAN
        if operator == "??":
            return either(left, right)
        return self.concatenated(left, right) if operator == "+" else left

    @lowers("cast_expression")
    def cast(self, node: Node) -> Typed:
        return self.converted(self.field(node, "value"), node.child_by_field_name("type"))

    def converted(self, value: Expression | None, type_node: Node | None) -> Typed:
        stated = self.type_(type_node)
        # What a number or a string was before the cast must not choose an overload.
        is_plain = type(stated) is Name and (stated.name.islower() or stated.name == "String")
        return Typed(stated, None if is_plain else value)

    def type_(self, node: Node | None) -> Expression | None:
        return self.visit(node)

    def types(self, node: Node | None) -> list[Expression | None]:
        return [self.type_(part) for part in parts(node)]

    def array(self, node: Node) -> Container:
        return Container("tuple", (either(*self.visit_all(node.named_children)),))

    @lowers("null_literal", "line_comment", "block_comment", "multiline_comment", "comment")
    def nothing(self, node: Node) -> None:
        return None

    @lowers("true", "false", "boolean_literal")
    def boolean(self, node: Node) -> Typed:
        return BOOLEAN

    @lowers("character_literal")
    def character(self, node: Node) -> Typed:
        return CHARACTER

    @lowers("decimal_integer_literal", "hex_integer_literal", "integer_literal", "long_literal")
    def integer(self, node: Node) -> Typed:
        return _LONG if self.text(node).endswith(("L", "l")) else _INT

    @lowers("decimal_floating_point_literal", "real_literal")
    def real(self, node: Node) -> Typed:
        return _FLOAT if self.text(node).endswith(("F", "f")) else _DOUBLE


def array_of(element: Expression | None) -> Applied:
    return Applied(Name("tuple", 0), (element,))


def item_of(iterable: Expression | None) -> Attribute:
    """What a loop takes from a collection, which each prelude declares as a field."""
    return Attribute(iterable, "iterated")
