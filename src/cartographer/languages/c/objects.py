"""What C++ adds to expressions: qualified names, templates, construction and lambdas."""

from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.c.declarators import Declarator, read_declarator
from cartographer.languages.c.definitions import Definitions
from cartographer.languages.c.expressions import CHARACTERS, NUMBER
from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.syntax import end_line, first, line, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Await,
    Container,
    Expression,
    Imported,
    Name,
    Receiver,
    Result,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Function, ImportFact

_CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_POINTER_MAKERS = frozenset({"make_unique", "make_shared"})
_PASSING_ON = frozenset({"move", "forward", "ref", "cref", "bind"})
_SEQUENCES = frozenset({"vector", "array", "list", "deque"})
_A_NUMBER = Typed(NUMBER)


class Objects(Definitions):
    common: ClassVar[Common] = {Lowering.throw: ("throw_statement",)}

    grammar = "cpp"

    # Names and types

    @cached_property
    def standard_library(self) -> Imported:
        """`std`, which stays the library's even if the project adds to that namespace."""
        return self.import_(ImportFact("std", "", 1, implied=True))

    @lowers("qualified_identifier", "nested_namespace_specifier")
    def qualified(self, node: Node) -> Expression | None:
        spelling = self.text(node)
        if spelling.endswith("iterator"):
            # The value that it is given says more: what it iterates over.
            return None
        expression = self.path(steps_of(node), is_global=spelling.startswith("::"))
        named = expression.of if type(expression) is Applied else expression
        if named is not None:
            self.mention(named, node)
        return expression

    def path(self, steps: list[Node], *, is_global: bool = False) -> Expression | None:
        expression: Expression | None = None
        for step in steps:
            word = self.simple_name(step)
            if expression is not None:
                expression = Attribute(expression, word)
            elif word == "std":
                expression = self.standard_library
            else:
                expression = Name(word, 0 if is_global else self.outer)
        listed = steps[-1].child_by_field_id(self.field_ids["arguments"]) if steps else None
        return Applied(expression, tuple(self.arguments(listed))) if listed else expression

    def simple_name(self, node: Node) -> str:
        """A name without its template arguments."""
        if node.child_count == 0:
            return self.text(node)
        if node.type == "dependent_name":
            node = next(iter(parts(node)), node)
        if node.type.startswith("template_"):
            node = node.child_by_field_name("name") or node
        if node.type == "operator_cast":
            return f"operator {' '.join(self.field_text(node, 'type').split())}"
        return "".join(self.text(node).split()) if node.type == "operator_name" else self.text(node)

    @lowers("template_type", "template_function")
    def template_name(self, node: Node) -> Expression | None:
        self.mention(Name(self.simple_name(node), self.outer), node)
        return self.path([node])

    @lowers("dependent_type")
    def dependent_type(self, node: Node) -> Expression | None:
        return self.last_value(node)

    @lowers("placeholder_type_specifier", "decltype", "static_assert_declaration")
    def unstated(self, node: Node) -> None:
        return None

    # Values

    @lowers("this")
    def this(self, node: Node) -> Receiver | None:
        return self.receiver()

    @lowers("number_literal", "true", "false")
    def number(self, node: Node) -> Typed:
        return _A_NUMBER

    def member(self, node: Node) -> Expression | None:
        of, field = self._operand(node), node.child_by_field_id(self.field_ids["field"])
        if field is None or field.type == "field_identifier":
            return Attribute(of, self.text(field))
        return Attribute(of, self.simple_name(steps_of(field)[-1]))

    def pointer(self, node: Node) -> Expression | None:
        return self._operand(node)

    def _operand(self, node: Node) -> Expression | None:
        """Smart pointers and iterators declare what `*` and `->` reach as `awaited`."""
        value = self.field(node, "argument")
        if value is None or type(value) is Receiver:
            return value
        return Await(value) if self.field_text(node, "operator") in ("*", "->") else value

    def subscript(self, node: Node) -> Expression | None:
        whole = self.field(node, "argument")
        indices = self.arguments(node.child_by_field_name("indices"))
        return either(whole, self.operator(whole, "operator[]", node, *indices))

    def assign_outer(self, name: str, value: Expression | None) -> None:
        if (receiver := self.receiver()) and name not in self.module.variables:
            self.store(receiver, name, value)
        else:
            super().assign_outer(name, value)

    # Calls

    def call_expression(self, node: Node) -> Expression | None:
        children = node.children
        callee, listed = self.callee(children[0]), children[-1]
        stated: tuple[Expression | None, ...] = ()
        if type(callee) is Applied:
            stated, callee = callee.arguments, callee.of
        name = last_name(callee)
        if stated and name in _CASTS:
            return Typed(stated[0], either(*self.arguments(listed)))
        if stated and name in _POINTER_MAKERS:
            made = self.construct(stated[0], listed, node)
            return Container("unique_ptr", (made or Typed(stated[0]),))
        if name in _PASSING_ON and type(callee) is Attribute and type(callee.of) is Imported:
            return next(iter(self.arguments(listed)), None)
        if callee is NUMBER or callee is CHARACTERS:
            self.visit(listed)
            return _A_NUMBER
        result = self.invoke(callee, listed, node)
        if stated:
            self.site(result).type_arguments = list(stated)
        return result

    def construct(
        self, stated: Expression | None, listed: Node | None, node: Node
    ) -> Result | None:
        return self._new(stated, self.arguments(listed), node)

    def _new(
        self, stated: Expression | None, arguments: list[Expression | None], node: Node
    ) -> Result | None:
        if stated in (None, NUMBER, CHARACTERS):
            return None
        result = self.call(stated, arguments, node, "new")
        if type(stated) is Applied:
            self.site(result).type_arguments = list(stated.arguments)
        return result

    @lowers("new_expression")
    def new_expression(self, node: Node) -> Expression | None:
        return self.construct(self.field(node, "type"), node.child_by_field_name("arguments"), node)

    def value_of(self, declarator: Declarator, stated: Expression | None) -> Expression | None:
        value = declarator.value
        if value is None:
            is_class = type(stated) is not Applied and not last_name(stated).endswith("_t")
            is_made = is_class and self.in_function and not declarator.is_pointer
            return (
                self.construct(stated, None, declarator.name)
                if is_made and declarator.name
                else None
            )
        if value.type == "argument_list":
            if stated is None or declarator.is_pointer:
                return either(*self.arguments(value))
            return self.construct(stated, value, value)
        is_listed = declarator.dimensions or first(value, "initializer_pair")
        if value.type != "initializer_list" or is_listed:
            return super().value_of(declarator, stated)
        if type(stated) is Applied and last_name(stated) in _SEQUENCES:
            element = next(iter(stated.arguments), None)
            return Container("vector", (self.initial_value(value, element, dimensions=1),))
        return self.construct(stated, value, value)

    def declare_local(self, declarator: Declarator, stated: Expression | None) -> None:
        name = declarator.name
        if name is not None and name.type == "structured_binding_declarator":
            self._declare_parts(name, self.visit(declarator.value))
        elif declarator.function is None or declarator.is_pointer:
            super().declare_local(declarator, stated)
        else:
            # The grammar reads `Lock lock(mutex);` as a function that takes a `mutex`.
            listed = parts(declarator.function.child_by_field_name("parameters"))
            arguments = [self._misread_argument(each) for each in listed]
            self.declare(self.text(name), self._new(stated, arguments, declarator.function), stated)

    def declare_typed(
        self, name: str, value: Expression | None, declared: Expression | None
    ) -> None:
        # Even a number's type matters here, since it chooses among overloads.
        self.declare(name, value, declared)

    def _misread_argument(self, node: Node) -> Expression | None:
        word = node.child_by_field_name("type")
        value = self.visible.get(self.text(word)) or self.visit(word)
        is_call = read_declarator(node.child_by_field_name("declarator")).is_callable
        return self.call(value, [], node) if is_call else value

    def _declare_parts(self, names: Node, whole: Expression | None) -> None:
        for position, name in enumerate(parts(names)):
            is_pair = whole is not None and position < 2
            member = Attribute(whole, ("first", "second")[position]) if is_pair else None
            self.declare(self.text(name), member)

    @lowers("lambda_expression")
    def lambda_expression(self, node: Node) -> Expression:
        self.field(node, "captures")
        function = Function(self.scope, {}, "", line(node), end_line(node))
        with self.inside_function(function) as defined:
            self.signature(function, node.child_by_field_name("declarator"))
            self.field(node, "body")
        return defined

    def signature(self, function: Function, node: Node | None) -> None:
        super().signature(function, node)
        # Defaults stand in the prototype, which is usually in another file.
        for parameter in function.parameters:
            parameter.optional = True
        if trailing := first(node, "trailing_return_type"):
            function.returns.declared = self.last_value(trailing)

    # Statements

    @lowers("for_range_loop")
    def range_loop(self, node: Node) -> None:
        with self.braces():
            self.field(node, "initializer")
            whole, item = self.field(node, "right"), None
            if whole is not None:
                item = either(whole, Await(self.operator(whole, "begin", node) or whole))
            name = read_declarator(node.child_by_field_name("declarator")).name
            if name is not None and name.type == "structured_binding_declarator":
                self._declare_parts(name, item)
            else:
                self.declare(self.text(name), item, self.field(node, "type"))
            self.field(node, "body")

    @lowers("catch_clause")
    def catch(self, node: Node) -> None:
        with self.braces():
            for caught in parts(node.child_by_field_name("parameters")):
                name = read_declarator(caught.child_by_field_name("declarator")).name
                self.declare(self.text(name), None, self.field(caught, "type"))
            self.guarded(node.child_by_field_name("body"), "failure")


def steps_of(node: Node) -> list[Node]:
    """The parts of `a::b<T>::c`."""
    if node.type == "nested_namespace_specifier":
        return [step for part in parts(node) for step in steps_of(part)] or [node]
    steps = []
    while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
        if scope := node.child_by_field_name("scope"):
            steps.append(scope)
        node = inner
    return [*steps, node]
