"""Dart's table of handlers."""

from cartographer.languages.dart import definitions, expressions, libraries, statements, types
from cartographer.languages.dart.repairs import parse_dart
from cartographer.languages.lowering import values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar, itself, of_type
from cartographer.languages.lowering.walker import Walker, walk
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return Walker(GRAMMAR).run(parse_dart(text))


GRAMMAR = Grammar(
    "dart",
    handlers={
        "import_specification library_export": libraries.directive,
        "part_directive": libraries.part,
        "part_of_directive": libraries.part_of,
        "class_definition mixin_declaration enum_declaration extension_declaration"
        " extension_type_declaration": definitions.class_,
        "type_alias": definitions.type_alias,
        "enum_constant": definitions.enum_constant,
        " ".join(definitions.VARIABLE_LISTS): definitions.fields,
        " ".join(definitions.SIGNATURES): definitions.function_,
        "function_expression": definitions.closure,
        "program": walk,
        # A declaration reads these itself.
        "function_body initializers redirection annotation library_name label": values.nothing,
        "dot_shorthand symbol_literal": values.nothing,
        # Types and names
        "function_type": types.function_type,
        "record_type": types.record_type,
        "identifier type_identifier identifier_dollar_escaped": values.name,
        "this": values.receiver,
        "super": values.super_,
        # Values
        "new_expression const_object_expression constructor_invocation": expressions.creation,
        "assignment_expression assignment_expression_without_cascade": expressions.assignment,
        "if_null_expression": expressions.alternatives,
        "additive_expression": expressions.sum_,
        "equality_expression relational_expression logical_or_expression type_test_expression": (
            expressions.no_value
        ),
        "await_expression": expressions.awaited,
        "type_cast_expression": expressions.cast,
        "string_literal": expressions.string,
        "true false null_literal decimal_integer_literal decimal_floating_point_literal": (
            values.scalar
        ),
        "list_literal": expressions.list_,
        "set_or_map_literal": expressions.set_or_map,
        "record_literal": expressions.record,
        "spread_element": expressions.spread,
        # Control flow
        "block": statements.block,
        "initialized_variable_definition": statements.variables,
        "pattern_variable_declaration": statements.destructuring,
        "if_statement if_element conditional_expression": statements.if_,
        "logical_and_expression": statements.conjunction,
        "switch_statement switch_expression": statements.switch,
        "for_statement for_element": statements.for_,
        "try_statement": statements.try_,
        "throw_expression": statements.throw,
        "return_statement": statements.return_,
    },
    default=expressions.last_value,
    references={"identifier": values.name_reference},
    arguments=ArgumentSyntax(keywords={"named_argument": (of_type("label"), itself)}),
    ordered_locals=True,
    documented_by_class=True,
)
