"""Rust's blocks, control flow and operators."""

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.rust.calls import Calls
from cartographer.languages.syntax import end_line, line, parts
from cartographer.records.expressions import (
    Attribute,
    Await,
    Container,
    Defined,
    Expression,
    Part,
    Text,
    Typed,
    either,
)
from cartographer.records.facts import Block, Function
from cartographer.records.graph import Guard

_ITEMS = {"use_declaration"} | {
    f"{kind}_item" for kind in ("function", "struct", "enum", "trait", "type", "const", "static")
}


class RustLowering(Calls):
    grammar = "rust"

    @lowers(
        *("line_comment", "block_comment", "attribute_item", "inner_attribute_item"),
        *("integer_literal", "float_literal", "boolean_literal", "char_literal"),
        *("macro_definition", "lifetime", "label", "removed_trait_bound", "token_tree"),
    )
    def _leaf(self, node: Node) -> None:
        return None

    @lowers("string_literal", "raw_string_literal")
    def _string(self, node: Node) -> Text:
        return self.literal(self.text(node).partition('"')[2].rpartition('"')[0])

    @lowers("identifier")
    def _identifier(self, node: Node) -> Expression | None:
        name = self.text(node)
        return None if name == "None" else self.visible.get(name) or self.value_at([name], node)

    @lowers("scoped_identifier")
    def _scoped_identifier(self, node: Node) -> Expression | None:
        return self.value_at(self.steps(node), node)

    @lowers("self")
    def _self(self, node: Node) -> Expression | None:
        return self.self_value

    @lowers("field_expression")
    def _field(self, node: Node) -> Expression | None:
        children = node.children
        owner, name = self.visit(children[0]), self.text(children[-1])
        if owner is not None and name.isdecimal():
            return either(Attribute(owner, name), Part(owner, int(name)))
        return Attribute(owner, name)

    @lowers(
        *("reference_expression", "unary_expression", "await_expression", "generic_function"),
        *("parenthesized_expression", "expression_statement", "else_clause"),
        *("unsafe_block", "async_block"),
    )
    def _same_value(self, node: Node) -> Expression | None:
        value = None
        for child in node.named_children:
            value = self.visit(child) or value
        return value

    @lowers("try_expression")
    def _try(self, node: Node) -> Await | None:
        value = self._same_value(node)
        return Await(value) if value else None

    @lowers("type_cast_expression")
    def _cast(self, node: Node) -> Typed:
        self.field(node, "value")
        return Typed(self.field(node, "type"))

    @lowers("index_expression")
    def _index(self, node: Node) -> Expression | None:
        whole, *_ = self.visit_all(node.named_children) or [None]
        is_slice = node.named_children[-1].type == "range_expression"
        return whole if is_slice or whole is None else Part(whole, 0)

    @lowers("array_expression")
    def _array(self, node: Node) -> Container:
        items = self.visit_all(node.named_children)
        return Container("tuple", (either(*[e for e in items if type(e) is not Text]),))

    @lowers("closure_expression")
    def _closure(self, node: Node) -> Defined:
        function = Function(self.scope, {}, "", line(node), end_line(node))
        with self.braces(), self.enter(function) as defined:
            self.function_body(function, node)
        return defined

    # Statements

    @lowers("block")
    def _block(self, node: Node) -> Expression | None:
        statements, outer = parts(node), self.items
        if not _ITEMS.isdisjoint([each.type for each in statements]):
            self.items = len(self.scopes)
            self.scopes.append(Block(outer, {}))
        with self.braces():
            values = [self.visit(each) for each in statements]
        self.items = outer
        is_value = values and values[-1] and not self.text(statements[-1]).endswith(";")
        return values[-1] if is_value else None

    @lowers("let_declaration", "let_condition")
    def _let(self, node: Node) -> None:
        value, type_ = self.field(node, "value"), self.field(node, "type")
        self.guarded(node.child_by_field_name("alternative"))
        pattern = node.child_by_field_name("pattern")
        if type_ is not None and pattern is not None and pattern.type == "identifier":
            self.declare(self.text(pattern), value, type_)
        else:
            self.match(pattern, Typed(type_, value) if type_ else value)

    @lowers("assignment_expression")
    def _assignment(self, node: Node) -> None:
        value = self.field(node, "right")
        self.assign(self.field(node, "left"), value)

    @lowers("return_expression")
    def _return(self, node: Node) -> None:
        self.give_back(self._same_value(node))

    @lowers("if_expression", "while_expression")
    def _if(self, node: Node) -> Expression | None:
        condition = node.child_by_field_name("condition")
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        with self.braces():
            self.visit(condition)
            is_loop = node.type == "while_expression"
            value = self.visit(body) if is_loop else self.guarded(body, self._guard_of(condition))
        return either(value, self.guarded(node.child_by_field_name("alternative")))

    @lowers("match_expression")
    def _match(self, node: Node) -> Expression | None:
        subject, values = self.field(node, "value"), []
        for arm in parts(node.child_by_field_name("body")):
            pattern = arm.child_by_field_name("pattern")
            with self.braces():
                self.match(pattern, subject)
                values.append(
                    self.guarded(arm.child_by_field_name("value"), self._guard_of(pattern))
                )
        return either(*values)

    @lowers("for_expression")
    def _for(self, node: Node) -> None:
        items = self.field(node, "value")
        with self.braces():
            self.match(node.child_by_field_name("pattern"), Attribute(items, "nextItem"))
            self.field(node, "body")

    def _guard_of(self, condition: Node | None) -> Guard:
        return "failure" if self.text(condition).startswith(("Err(", "let Err(")) else "branch"
