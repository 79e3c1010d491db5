"""Go's statements: what they declare, and when they run."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from tree_sitter import Node

from cartographer.languages.go.expressions import FUNCTION_FORMS, Expressions, element_of
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Name,
    Part,
    Result,
    Tuple,
    Typed,
)
from cartographer.records.graph import Guard

_FAILED = re.compile(r"\w*[eE]rr\w* != nil")


class GoLowering(Expressions):
    grammar = "go"

    @lowers("block", "for_statement", "expression_switch_statement")
    def _block(self, node: Node) -> None:
        with self.braces():
            self.walk(node)

    @lowers("expression_case", "default_case", "communication_case")
    def _case(self, node: Node) -> None:
        with self.braces():
            self.case(node)

    @lowers("if_statement")
    def _if(self, node: Node) -> None:
        with self.braces():
            self.field(node, "initializer")
            condition = node.child_by_field_name("condition")
            self.visit(condition)
            guard: Guard = "failure" if _FAILED.fullmatch(self.text(condition)) else "branch"
            self.guarded(node.child_by_field_name("consequence"), guard)
            self.guarded(node.child_by_field_name("alternative"))

    @lowers("type_switch_statement")
    def _type_switch(self, node: Node) -> None:
        with self.braces():
            self.field(node, "initializer")
            value, alias = self.field(node, "value"), self.field_text(node, "alias")
            for case in node.named_children:
                if case.type in ("type_case", "default_case"):
                    listed = [each for each in case.children_by_field_name("type") if each.is_named]
                    types = self.visit_all(listed)
                    with self.braces():
                        if alias:
                            self.define(alias, Typed(types[0]) if len(types) == 1 else value)
                        self.guarded(first(case, "statement_list"))

    @lowers("range_clause")
    def _range(self, node: Node) -> None:
        items = self.field(node, "right")
        if first(node, ":="):
            values = (Attribute(items, "rangeKey"), element_of(items))
            for name, value in zip(parts(node.child_by_field_name("left")), values, strict=False):
                self.define(self.text(name), value)

    @lowers("return_statement")
    def _return(self, node: Node) -> None:
        values = self.visit_all(parts(first(node, "expression_list")))
        if len(values) == 1:
            self.give_back(values[0])
        elif any(values):
            self.give_back(Tuple(tuple(values)))
            if type(values[0]) is Result:
                self.site(values[0]).returned = True

    # Variables

    @lowers("var_spec")
    def _variables(self, node: Node) -> None:
        self._specification(node, self.field(node, "type"))

    @lowers("const_declaration")
    def _constants(self, node: Node) -> None:
        type_ = None
        for constant in parts(node):
            # A constant without a value repeats the one before it, type and all.
            if constant.child_by_field_name("value"):
                type_ = self.field(constant, "type")
            self._specification(constant, type_)

    def _specification(self, node: Node, type_: Expression | None) -> None:
        names = [each for each in node.children_by_field_name("name") if each.is_named]
        for name, value in self._paired(names, node.child_by_field_name("value")):
            self.define(self.text(name), value, type_)

    @lowers("short_var_declaration", "receive_statement")
    def _short_declaration(self, node: Node) -> None:
        names = parts(node.child_by_field_name("left"))
        for name, value in self._paired(names, node.child_by_field_name("right")):
            self.define(self.text(name), value)

    @lowers("assignment_statement")
    def _assignment(self, node: Node) -> None:
        targets = parts(node.child_by_field_name("left"))
        for place, value in self._paired(targets, node.child_by_field_name("right")):
            target = self.visit(place) if self.text(place) != "_" else None
            if type(target) is Attribute:
                self.set_handler(target, value, node)
            if type(target) is Part and type(value) in FUNCTION_FORMS:
                self.operator(target.of, "setElement", node, None, value)
            elif type(target) is Name and target.scope == 0:
                self.store(Defined(0), target.name, value)
            else:
                self.assign(target, value)

    def _paired(
        self, targets: list[Node], right: Node | None
    ) -> Iterable[tuple[Node, Expression | None]]:
        """Each target with its value. A call may fill several, and `v, ok = m[k]` only one."""
        sources = parts(right) if right is None or right.type == "expression_list" else [right]
        values = self.visit_all(sources)
        if len(values) == 1 < len(targets) and type(values[0]) is Result:
            values = [Part(values[0], position) for position in range(len(targets))]
        return zip_longest(targets, values[: len(targets)])
