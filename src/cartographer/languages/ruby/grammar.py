"""How each type of node in Ruby is lowered."""

import re

from cartographer.languages.lowering import assignment, control, operators, values
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.repairs import parse_repaired
from cartographer.languages.ruby import (
    blocks,
    calls,
    constants,
    definitions,
    expressions,
    literals,
    macros,
)
from cartographer.languages.ruby.repairs import REPAIRS
from cartographer.languages.ruby.walker import RubyWalker
from cartographer.records.expressions import Defined
from cartographer.records.facts import NO_SCOPE, Class, Facts, Namespace, Variable

_OPERATORS: dict[str, operators.Operator] = {
    "&& and": operators.and_,
    "|| or": operators.or_,
    "<<": expressions.append,
    "+": expressions.plus,
    "- | &": expressions.set_operation,
}


def lower(suffix: str, text: str) -> Facts:
    if suffix == ".rbs":
        return _prelude(text)
    return RubyWalker(GRAMMAR).run(parse_repaired("ruby", text, REPAIRS))


def _prelude(signatures: str) -> Facts:
    """It is written in RBS, because Ruby itself has no way to spell a type parameter."""
    module = Namespace(NO_SCOPE, {})
    facts = Facts([module])
    for name, element in re.findall(r"^class (\w+)\[(\w+)\]", signatures, re.MULTILINE):
        module.variables[name] = Variable([Defined(len(facts.scopes))])
        facts.scopes.append(Class(0, {}, name, 1, 1, type_parameters=[element]))
    return facts


GRAMMAR = Grammar(
    "ruby",
    handlers={
        # Definitions
        "program": definitions.program,
        "class module": definitions.class_,
        "singleton_class": definitions.singleton_class,
        "method singleton_method": definitions.method,
        "alias": macros.alias,
        "lambda block do_block": blocks.closure,
        # Names and calls
        "identifier": calls.identifier,
        "constant scope_resolution": constants.constant,
        "instance_variable class_variable": expressions.instance_variable,
        "self": expressions.self_,
        "call": calls.call,
        "super": calls.super_call,
        "yield": blocks.yield_,
        # Literals
        "string delimited_symbol bare_string bare_symbol": literals.string,
        "simple_symbol hash_key_symbol": literals.symbol,
        "regex": literals.regex,
        "chained_string": values.adjacent_strings,
        "heredoc_beginning": literals.heredoc,
        "integer float true false nil": values.scalar,
        "array string_array symbol_array right_assignment_list": values.sequence(literals.ARRAY),
        "hash": literals.hash_,
        "pair": calls.pair,
        "interpolation in": values.last_value,
        "comment heredoc_body": values.nothing,
        # Operators
        "assignment operator_assignment": expressions.assign,
        "binary": operators.binary(_OPERATORS),
        "element_reference": operators.index("[]", gives_element=True),
        # Control
        "body_statement block_body then else begin parenthesized_statements": expressions.sequence,
        "if elsif conditional": control.conditional(),
        "unless": control.conditional(holds=False),
        "if_modifier": control.conditional(consequence="body"),
        "unless_modifier": control.conditional(consequence="body", holds=False),
        "case case_match": expressions.case,
        "for": control.for_each("pattern", "value", bind=assignment.assign),
        "rescue": expressions.rescue,
        "rescue_modifier": expressions.rescue_modifier,
        "return": expressions.return_,
    },
    references={"identifier": values.name_reference},
    targets={
        "identifier": expressions.assign_local,
        "instance_variable class_variable": expressions.assign_instance_variable,
        "constant scope_resolution": constants.assign_constant,
        "element_reference": expressions.assign_element,
        "call": calls.assign_attribute,
    },
    patterns={
        "left_assignment_list destructured_left_assignment rest_assignment": assignment.no_value
    },
    ordered_locals=True,
    documented_by_class=True,
)
