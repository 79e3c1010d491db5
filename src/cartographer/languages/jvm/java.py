"""Java's table of handlers, and those of its types and expressions."""

from textwrap import dedent

from tree_sitter import Node

from cartographer.languages.jvm import java_definitions
from cartographer.languages.jvm.java_definitions import dimensioned
from cartographer.languages.jvm.repairs import LATE_CONSTRUCTOR, parse_java
from cartographer.languages.lowering import assignment, calls, control, values
from cartographer.languages.lowering.builder import literal
from cartographer.languages.lowering.definitions import lambda_
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal import definitions, expressions
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Expression,
    Name,
    Text,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Facts
from cartographer.records.keys import CONSTRUCTOR, method_key


def lower(text: str) -> Facts:
    return definitions.lower_file(Walker(GRAMMAR), parse_java(text))


# Types and names


def _type_name(walker: Walker, node: Node) -> Expression | None:
    name = walker.text(node)
    if name in ("String", "var"):
        return Name(name, 0) if name == "String" else None
    named = Name(name, walker.scopes.index)
    walker.facts.mention(named, node)
    return named


def _identifier(walker: Walker, node: Node) -> Expression:
    # Java has no properties, so only a name that may be a class's is worth a mention.
    name = walker.text(node)
    return walker.facts.use(name, node) if name[:1].isupper() else walker.scopes.lookup(name)


def _field_access(walker: Walker, node: Node) -> Expression:
    member = values.member(walker, node)
    if member.name == "this":
        return Typed(member.of)
    if member.name[:1].isupper() and not member.name.isupper():
        walker.facts.mention(member, node)
    return member


def _method_reference(walker: Walker, node: Node) -> Attribute:
    member = values.member(walker, node)
    key = CONSTRUCTOR if member.name == "new" else method_key(member.name)
    return Attribute(member.of, key)


# Calls


def _invocation(walker: Walker, node: Node) -> Expression | None:
    owner, named = walker.child(node, "object"), walker.child(node, "name")
    name = walker.text(named)
    if name == LATE_CONSTRUCTOR:
        return _chained_call(walker, node)
    key = method_key(name)
    callee = Attribute(walker.visit(owner), key) if owner else Name(key, walker.scopes.index)
    return calls.invoke(walker, callee, parts(walker.child(node, "arguments")), named or node)


def _chained_call(walker: Walker, node: Node) -> Expression:
    constructor = definitions.chained_constructor(walker, node)
    return calls.invoke(walker, constructor, parts(walker.child(node, "arguments")), node)


def _creation(walker: Walker, node: Node) -> Expression:
    made, children = walker.field(node, "type"), node.children
    if children[0].is_named:
        made = Attribute(walker.visit(children[0]), last_name(made))
    result = calls.invoke(walker, made, parts(walker.child(node, "arguments")), node, "new")
    if children[-1].type == "class_body":
        return definitions.anonymous_class(walker, node, [made], children[-1].named_children)
    return result


# Values


def _string(walker: Walker, node: Node) -> Text:
    content = values.between_quotes(walker.text(node))
    if "\n" in content:
        content = dedent(content.partition("\n")[2])
    return literal(values.unescape(content))


def _array_creation(walker: Walker, node: Node) -> Typed:
    element = walker.field(node, "type")
    listed = walker.visit_all(node.named_children[1:])
    return Typed(dimensioned(element, node), listed[-1] if walker.child(node, "value") else None)


def _array_access(walker: Walker, node: Node) -> Expression | None:
    return values.element_of(values.first_value(walker, node))


# Patterns and control flow


def _resource(walker: Walker, node: Node) -> None:
    if name := walker.field_text(node, "name"):
        walker.scopes.declare_local(name, walker.field(node, "value"), walker.field(node, "type"))


def _caught(walker: Walker, node: Node) -> None:
    declared = either(*values.types_in(walker, first(node, "catch_type")))
    walker.scopes.declare_local(walker.field_text(node, "name"), None, declared)


def _type_test(walker: Walker, node: Node) -> Typed:
    walker.field(node, "left")
    walker.field(node, "pattern")
    tested = walker.field(node, "right")
    if name := walker.field_text(node, "name"):
        walker.scopes.declare_local(name, None, tested)
    return expressions.BOOLEAN


def _type_pattern(walker: Walker, node: Node) -> None:
    children = node.children
    walker.scopes.declare_local(walker.text(children[-1]), None, walker.visit(children[0]))


_CLASSES = "class_declaration enum_declaration record_declaration interface_declaration"

GRAMMAR = Grammar(
    "java",
    handlers={
        "package_declaration": java_definitions.package,
        "import_declaration": java_definitions.import_,
        f"{_CLASSES} annotation_type_declaration": java_definitions.class_,
        "enum_constant": java_definitions.enum_constant,
        "method_declaration annotation_type_element_declaration": java_definitions.method,
        "constructor_declaration compact_constructor_declaration": java_definitions.method,
        "local_variable_declaration": java_definitions.variables,
        "field_declaration constant_declaration": java_definitions.variables,
        "annotation marker_annotation": java_definitions.annotation,
        "lambda_expression": lambda_,
        "module_declaration modifiers line_comment block_comment": values.nothing,
        # Types and names
        "type_identifier": _type_name,
        "integral_type floating_point_type boolean_type void_type": (
            lambda walker, node: Name(walker.text(node), 0)
        ),
        "scoped_type_identifier scoped_identifier": values.mentioned(values.member),
        "generic_type": values.generic_type(),
        "wildcard annotated_type superclass": values.value_of(-1),
        "array_type": lambda walker, node: dimensioned(walker.field(node, "element"), node),
        "identifier": _identifier,
        "this": values.receiver,
        "super": values.super_,
        "field_access": _field_access,
        "method_reference": values.mentioned(_method_reference),
        # Calls
        "method_invocation": _invocation,
        "explicit_constructor_invocation": _chained_call,
        "object_creation_expression": _creation,
        # Values
        "string_literal": _string,
        "null_literal": values.scalar,
        "true false": expressions.typed_scalar("boolean"),
        "character_literal": expressions.typed_scalar("char"),
        "decimal_integer_literal hex_integer_literal": expressions.typed_scalar("int"),
        "decimal_floating_point_literal": expressions.typed_scalar("double"),
        "class_literal": (
            lambda walker, node: expressions.class_literal(values.first_value(walker, node))
        ),
        "array_creation_expression": _array_creation,
        "array_initializer element_value_array_initializer": values.sequence("tuple"),
        "array_access": _array_access,
        "binary_expression": expressions.binary,
        "cast_expression": expressions.cast(),
        "parenthesized_expression unary_expression update_expression": values.last_value,
        "expression_statement": values.statement,
        "assignment_expression": assignment.assignment(),
        # Patterns and control flow
        "resource": _resource,
        "catch_formal_parameter": _caught,
        "instanceof_expression": _type_test,
        "type_pattern record_pattern_component": _type_pattern,
        "block constructor_body try_with_resources_statement": expressions.statements,
        "for_statement while_statement": expressions.statements,
        "enhanced_for_statement": control.for_each(
            "name", "value", type_="type", element=expressions.item_of
        ),
        "if_statement ternary_expression": control.conditional(),
        "switch_expression": control.scoped(control.switch),
        "switch_rule": control.block(has_value=True),
        "catch_clause throw_statement": control.block("failure"),
        "return_statement": control.return_,
    },
    parameters={"formal_parameter spread_parameter identifier": java_definitions.parameter},
    arguments=ArgumentSyntax(keywords={"element_value_pair": ("key", "value")}),
    ordered_locals=True,
    documented_by_class=True,
)
