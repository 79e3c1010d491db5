"""How each type of node in the grammars of C and C++ is lowered."""

import re
from dataclasses import replace

from cartographer.languages.c import (
    cpp_definitions,
    cpp_expressions,
    definitions,
    expressions,
    files,
    initializers,
)
from cartographer.languages.c.definitions import declaration, function_definition
from cartographer.languages.c.preprocessor import preprocess
from cartographer.languages.c.walker import CWalker
from cartographer.languages.lowering import control, values
from cartographer.languages.lowering.grammar import Grammar
from cartographer.records.facts import Facts

# Syntax that shows a header to be C++. Comments and strings are removed before the search.
_CPP_ONLY = re.compile(
    r"::\w|\n[ \t]*(?:template\s*<|(?:inline )?namespace[\s\w]*\{|class [\w\s]+[:{;]|using \w"
    r"|(?:public|private|protected):|virtual |explicit |constexpr |struct \w+\s*:\s*[A-Za-z])"
    r"|\)\s*const\s*[{;]|\bconst \w+ ?& ?\w+[,)]"
)


def lower(suffix: str, text: str) -> Facts:
    source = preprocess(text)
    is_cpp = _CPP_ONLY.search(source.code) if suffix == ".h" else suffix != ".c"
    walker = CWalker(CPP if is_cpp else C, source, is_header=suffix.startswith(".h"))
    return files.lower_file(walker)


C = Grammar(
    "c",
    ordered_locals=True,
    handlers={
        # Declarations
        "translation_unit": files.translation_unit,
        "function_definition": function_definition(definitions.define_function),
        "declaration": declaration(definitions.declare_variable),
        "field_declaration": declaration(definitions.declare_field),
        "type_definition": declaration(definitions.define_alias),
        "struct_specifier union_specifier": definitions.struct,
        "type_identifier": expressions.type_name,
        "primitive_type sized_type_specifier enum_specifier": expressions.primitive,
        "type_descriptor": expressions.type_descriptor,
        "attribute_specifier parameter_list": values.nothing,
        # Statements
        "compound_statement for_statement while_statement": control.block(),
        "if_statement conditional_expression": control.conditional(),
        "case_statement": expressions.case,
        "labeled_statement": expressions.labeled,
        "expression_statement": values.statement,
        "return_statement": expressions.return_,
        "break_statement continue_statement goto_statement statement_identifier": values.nothing,
        # Expressions
        "identifier": expressions.identifier,
        "field_expression": values.member,
        "pointer_expression": values.value_of("argument"),
        "subscript_expression": expressions.subscript,
        "cast_expression": expressions.cast,
        "call_expression": expressions.call,
        "assignment_expression": expressions.assignment,
        "parenthesized_expression comma_expression": values.last_value,
        "compound_literal_expression": initializers.compound_literal,
        "initializer_list": initializers.initial_value,
        "string_literal": expressions.string,
        "concatenated_string": values.adjacent_strings,
        "number_literal true false null": values.scalar,
        "char_literal sizeof_expression offsetof_expression gnu_asm_expression": values.nothing,
    },
    references={"identifier": values.name_reference},
)

CPP = replace(
    C,
    name="cpp",
    handlers={
        **C.handlers,
        # Declarations
        "function_definition": function_definition(cpp_definitions.define_function),
        "declaration": declaration(cpp_expressions.declare_variable),
        "field_declaration": declaration(cpp_definitions.declare_member),
        "field_initializer": cpp_definitions.member_initializer,
        "class_specifier struct_specifier union_specifier": cpp_definitions.class_,
        "access_specifier": cpp_definitions.access,
        "friend_declaration": cpp_definitions.friend,
        "template_declaration": cpp_definitions.template,
        "namespace_definition": cpp_definitions.namespace_definition,
        "namespace_alias_definition": cpp_definitions.namespace_alias,
        "using_declaration": cpp_definitions.using,
        "alias_declaration": cpp_definitions.alias,
        "dependent_type trailing_return_type": values.last_value,
        "placeholder_type_specifier decltype static_assert_declaration": values.nothing,
        # Statements
        "for_range_loop": control.scoped(cpp_expressions.range_loop),
        "catch_clause": control.scoped(cpp_expressions.catch),
        "throw_statement": control.failure,
        "co_return_statement": expressions.return_,
        # Expressions
        "qualified_identifier nested_namespace_specifier": cpp_expressions.qualified,
        "template_type template_function": cpp_expressions.template_name,
        "this": values.receiver,
        "field_expression": cpp_expressions.member,
        "pointer_expression": cpp_expressions.dereferenced,
        "subscript_expression": cpp_expressions.subscript,
        "call_expression": cpp_expressions.call,
        "new_expression": cpp_expressions.new,
        "lambda_expression": cpp_expressions.lambda_,
        "number_literal true false": lambda walker, node: cpp_expressions.A_NUMBER,
    },
)
