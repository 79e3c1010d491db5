"""C#'s table of handlers, and its conditional compilation."""

import re

from tree_sitter import Node

from cartographer.languages.csharp import definitions, expressions, types
from cartographer.languages.csharp.expressions import last_child
from cartographer.languages.lowering import assignment, control, values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar
from cartographer.languages.nominal import expressions as nominal
from cartographer.languages.nominal.definitions import lower_file
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts

_DIRECTIVE = re.compile(r"\n[ \t]*#[ \t]*[a-z]+\b.*")
_LATER_BRANCHES = re.compile(r"^[ \t]*#el(?:se|if)\b(?s:.*?)^[ \t]*#endif", re.MULTILINE)


def lower(suffix: str, text: str) -> Facts:
    """Read every branch of `#if` where they make sense together, and else only the first."""
    root = _parse(text)
    if root.has_error and "#el" in text:
        text = _LATER_BRANCHES.sub(lambda branch: "\n" * branch[0].count("\n"), text)
        root = _parse(text)
    return lower_file(types.CSharpWalker(GRAMMAR), root)


def _parse(text: str) -> Node:
    # Even the first line is given a break, since a search finds `\n` much faster than `^`.
    return parse(GRAMMAR.name, _DIRECTIVE.sub("\n", f"\n{text}")[1:].encode())


GRAMMAR = Grammar(
    "csharp",
    handlers={
        "compilation_unit": definitions.compilation_unit,
        "namespace_declaration": definitions.namespace,
        "file_scoped_namespace_declaration": definitions.file_namespace,
        "using_directive": definitions.using,
        definitions.TYPES: definitions.class_,
        "enum_member_declaration": definitions.enum_member,
        "delegate_declaration": definitions.delegate,
        "extension_declaration": definitions.extension_block,
        "field_declaration event_field_declaration": definitions.fields,
        "property_declaration event_declaration": definitions.property_,
        "indexer_declaration": definitions.indexer,
        "method_declaration": definitions.method,
        "constructor_declaration": definitions.constructor,
        "operator_declaration conversion_operator_declaration": definitions.unnamed_method,
        "destructor_declaration": definitions.unnamed_method,
        "local_function_statement": definitions.local_function,
        "lambda_expression anonymous_method_expression": definitions.lambda_,
        # Types and names
        "generic_name": types.read_type,
        "qualified_name": types.qualified_name,
        "alias_qualified_name": types.global_name,
        "predefined_type": types.keyword_type,
        "nullable_type ref_type scoped_type tuple_element": types.stated,
        "array_type": types.array_type,
        "tuple_type": types.tuple_type,
        "identifier": values.name,
        "this this_expression": values.receiver,
        "base base_expression": values.super_,
        "member_access_expression member_binding_expression": expressions.member,
        "conditional_access_expression": expressions.conditional_access,
        # Calls
        "invocation_expression": expressions.invocation,
        "object_creation_expression implicit_object_creation_expression": expressions.creation,
        "element_access_expression element_binding_expression": expressions.element_access,
        # Values
        "string_literal": values.quoted,
        "verbatim_string_literal": expressions.verbatim_string,
        "raw_string_literal": expressions.raw_string,
        "interpolated_string_expression": expressions.interpolated_string,
        "null_literal": values.scalar,
        "boolean_literal": nominal.typed_scalar("boolean"),
        "character_literal": nominal.typed_scalar("char"),
        "integer_literal": nominal.typed_scalar("int"),
        "real_literal": nominal.typed_scalar("double"),
        "initializer_expression collection_expression": values.sequence("tuple"),
        "spread_element": values.spread,
        "tuple_expression": values.tuple_,
        "anonymous_object_creation_expression": expressions.anonymous_object,
        "default_expression array_creation_expression": expressions.of_stated_type,
        "typeof_expression": expressions.typeof,
        "argument expression_element collection_element subpattern": values.value_of(last_child),
        "arrow_expression_clause implicit_array_creation_expression": values.value_of(last_child),
        "parenthesized_expression ref_expression": values.last_value,
        "postfix_unary_expression prefix_unary_expression": values.last_value,
        "with_expression": values.first_value,
        "await_expression": values.awaited,
        "binary_expression": nominal.binary,
        "cast_expression": nominal.cast(),
        "as_expression": nominal.cast("left", "right"),
        # Variables
        "variable_declaration": expressions.variables,
        "declaration_expression catch_declaration": expressions.declaration,
        "declaration_pattern recursive_pattern": expressions.declaration,
        "is_expression is_pattern_expression": expressions.type_test,
        "assignment_expression": expressions.assign,
        # Control flow
        "block for_statement while_statement": nominal.statements,
        "using_statement lock_statement": expressions.with_resource,
        "foreach_statement": control.for_each(type_="type", element=nominal.item_of),
        "from_clause": expressions.from_clause,
        "if_statement conditional_expression": control.conditional(),
        "switch_body": control.block(),
        "switch_section": control.branch,
        "switch_expression": expressions.switch_expression,
        "switch_expression_arm": control.block("branch", has_value=True),
        "catch_clause throw_statement throw_expression": control.block("failure"),
        "expression_statement": values.statement,
        "return_statement": definitions.return_,
    },
    references={
        "identifier": values.name_reference,
        "generic_name": expressions.generic_reference,
        "member_access_expression member_binding_expression": expressions.member_reference,
    },
    patterns={
        "tuple_pattern tuple_expression parenthesized_variable_designation": assignment.by_position,
        "declaration_expression argument": expressions.declared_name,
        "discard": assignment.no_names,
    },
    arguments=ArgumentSyntax(keywords={"argument attribute_argument": ("name", last_child)}),
    read_type=types.read_type,
    ordered_locals=True,
    documented_by_class=True,
)
