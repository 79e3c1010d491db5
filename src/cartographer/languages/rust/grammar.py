"""How each type of node in Rust's grammar is lowered."""

from cartographer.languages.lowering import assignment, control, operators, values
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.repairs import parse_repaired
from cartographer.languages.rust import calls, expressions, items, macros, paths, patterns, types
from cartographer.languages.rust.repairs import REPAIRS
from cartographer.languages.rust.walker import RustWalker
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return RustWalker(GRAMMAR).run(parse_repaired("rust", text, REPAIRS))


GRAMMAR = Grammar(
    "rust",
    ordered_locals=True,
    handlers={
        # Items
        "source_file": items.source_file,
        "mod_item": items.module,
        "use_declaration": paths.use_declaration,
        "extern_crate_declaration": items.extern_crate,
        "struct_item union_item enum_item trait_item": items.type_definition,
        "type_item associated_type": items.alias,
        "const_item static_item": items.constant,
        "impl_item": items.impl,
        "function_item function_signature_item": items.function,
        "line_comment block_comment attribute_item inner_attribute_item": values.nothing,
        "macro_definition token_tree lifetime label removed_trait_bound": values.nothing,
        # Types
        "type_identifier scoped_type_identifier": types.named,
        "primitive_type": types.primitive,
        "generic_type": types.generic,
        "array_type": types.array,
        "function_type": types.function,
        "tuple_type tuple_expression": types.tuple_,
        "bounded_type trait_bounds": types.bounds,
        "dynamic_type abstract_type": values.value_of("trait"),
        "reference_type pointer_type": values.value_of("type"),
        "type_binding higher_ranked_trait_bound": values.value_of("type"),
        # Statements
        "block": expressions.block,
        "let_declaration let_condition": expressions.let,
        "assignment_expression compound_assignment_expr": assignment.assignment(),
        "if_expression": expressions.if_,
        "match_expression": expressions.match_,
        "while_expression": control.block(),
        "for_expression": control.scoped(
            control.for_each("pattern", "value", element=expressions.next_item, bind=patterns.match)
        ),
        "return_expression": control.return_,
        "expression_statement": values.statement,
        "else_clause unsafe_block async_block": values.last_value,
        # Expressions
        "identifier self": expressions.identifier,
        "scoped_identifier": expressions.scoped_identifier,
        "field_expression": expressions.field,
        "index_expression": expressions.index,
        "call_expression": calls.call,
        "struct_expression": calls.struct_literal,
        "macro_invocation": macros.invocation,
        "closure_expression": items.closure,
        "binary_expression": operators.binary({"+": operators.concatenation()}),
        "try_expression": values.awaited,
        "type_cast_expression": values.cast(keeps_value=False),
        "generic_function": values.first_value,
        "reference_expression unary_expression await_expression": values.last_value,
        "parenthesized_expression": values.last_value,
        "array_expression": values.sequence("tuple"),
        "string_literal": values.quoted,
        "raw_string_literal": values.raw_quoted,
        "integer_literal float_literal boolean_literal char_literal": values.scalar,
    },
    targets={
        "identifier scoped_identifier field_expression unary_expression": expressions.assign_place
    },
    patterns={
        "ref_pattern mut_pattern reference_pattern captured_pattern": assignment.same_value,
        "or_pattern": assignment.same_value,
        "tuple_pattern slice_pattern": patterns.by_position,
        "tuple_struct_pattern struct_pattern": patterns.by_field,
    },
)
