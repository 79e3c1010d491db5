"""Java's types, expressions and statements."""

from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.jvm.declarations import Declarations
from cartographer.languages.jvm.repairs import LATE_CONSTRUCTOR
from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.nominal.definitions import CONSTRUCTOR
from cartographer.languages.nominal.statements import BOOLEAN, CALLED, array_of, item_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Part,
    Receiver,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Class


class JavaExpressions(Declarations):
    common: ClassVar[Common] = {Lowering.last_value: ("unary_expression", "update_expression")}

    # Types

    @lowers("type_identifier")
    def type_name(self, node: Node) -> Name | None:
        name = self.text(node)
        if name == "String":
            return Name(name, 0)
        return None if name == "var" else self.name(name, node)

    @lowers("integral_type", "floating_point_type", "boolean_type", "void_type")
    def primitive(self, node: Node) -> Name:
        return Name(self.text(node), 0)

    @lowers("scoped_type_identifier", "scoped_identifier")
    def qualified_type(self, node: Node) -> Attribute:
        member = Attribute(self.visit(node.children[0]), self.text(node.children[-1]))
        self.mention(member, node)
        return member

    @lowers("generic_type")
    def generic_type(self, node: Node) -> Expression | None:
        generic, arguments = self.visit(node.children[0]), self.types(node.children[-1])
        return Applied(generic, tuple(arguments)) if arguments else generic

    @lowers("wildcard", "annotated_type", "superclass")
    def inner_type(self, node: Node) -> Expression | None:
        return self.visit(node.children[-1])

    @lowers("array_type")
    def array_type(self, node: Node) -> Expression | None:
        return self.dimensioned(self.field(node, "element"), node)

    def dimensioned(self, element: Expression | None, node: Node) -> Expression | None:
        """A type inside as many arrays as the node has pairs of brackets."""
        for dimensions in node.children_by_field_id(self.field_ids["dimensions"]):
            for _ in range(1 if dimensions.named_child_count else dimensions.child_count // 2):
                element = array_of(element)
        return element

    # Names

    @lowers("identifier")
    def identifier(self, node: Node) -> Name:
        name = self.text(node)
        # Only a class's name makes an import or a reference, as Java has no properties.
        is_class = name[:1].isupper()
        return self.name(name, node) if is_class else Name(name, self.scope)

    @lowers("this")
    def this(self, node: Node) -> Receiver | None:
        return self.receiver()

    @lowers("super")
    def super_(self, node: Node) -> Expression | None:
        return self.above()

    @lowers("field_access")
    def field_access(self, node: Node) -> Expression | None:
        owner, name = self.field(node, "object"), self.field_text(node, "field")
        if name == "this":
            return Typed(owner)
        member = Attribute(owner, name)
        if name[:1].isupper() and not name.isupper():
            self.mention(member, node)
        return member

    @lowers("method_reference")
    def method_reference(self, node: Node) -> Expression | None:
        owner, name = self.visit(node.children[0]), self.text(node.children[-1])
        member = Attribute(owner, CONSTRUCTOR if name == "new" else name + CALLED)
        self.mention(member, node)
        return member

    # Calls

    def arguments(self, node: Node) -> list[Expression | None]:
        listed = node.child_by_field_id(self.field_ids["arguments"])
        return self.visit_all(listed.named_children) if listed else []

    @lowers("method_invocation")
    def invocation(self, node: Node) -> Expression:
        owner = node.child_by_field_id(self.field_ids["object"])
        name = node.child_by_field_id(self.field_ids["name"])
        if owner and self.text(name) == LATE_CONSTRUCTOR:
            return self.call(self.chained_constructor(node), self.arguments(node), node)
        key = self.text(name) + CALLED
        callee = Attribute(self.visit(owner), key) if owner else Name(key, self.scope)
        return self.call(callee, self.arguments(node), name or node)

    @lowers("explicit_constructor_invocation")
    def delegation(self, node: Node) -> None:
        self.call(self.chained_constructor(node), self.arguments(node), node)

    @lowers("object_creation_expression")
    def creation(self, node: Node) -> Expression:
        made = self.field(node, "type")
        if node.children[0].is_named:
            made = Attribute(self.visit(node.children[0]), last_name(made))
        result = self.call(made, self.arguments(node), node, "new")
        if type(made) is Applied:
            self.site(result).type_arguments = list(made.arguments)
        body = node.children[-1]
        if body.type == "class_body":
            return self.anonymous_class(node, [made], body.named_children)
        return result

    # Values

    @lowers("string_literal")
    def string(self, node: Node) -> Expression:
        return self.literal(self.text(node).strip('"'))

    @lowers("class_literal")
    def class_literal(self, node: Node) -> Typed:
        return Typed(Applied(Name("Class", 0), (self.visit(node.children[0]),)))

    @lowers("array_creation_expression")
    def array_creation(self, node: Node) -> Typed:
        element = self.field(node, "type")
        self.visit_all(node.named_children[1:])
        return Typed(self.dimensioned(element, node))

    @lowers("array_initializer", "element_value_array_initializer")
    def array_initializer(self, node: Node) -> Expression:
        return self.array(node)

    @lowers("array_access")
    def array_access(self, node: Node) -> Part | None:
        array = self.field(node, "array")
        self.field(node, "index")
        return Part(array, 0) if array else None

    @lowers("assignment_expression")
    def assignment(self, node: Node) -> Expression | None:
        target, value = self.field(node, "left"), self.field(node, "right")
        # The target's type says all but what a lambda's parameters are.
        if type(value) is Defined:
            self.assign(target, value, node)
        return target

    # Variables

    @lowers("local_variable_declaration", "field_declaration", "constant_declaration")
    def variables(self, node: Node) -> None:
        home, stated = self.scope, self.field(node, "type")
        for declarator in node.children_by_field_name("declarator"):
            name = self.field_text(declarator, "name")
            value, declared = self.field(declarator, "value"), self.dimensioned(stated, declarator)
            if type(self.scopes[home]) is Class:
                self.bind(name, value, declared, home)
            else:
                self.declare(name, value, declared)

    @lowers("resource")
    def resource(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.declare(self.text(name), self.field(node, "value"), self.field(node, "type"))

    @lowers("catch_formal_parameter")
    def caught(self, node: Node) -> None:
        declared = either(*self.types(first(node, "catch_type")))
        self.declare(self.field_text(node, "name"), None, declared)

    @lowers("instanceof_expression")
    def type_test(self, node: Node) -> Typed:
        self.field(node, "left")
        self.field(node, "pattern")
        tested = self.field(node, "right")
        if name := node.child_by_field_name("name"):
            self.declare(self.text(name), None, tested)
        return BOOLEAN

    @lowers("type_pattern", "record_pattern_component")
    def pattern(self, node: Node) -> None:
        self.declare(self.text(node.children[-1]), None, self.visit(node.children[0]))

    # Control flow

    @lowers("constructor_body", "try_with_resources_statement")
    def body(self, node: Node) -> None:
        self.sequence(node)

    @lowers("enhanced_for_statement")
    def for_each(self, node: Node) -> None:
        outer, item = self.scope, item_of(self.field(node, "value"))
        declared = self.field(node, "type")
        self.declare(self.field_text(node, "name"), None if declared else item, declared)
        self.field(node, "body")
        self.scope = outer

    @lowers("switch_expression")
    def switch(self, node: Node) -> Expression | None:
        self.field(node, "condition")
        outer, values = self.scope, []
        for case in parts(node.child_by_field_name("body")):
            if case.type == "switch_rule":
                values.append(self.scoped(case.named_children, "branch"))
            else:
                # A local of one `case:` is still in scope in the next.
                self.guarded(case)
        self.scope = outer
        return either(*values)

    @lowers("expression_statement")
    def expression_statement(self, node: Node) -> Expression | None:
        return self.visit(node.child(0))
