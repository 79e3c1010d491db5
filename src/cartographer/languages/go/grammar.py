"""How each type of node in Go's grammar is lowered."""

import re

from cartographer.languages.go import declarations, expressions, packages, statements
from cartographer.languages.go.repairs import REPAIRS
from cartographer.languages.go.walker import GoWalker
from cartographer.languages.lowering import control, operators, values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar
from cartographer.languages.lowering.repairs import parse_repaired
from cartographer.records.facts import Facts

_FAILED = re.compile(r"\w*[eE]rr\w* != nil$")


def lower(suffix: str, text: str) -> Facts:
    # The grammar wants the last declaration to end in a line break, which Go itself does not.
    return GoWalker(GRAMMAR).run(parse_repaired("go", f"{text}\n", REPAIRS))


GRAMMAR = Grammar(
    "go",
    ordered_locals=True,
    handlers={
        "source_file": packages.source_file,
        "package_clause": packages.package_clause,
        "import_spec": packages.import_spec,
        # Types and functions
        "type_spec type_alias": declarations.named_type,
        "struct_type interface_type": declarations.anonymous_type,
        "slice_type array_type implicit_length_array_type": declarations.slice_type,
        "map_type": declarations.map_type,
        "channel_type": declarations.channel_type,
        "function_type": declarations.function_type,
        "generic_type": values.generic_type("type", "type_arguments"),
        "type_elem type_constraint": declarations.constraint,
        "pointer_type parenthesized_type negated_type": values.last_value,
        "function_declaration func_literal": declarations.function,
        "method_declaration": declarations.method,
        "method_elem": declarations.interface_method,
        # Statements
        "block for_statement expression_switch_statement": control.block(),
        "expression_case default_case communication_case": control.block("branch"),
        "if_statement": control.conditional(initializer="initializer", failed=_FAILED),
        "type_switch_statement": control.scoped(statements.type_switch),
        "range_clause": statements.range_clause,
        "send_statement": statements.send,
        "expression_statement": values.statement,
        "return_statement": statements.return_,
        "var_spec": statements.variables,
        "const_declaration": statements.constants,
        "short_var_declaration receive_statement": statements.short_declaration,
        "assignment_statement": statements.assignment,
        "comment iota break_statement continue_statement": values.nothing,
        # Expressions
        "identifier type_identifier": expressions.identifier,
        "selector_expression qualified_type": expressions.selector,
        "call_expression": expressions.call,
        "composite_literal": expressions.composite_literal,
        "index_expression": expressions.index,
        "unary_expression": expressions.unary,
        "binary_expression": operators.binary(
            {
                "&& ||": operators.and_,
                "== != < <= > >=": operators.giving(None),
                "+": expressions.sum_,
            },
            default=operators.arithmetic,
        ),
        "type_assertion_expression": values.cast("operand", keeps_value=False),
        "type_conversion_expression": expressions.conversion,
        "slice_expression type_instantiation_expression": values.first_value,
        "parenthesized_expression variadic_argument": values.last_value,
        "interpreted_string_literal": values.quoted,
        "raw_string_literal": values.raw_quoted,
        "int_literal float_literal imaginary_literal rune_literal nil true false": values.scalar,
    },
    references={"identifier": values.name_reference, "selector_expression": expressions.member},
    targets={
        "identifier": statements.assign_variable,
        "selector_expression": statements.assign_field,
        "index_expression": operators.index_target("setElement"),
        "unary_expression parenthesized_expression": statements.assign_through_pointer,
    },
    arguments=ArgumentSyntax(spreads=("variadic_argument",)),
)
