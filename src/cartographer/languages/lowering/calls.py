"""Records a call with its arguments."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Picker
from cartographer.languages.lowering.values import last_value
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Expression, Result
from cartographer.records.facts import SiteKind

BuiltIn: TypeAlias = Callable[[Any, list[Node], Node], Expression | None]
"""Lowers a call that stands for syntax, given the walker, the arguments and the call."""


def invoke(
    walker: Walker,
    callee: Expression | None,
    arguments: Iterable[Node],
    at: Node,
    kind: SiteKind = "call",
) -> Result:
    """Visit a call's arguments, as the grammar's `ArgumentSyntax` describes them, and record it."""
    grammar = walker.grammar
    values: list[Expression | None] = []
    keywords: dict[str, Expression | None] = {}
    is_spread, rest = False, None
    for argument in arguments:
        node_type = argument.type
        if node_type not in grammar.special_arguments and not is_spread:
            values.append(walker.visit(argument))
            continue
        if node_type in grammar.keyword_pickers:
            name, given = _name_and_value(grammar.keyword_pickers[node_type], argument)
            if name is not None or given is None:
                keywords[walker.text(name).strip(":\"'")] = walker.visit(given)
                continue
            node_type, argument = given.type, given
        if node_type in grammar.arguments.spreads or node_type in grammar.arguments.keyword_spreads:
            whole = last_value(walker, argument)
            if node_type in grammar.arguments.spreads and not is_spread:
                rest = whole
            is_spread = True
        elif is_spread:
            # Its position is unknown.
            walker.visit(argument)
        else:
            values.append(walker.visit(argument))

    result = walker.facts.call(callee, values, at, kind, keywords)
    if is_spread:
        site = walker.facts.site(result)
        site.spread, site.rest = True, rest
    return result


def _name_and_value(
    pickers: tuple[Picker, Picker], argument: Node
) -> tuple[Node | None, Node | None]:
    # Some grammars wrap every argument, and most wrappers hold nothing but the value.
    if argument.child_count == 1:
        return None, argument.child(0)
    return pickers[0](argument), pickers[1](argument)


def is_bound(walker: Walker, name: str) -> bool:
    """Whether the file has so far given a name a meaning of its own."""
    return name in walker.scopes.module.variables or walker.scopes.local(name) is not None
