"""The table of Python's nodes and their handlers."""

import re

from cartographer.languages.lowering import assignment, control, operators, values
from cartographer.languages.lowering.definitions import lambda_
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar, TypeTests
from cartographer.languages.lowering.repairs import parse_repaired
from cartographer.languages.python import (
    annotations,
    bindings,
    calls,
    definitions,
    expressions,
    statements,
)
from cartographer.languages.python.notebooks import keep_within
from cartographer.languages.python.repairs import REPAIRS
from cartographer.languages.python.walker import PythonWalker
from cartographer.manifests.notebooks import code_of
from cartographer.records.facts import Facts

_ARITHMETIC = {
    "+": operators.concatenation("__add__"),
    "-": operators.overloaded("__sub__"),
    "*": operators.overloaded("__mul__"),
    "/": operators.overloaded("__truediv__"),
    "//": operators.overloaded("__floordiv__"),
    "@": operators.overloaded("__matmul__"),
    "**": operators.overloaded("__pow__"),
    "|": operators.overloaded("__or__"),
    "&": operators.overloaded("__and__"),
    "^": operators.overloaded("__xor__"),
    "<<": operators.overloaded("__lshift__"),
    ">>": operators.overloaded("__rshift__"),
    "%": expressions.remainder,
}


def lower(suffix: str, text: str) -> Facts:
    if suffix != ".ipynb":
        return _lower_module(text)
    facts = _lower_module(code_of(text))
    keep_within(facts, text)
    return facts


def _lower_module(code: str) -> Facts:
    walker, root = PythonWalker(GRAMMAR), parse_repaired("python", code, REPAIRS)
    facts, module = walker.run(root), walker.scopes.module
    module.doc = definitions.docstring(walker, root)
    for name, variable in module.variables.items():
        variable.private = not definitions.is_public(name)
    return facts


GRAMMAR = Grammar(
    "python",
    handlers={
        # Expressions
        "identifier": expressions.name,
        "attribute": values.mentioned(expressions.member),
        "call": calls.call,
        "subscript": expressions.subscript,
        "await": values.awaited,
        "yield": expressions.yield_,
        "lambda": lambda_,
        "parenthesized_expression dictionary_splat": values.last_value,
        "conditional_expression": control.conditional(1, 0, 2, test=expressions.truth),
        "binary_operator": operators.binary(_ARITHMETIC),
        "boolean_operator": expressions.boolean_operator,
        "comparison_operator": expressions.comparison,
        "not_operator": expressions.negation,
        "unary_operator": expressions.unary,
        # Literals
        "comment pass_statement break_statement continue_statement": values.nothing,
        "integer float true false none": values.scalar,
        "string": expressions.string,
        "interpolation": expressions.interpolation,
        "concatenated_string": values.adjacent_strings,
        "list set": values.sequence("list"),
        "list_splat": expressions.splat,
        "tuple expression_list pair": expressions.tuple_,
        "dictionary": values.mapping("dict"),
        "list_comprehension set_comprehension": statements.comprehension("list"),
        "generator_expression": statements.comprehension("Iterator"),
        "dictionary_comprehension": statements.comprehension("dict"),
        # Bindings
        "import_statement": bindings.import_statement,
        "import_from_statement": bindings.import_from,
        "global_statement nonlocal_statement": bindings.redirect,
        "assignment": bindings.assignment,
        "augmented_assignment": bindings.augmented_assignment,
        "named_expression": assignment.assignment("name", "value"),
        "type_alias_statement": bindings.type_alias,
        "delete_statement": bindings.delete,
        "function_definition": definitions.function,
        "class_definition": definitions.class_,
        "decorated_definition": definitions.decorated,
        # Control flow
        "if_statement": statements.if_statement,
        "elif_clause": control.conditional(test=expressions.truth),
        "while_statement": statements.while_statement,
        "for_statement for_in_clause": statements.for_statement,
        "with_statement": statements.with_statement,
        "match_statement": statements.match_statement,
        "assert_statement": statements.assert_statement,
        "except_clause except_group_clause": statements.except_clause,
        "raise_statement": control.failure,
        "return_statement": control.return_,
    },
    references={"identifier": expressions.name_reference, "attribute": expressions.member},
    targets={
        "identifier": bindings.assign_name,
        "attribute": bindings.assign_member,
        "subscript": bindings.assign_item,
    },
    patterns={
        "pattern_list tuple_pattern list_pattern tuple list expression_list": bindings.unpacking,
        "as_pattern_target parenthesized_expression": assignment.same_value,
        "list_splat_pattern list_splat": assignment.no_value,
    },
    parameters={
        "identifier typed_parameter default_parameter typed_default_parameter"
        " list_splat_pattern dictionary_splat_pattern": definitions.parameter
    },
    arguments=ArgumentSyntax(
        keywords={"keyword_argument": ("name", "value")},
        spreads=("list_splat",),
        keyword_spreads=("dictionary_splat",),
    ),
    read_type=annotations.annotation,
    type_tests=TypeTests(re.compile(r"is(?:instance|subclass)\("), expressions.type_test),
)
