"""Kotlin's table of handlers."""

from cartographer.languages.jvm import kotlin_calls, kotlin_definitions, kotlin_expressions
from cartographer.languages.jvm.repairs import is_broken, parse_kotlin
from cartographer.languages.lowering import control, values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar, of_type
from cartographer.languages.nominal import expressions
from cartographer.languages.nominal.definitions import lower_file
from cartographer.records.facts import Facts


def lower(text: str) -> Facts:
    root = parse_kotlin(text)
    facts = lower_file(kotlin_definitions.KotlinWalker(GRAMMAR), root)
    facts.has_errors = is_broken(root)
    return facts


GRAMMAR = Grammar(
    "kotlin",
    handlers={
        "package_header": kotlin_definitions.package,
        "import_header": kotlin_definitions.import_,
        "type_alias": kotlin_definitions.type_alias,
        "class_declaration object_declaration": kotlin_definitions.class_,
        "anonymous_initializer": kotlin_definitions.initializer,
        "companion_object": kotlin_definitions.companion,
        "object_literal": kotlin_definitions.object_literal,
        "enum_entry": kotlin_definitions.enum_entry,
        "function_declaration": kotlin_definitions.function_,
        "anonymous_function": kotlin_definitions.anonymous_function,
        "secondary_constructor": kotlin_definitions.secondary_constructor,
        "property_declaration": kotlin_definitions.property_,
        "annotation file_annotation modifiers getter setter label": values.nothing,
        # Types and names
        "user_type": expressions.qualified_type(kotlin_expressions.type_name),
        "nullable_type parenthesized_type type_projection": kotlin_expressions.stated,
        "receiver_type parameter": kotlin_expressions.stated,
        "function_type": kotlin_expressions.function_type,
        "simple_identifier interpolated_identifier type_identifier": values.name,
        "this_expression": kotlin_expressions.this,
        "super_expression": values.super_,
        "navigation_expression": kotlin_expressions.navigation,
        "callable_reference": kotlin_expressions.callable_reference,
        # Calls
        "call_expression": kotlin_calls.call,
        "infix_expression": kotlin_calls.infix,
        "lambda_literal": kotlin_calls.lambda_,
        # Values
        "string_literal": kotlin_expressions.string,
        "null_literal": values.scalar,
        "boolean_literal": expressions.typed_scalar("boolean"),
        "character_literal": expressions.typed_scalar("char"),
        "integer_literal long_literal": expressions.typed_scalar("int"),
        "real_literal": expressions.typed_scalar("double"),
        "collection_literal": values.sequence("tuple"),
        "parenthesized_expression interpolated_expression postfix_expression": values.last_value,
        "property_delegate try_expression": values.last_value,
        "prefix_expression spread_expression": values.value_of(-1),
        "elvis_expression": values.any_value,
        "comparison_expression equality_expression disjunction_expression": (
            values.constant(expressions.BOOLEAN)
        ),
        "additive_expression multiplicative_expression": kotlin_expressions.arithmetic,
        "indexing_expression": kotlin_expressions.indexing,
        "as_expression": expressions.cast(0, -1),
        "assignment": kotlin_expressions.assign,
        # Control flow
        "statements control_structure_body function_body": expressions.block,
        "for_statement": control.scoped(kotlin_expressions.for_each),
        "while_statement": expressions.statements,
        "check_expression": kotlin_expressions.check,
        "if_expression": kotlin_expressions.if_,
        "when_expression": control.scoped(kotlin_expressions.when),
        "catch_block": control.catch(
            of_type("simple_identifier"), kotlin_expressions.STATED_TYPE, of_type("statements")
        ),
        "jump_expression": kotlin_expressions.jump,
    },
    references={
        "simple_identifier": values.name_reference,
        "directly_assignable_expression": kotlin_expressions.assigned_place,
    },
    arguments=ArgumentSyntax(keywords={"value_argument": (kotlin_calls.argument_name, -1)}),
    ordered_locals=True,
    documented_by_class=True,
)
