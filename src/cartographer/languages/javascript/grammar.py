"""The handler of each type of node. One table serves JavaScript, TypeScript and TSX."""

import re
from dataclasses import replace

from cartographer.languages.javascript import (
    COMPONENT_SUFFIXES,
    annotations,
    calls,
    classes,
    expressions,
    functions,
    members,
    modules,
    objects,
    statements,
)
from cartographer.languages.javascript.components import lower_component
from cartographer.languages.javascript.scripts import lower_script
from cartographer.languages.lowering import assignment, control, operators, values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar, Handler
from cartographer.records.facts import Facts

_MAIN_GUARD = re.compile(
    r"\((require\.main ===? module|module ===? require\.main|!module\.parent|import\.meta\.main"
    r"|import\.meta\.url ===? .*argv|.*argv\[1\].* ===? .*import\.meta\.(url|filename))"
)
_FAILED = re.compile(r"\((err|error)( !==? (null|undefined))?\)$")

_EXPRESSIONS: dict[str, Handler] = {
    "identifier shorthand_property_identifier": values.name,
    "this": members.this,
    "meta_property": members.name_reference,
    "super": values.super_,
    "member_expression": members.member,
    "subscript_expression": members.subscript,
    "call_expression": calls.call,
    "new_expression": calls.new,
    "binary_expression": operators.binary(
        {"|| ??": operators.or_, "&&": operators.and_, "+": operators.concatenation()}
    ),
    "ternary_expression": control.conditional(),
    "assignment_expression augmented_assignment_expression": statements.assignment,
    "parenthesized_expression sequence_expression": values.last_value,
    "non_null_expression instantiation_expression satisfies_expression": values.value_of(0),
    "as_expression type_assertion": expressions.cast,
    "await_expression": values.awaited,
    "yield_expression": control.yield_("Iterator", "*"),
    "comment undefined regex": values.nothing,
    "number true false null": values.scalar,
    "string": expressions.string,
    "template_string": values.interpolated(
        text="string_fragment escape_sequence", code="template_substitution"
    ),
    "template_substitution": values.last_value,
    "array": expressions.array,
    "spread_element": expressions.spread,
    "object": objects.literal,
    "arrow_function function_expression generator_function": functions.expression,
    "class": classes.expression,
    "jsx_opening_element jsx_self_closing_element": calls.tag,
    "jsx_expression": values.last_value,
    "jsx_closing_element jsx_text": values.nothing,
}

_STATEMENTS: dict[str, Handler] = {
    "import_statement": modules.import_statement,
    "export_statement": modules.export_statement,
    "internal_module module": modules.namespace,
    "lexical_declaration variable_declaration": statements.declaration,
    "function_declaration generator_function_declaration": functions.declaration,
    "function_signature": functions.signature,
    "class_declaration abstract_class_declaration interface_declaration": classes.declaration,
    "enum_declaration": classes.enum,
    "type_alias_declaration": classes.type_alias,
    "statement_block switch_body for_statement": statements.block,
    "if_statement": control.conditional(failed=_FAILED, main_guard=_MAIN_GUARD),
    "switch_case switch_default": control.branch,
    "for_in_statement": statements.for_in,
    "catch_clause": control.catch("parameter", type_=None),
    "throw_statement": control.failure,
    "return_statement": functions.return_,
}

_TYPES: dict[str, Handler] = {
    "type_identifier": values.name,
    "nested_type_identifier": values.mentioned(annotations.qualified),
    "predefined_type": annotations.predefined,
    "literal_type template_literal_type index_type_query": annotations.literal,
    "type_annotation opting_type_annotation parenthesized_type": values.last_value,
    "readonly_type optional_type constraint": values.last_value,
    "union_type intersection_type type_arguments": values.any_value,
    "conditional_type": annotations.conditional,
    "this_type": values.receiver,
    "generic_type": values.generic_type("name", "type_arguments"),
    "array_type": annotations.array,
    "tuple_type": annotations.tuple_,
    "object_type": classes.object_type,
    "function_type": annotations.function,
    "constructor_type": annotations.constructor,
    "type_query": annotations.type_query,
    "lookup_type": annotations.lookup,
}

_JAVASCRIPT = Grammar(
    "javascript",
    handlers=_EXPRESSIONS | _STATEMENTS | _TYPES,
    references={
        "identifier": members.name_reference,
        "member_expression": members.member_reference,
    },
    targets={
        "identifier shorthand_property_identifier_pattern": statements.assign_name,
        "member_expression subscript_expression": statements.assign_member,
    },
    patterns={
        "object_pattern": members.object_pattern,
        "array_pattern": members.array_pattern,
        "rest_pattern": assignment.same_value,
        "assignment_pattern object_assignment_pattern": assignment.with_default,
    },
    parameters={
        "identifier": functions.plain_parameter,
        "required_parameter optional_parameter assignment_pattern": functions.parameter,
        "rest_pattern object_pattern array_pattern": functions.parameter,
    },
    arguments=ArgumentSyntax(spreads=("spread_element",)),
    type_tests=expressions.TYPE_TESTS,
)


_GRAMMARS = {name: replace(_JAVASCRIPT, name=name) for name in ("javascript", "typescript", "tsx")}


def lower(suffix: str, text: str) -> Facts:
    lower_file = lower_component if suffix in COMPONENT_SUFFIXES else lower_script
    return lower_file(_GRAMMARS, suffix, text)
