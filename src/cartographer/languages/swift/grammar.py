"""Swift's table of handlers."""

from cartographer.languages.lowering import values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar
from cartographer.languages.lowering.repairs import parse_repaired
from cartographer.languages.nominal.definitions import lower_file
from cartographer.languages.nominal.expressions import block, typed_scalar
from cartographer.languages.swift import definitions, expressions, statements, types
from cartographer.languages.swift.repairs import REPAIRS
from cartographer.languages.swift.walker import SwiftWalker
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return lower_file(SwiftWalker(GRAMMAR, text), parse_repaired("swift", text, REPAIRS))


GRAMMAR = Grammar(
    "swift",
    handlers={
        "import_declaration": definitions.import_,
        "class_declaration protocol_declaration": definitions.type_,
        "typealias_declaration": definitions.type_alias,
        "associatedtype_declaration": definitions.associated_type,
        "enum_entry": definitions.enum_cases,
        "function_declaration protocol_function_declaration init_declaration deinit_declaration"
        " subscript_declaration": definitions.function_,
        "property_declaration protocol_property_declaration": definitions.property_,
        "attribute modifiers directive availability_condition macro_declaration": values.nothing,
        "operator_declaration precedence_group_declaration": values.nothing,
        # Types
        "user_type": types.user_type,
        "array_type": types.container("Array"),
        "dictionary_type": types.container("Dictionary"),
        "tuple_type": types.tuple_type,
        "function_type": types.function_type,
        "type_annotation": types.stated,
        "optional_type opaque_type existential_type inheritance_specifier": values.last_value,
        "tuple_type_item": values.value_of(-1),
        "protocol_composition_type": values.any_value,
        # Names and calls
        "simple_identifier": expressions.name,
        "self_expression": values.receiver,
        "super_expression": values.super_,
        " ".join(expressions.POSTFIX | expressions.OPERATIONS): expressions.postfix,
        "constructor_expression": expressions.construction,
        "macro_invocation": expressions.macro,
        "lambda_literal": expressions.closure,
        "value_argument interpolated_expression": values.value_of("value"),
        "selector_expression": values.last_value,
        # Values
        "line_string_literal multi_line_string_literal": values.interpolated(
            "line_str_text multi_line_str_text str_escaped_char", "interpolated_expression"
        ),
        "raw_string_literal": values.raw_quoted,
        "nil_literal": values.scalar,
        "boolean_literal": typed_scalar("Bool"),
        "integer_literal": typed_scalar("Int"),
        "real_literal": typed_scalar("Double"),
        "array_literal": values.sequence("Array"),
        "dictionary_literal": expressions.dictionary,
        "tuple_expression": expressions.brackets,
        "as_expression": values.cast(0, -1),
        "assignment": statements.assign,
        # Control flow
        "statements": block,
        "if_statement while_statement": statements.if_,
        "guard_statement": statements.guard,
        "for_statement": statements.for_,
        "switch_statement": statements.switch,
        "catch_block": statements.catch,
        "control_transfer_statement": statements.jump,
    },
    references={
        "simple_identifier": values.name_reference,
        "directly_assignable_expression": statements.assigned_place,
    },
    arguments=ArgumentSyntax(keywords={"value_argument": ("name", "value")}),
    ordered_locals=True,
    documented_by_class=True,
)
