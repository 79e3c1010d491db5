"""C's expressions and statements. A pointer or an array stands for what it points to."""

import re
from functools import lru_cache
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.locals import OrderedLowering
from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Defined,
    Expression,
    Name,
    Result,
    Signature,
    Text,
    Typed,
    either,
)
from cartographer.records.facts import NO_SCOPE

VOID = Name("void", 0)
NUMBER = Name("int", 0)
CHARACTERS = Name("char", 0)
_TEXT = Text("")

_SIZED_NUMBER = re.compile(r"_*(?:[usi]|[lb]e|u?int)(?:8|16|32|64)(?:_t)?")
_FAILURE_LABEL = re.compile(r"err|fail|abort|no_?mem|oom|bad|corrupt", re.IGNORECASE)
_ASSERTION = re.compile(r"assert|^(D?CHECK|BUG_ON|WARN_ON)", re.IGNORECASE)
# Tables of numbers, strings and constants can be huge, and lead nowhere.
_LOWERCASE_NAME = re.compile(rb"\b(?:[a-z_]|[A-Z]\w*?[a-z])")
# The same few types and functions are named again and again, so the answers are kept.
_is_sized_number = lru_cache(maxsize=4096)(_SIZED_NUMBER.fullmatch)
_is_assertion = lru_cache(maxsize=4096)(_ASSERTION.search)


