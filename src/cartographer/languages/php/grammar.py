"""How each type of node in PHP is lowered."""

import re

from cartographer.languages.lowering import assignment, control, operators, values
from cartographer.languages.lowering.grammar import ArgumentSyntax, Grammar, TypeTests
from cartographer.languages.php import calls, definitions, expressions, names
from cartographer.languages.php.phpdoc import ARRAY
from cartographer.languages.php.walker import PhpWalker
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts
from cartographer.records.keys import method_key

_MEMBERS = "member_access_expression nullsafe_member_access_expression"
_OPERATORS: dict[str, operators.Operator] = {
    "&& and": operators.and_,
    "|| or ??": operators.or_,
    ".": expressions.concatenation,
    "instanceof": expressions.instance_of,
}


def lower(suffix: str, text: str) -> Facts:
    return PhpWalker(GRAMMAR).run(parse(GRAMMAR.name, text.encode()))


GRAMMAR = Grammar(
    "php",
    handlers={
        # Names
        "namespace_definition": names.namespace,
        "namespace_use_declaration": names.use,
        "require_expression require_once_expression": names.include,
        "include_expression include_once_expression": names.include,
        "name qualified_name": names.constant,
        "variable_name": expressions.variable,
        _MEMBERS: expressions.member,
        "scoped_property_access_expression": expressions.class_member,
        "class_constant_access_expression": expressions.class_member,
        "comment": expressions.comment,
        # Definitions
        "class_declaration interface_declaration trait_declaration": definitions.class_,
        "enum_declaration anonymous_class": definitions.class_,
        "function_definition method_declaration": definitions.function,
        "anonymous_function arrow_function": definitions.function,
        "property_declaration": definitions.properties,
        "const_element": definitions.constant,
        "enum_case": definitions.enum_case,
        # Calls
        "function_call_expression": calls.function_call,
        "member_call_expression nullsafe_member_call_expression": calls.method_call,
        "scoped_call_expression": calls.method_call,
        "object_creation_expression": calls.creation,
        # Values
        "string": expressions.single_quoted,
        "encapsed_string heredoc_body": expressions.double_quoted,
        "heredoc": values.value_of("value"),
        "nowdoc": expressions.nowdoc,
        "integer float boolean null": values.scalar,
        "array_creation_expression": expressions.array,
        "variadic_unpacking": values.spread,
        "parenthesized_expression argument clone_expression": values.last_value,
        "error_suppression_expression": values.last_value,
        "match_conditional_expression match_default_expression": values.last_value,
        "use_declaration text text_interpolation": values.nothing,
        # Operators
        "binary_expression": operators.binary(_OPERATORS),
        "subscript_expression": operators.index(method_key("offsetGet"), gives_element=True),
        "assignment_expression reference_assignment_expression": assignment.assignment(),
        "augmented_assignment_expression": expressions.augmented_assignment,
        "static_variable_declaration": assignment.assignment("name", "value"),
        # Control
        "if_statement else_if_clause": control.conditional(consequence="body"),
        "conditional_expression": expressions.ternary,
        "match_expression switch_statement": control.switch,
        "foreach_statement": expressions.foreach,
        "catch_clause": control.catch(bind=assignment.assign),
        "throw_expression": control.failure,
        "expression_statement": values.statement,
        "return_statement": control.return_,
        "yield_expression": control.yield_(ARRAY, "yield from"),
    },
    targets={
        "variable_name": expressions.assign_variable,
        "subscript_expression": expressions.assign_element,
        f"{_MEMBERS} scoped_property_access_expression": expressions.assign_member,
    },
    patterns={"list_literal": expressions.elements, "by_ref": assignment.same_value},
    arguments=ArgumentSyntax({"argument": ("name", -1)}, spreads=("variadic_unpacking",)),
    read_type=names.stated_type,
    type_tests=TypeTests(re.compile("instanceof"), expressions.narrow),
    documented_by_class=True,
)
