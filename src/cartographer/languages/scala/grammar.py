"""Scala's table of handlers."""

from cartographer.languages.lowering import assignment, control, values
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.nominal.definitions import lower_file
from cartographer.languages.nominal.expressions import block, typed_scalar
from cartographer.languages.scala import definitions, expressions, imports, patterns
from cartographer.languages.scala.walker import CLASSES, ScalaWalker
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return lower_file(ScalaWalker(GRAMMAR), parse("scala", text.encode()))


GRAMMAR = Grammar(
    "scala",
    handlers={
        "package_clause package_object": imports.package,
        "import_declaration": imports.import_,
        " ".join(CLASSES): definitions.class_,
        "simple_enum_case": definitions.enum_case,
        "extension_definition": definitions.extension,
        "given_definition": definitions.given,
        "type_definition": definitions.type_,
        "function_definition function_declaration": definitions.function_,
        "val_definition var_definition val_declaration var_declaration": definitions.value,
        "annotation export_declaration self_type": values.nothing,
        # Types
        "type_identifier": values.name,
        "generic_type": values.generic_type(),
        "function_type": expressions.function_type,
        "repeated_parameter_type": expressions.repeated_type,
        "tuple_type tuple_expression": values.tuple_,
        "compound_type": values.any_value,
        "lazy_parameter_type annotated_type singleton_type": values.value_of(0),
        # Names and calls
        "identifier": expressions.name,
        "field_expression postfix_expression stable_identifier stable_type_identifier": (
            expressions.member
        ),
        "call_expression": expressions.call,
        "generic_function": expressions.typed_member,
        "infix_expression": expressions.infix,
        "instance_expression": definitions.instance,
        "lambda_expression colon_argument": expressions.lambda_,
        "wildcard": expressions.placeholder,
        "case_block indented_cases": patterns.partial_function,
        "method_value": values.value_of(0),
        # Values
        "string": values.quoted,
        "interpolated_string_expression": expressions.interpolated,
        "null_literal": values.scalar,
        "boolean_literal": typed_scalar("Boolean"),
        "integer_literal": typed_scalar("Int"),
        "floating_point_literal": typed_scalar("Double"),
        "parenthesized_expression": values.last_value,
        "ascription_expression": values.cast(0, -1),
        "assignment_expression": assignment.assignment(),
        # Control flow
        "block indented_block": block,
        "if_expression": control.conditional(),
        "match_expression": patterns.match_expression,
        "for_expression": patterns.for_,
        "try_expression": values.first_value,
        "catch_clause throw_expression": control.failure,
        "return_expression": control.return_,
    },
    references={"identifier": values.name_reference, "field_expression": values.member},
    ordered_locals=True,
    documented_by_class=True,
)