class Expressions(OrderedLowering):
    common: ClassVar[Common] = {
        Lowering.last_value: ("parenthesized_expression", "comma_expression"),
        Lowering.branches: ("if_statement", "conditional_expression"),
        Lowering.case: ("case_statement",),
    }

    def __init__(self) -> None:
        super().__init__()
        # The scope in which a name that is no local variable is looked up.
        self.outer = 0

    # Names

    @lowers("identifier")
    def identifier(self, node: Node) -> Expression:
        word = self.text(node)
        local = self.visible.get(word)
        if local is not None:
            return local
        name = Name(word, self.outer)
        if not word.isupper():
            self.mention(name, node)
        return name

    def callee(self, node: Node | None) -> Expression | None:
        if node is not None and node.type == "identifier":
            word = self.text(node)
            return self.visible.get(word) or Name(word, self.outer)
        return self.visit(node)

    @lowers("field_expression")
    def member(self, node: Node) -> Expression | None:
        children = node.children
        return Attribute(self.visit(children[0]), self.text(children[-1]))

    # Types

    @lowers("type_identifier")
    def type_name(self, node: Node) -> Expression | None:
        word = self.text(node)
        if _is_sized_number(word):
            return NUMBER
        name = Name(word, self.outer)
        self.mention(name, node)
        return name

    @lowers("primitive_type", "sized_type_specifier", "enum_specifier")
    def primitive(self, node: Node) -> Expression:
        return CHARACTERS if self.text(node) == "char" else NUMBER

    @lowers("type_descriptor")
    def type_descriptor(self, node: Node) -> Expression | None:
        stated = self.field(node, "type")
        is_callable = "(" in self.text(node) and node.child_by_field_name("declarator")
        return Signature((), stated) if is_callable else stated

    # Values

    @lowers("string_literal", "concatenated_string", "raw_string_literal")
    def string(self, node: Node) -> Expression:
        return _TEXT

    @lowers(
        *("number_literal", "char_literal", "true", "false", "null", "sizeof_expression"),
        *("offsetof_expression", "gnu_asm_expression", "attribute_specifier", "parameter_list"),
        *("break_statement", "continue_statement", "goto_statement", "statement_identifier"),
    )
    def nothing(self, node: Node) -> Expression | None:
        return None

    @lowers("pointer_expression")
    def pointer(self, node: Node) -> Expression | None:
        return self.field(node, "argument")

    @lowers("subscript_expression")
    def subscript(self, node: Node) -> Expression | None:
        self.field(node, "index")
        return self.field(node, "argument")

    @lowers("cast_expression")
    def cast(self, node: Node) -> Expression | None:
        stated, value = self.field(node, "type"), self.field(node, "value")
        return value if stated is NUMBER or stated is CHARACTERS else Typed(stated, value)

    @lowers("call_expression")
    def call_expression(self, node: Node) -> Expression | None:
        children = node.children
        return self.invoke(self.callee(children[0]), children[-1], node)

    def invoke(self, callee: Expression | None, listed: Node, node: Node) -> Result:
        outer = self.guard
        if type(callee) is Name and _is_assertion(callee.name):
            # What an assertion calls is a check, and no part of the work.
            self.guard = "failure"
        result = self.call(callee, self.arguments(listed), node)
        self.guard = outer
        return result

    def arguments(self, node: Node | None) -> list[Expression | None]:
        return [self.visit(child) for child in node.named_children] if node else []

    @lowers("assignment_expression")
    def assignment(self, node: Node) -> Expression | None:
        value, target = self.field(node, "right"), self.field(node, "left")
        if not may_be_object(value):
            return value
        if type(target) is Name and target.name not in self.visible:
            self.assign_outer(target.name, value)
        elif type(target) is not Name or target.scope != NO_SCOPE:
            self.assign(target, value)
        return value

    def assign_outer(self, name: str, value: Expression | None) -> None:
        if name in self.module.variables:
            self.bind(name, value, scope=0)
        else:
            self.store(Defined(0), name, value)

    # Initializers

    @lowers("compound_literal_expression")
    def compound_literal(self, node: Node) -> Expression | None:
        stated = self.field(node, "type")
        return self.initial_value(node.child_by_field_name("value"), stated) or Typed(stated)

    @lowers("initializer_list")
    def untyped_list(self, node: Node) -> Expression | None:
        return self.initial_value(node, None)

    def initial_value(
        self, node: Node | None, stated: Expression | None, dimensions: int = 0
    ) -> Expression | None:
        """The value of an initializer. A struct's items are passed to its fields."""
        if node is None or node.type != "initializer_list":
            return self.visit(node)
        if not _LOWERCASE_NAME.search(node.text or b""):
            return None
        is_struct = not dimensions and stated not in (None, NUMBER, CHARACTERS)
        items = parts(node)
        if is_struct and type(stated) is not Signature:
            return self._struct_value(items, stated, node)
        values = [
            item.child_by_field_name("value") if item.type == "initializer_pair" else item
            for item in items
        ]
        return either(*[self.initial_value(v, stated, max(dimensions - 1, 0)) for v in values])

    def _struct_value(
        self, items: list[Node], stated: Expression | None, node: Node
    ) -> Result | None:
        arguments: list[Expression | None] = []
        keywords: dict[str, Expression | None] = {}
        for item in items:
            if item.type != "initializer_pair":
                arguments.append(self.visit(item))
                continue
            path = [
                self.text(each)[1:].strip() for each in item.children_by_field_name("designator")
            ]
            holder: Expression = Typed(stated)
            for step in path:
                holder = Attribute(holder, step) if step.isidentifier() else holder
            value = self._field_value(item.child_by_field_name("value"), holder)
            if len(path) != 1:
                self.assign(holder, value)
            elif may_be_object(value):
                keywords[path[0]] = value
        if not keywords and not any(map(may_be_object, arguments)):
            return None
        result = self.call(stated, arguments, node, "new")
        self.site(result).keywords = keywords or None
        return result

    def _field_value(self, node: Node | None, field: Expression) -> Expression | None:
        """A field's type is in another file, so nested braces are read by their shape."""
        items = parts(node) if node is not None and node.type == "initializer_list" else []
        if not items:
            return self.visit(node)
        if self.text(items[0]).startswith("."):
            return self.initial_value(node, ClassOf(field))
        return self.initial_value(node, ClassOf(field), dimensions=1)

    # Statements

    @lowers("compound_statement", "for_statement", "while_statement")
    def sequence(self, node: Node) -> None:
        outer = self.guard
        with self.braces():
            self.walk(node)
        self.guard = outer

    @lowers("labeled_statement")
    def labeled(self, node: Node) -> None:
        """What follows a label such as `error:` runs only on failure, to the end of its block."""
        if _FAILURE_LABEL.search(self.field_text(node, "label")):
            self.guard = "failure"
        self.visit_all(node.named_children)

    @lowers("return_statement", "co_return_statement")
    def return_statement(self, node: Node) -> None:
        value = self.last_value(node)
        if may_be_object(value):
            self.give_back(value)


def may_be_object(value: Expression | None) -> bool:
    """Whether a value is worth following, which a literal or a constant is not."""
    if type(value) is Name:
        return value.scope != NO_SCOPE and not value.name.isupper()
    if type(value) is Typed:
        return value.type is not NUMBER
    return value is not None and type(value) is not Text
