"""Shared handlers for calls and their arguments."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from tree_sitter import Node

from cartographer.languages.lowering.builder import Located
from cartographer.languages.lowering.grammar import Child, Handler, Picker, by_word, picker
from cartographer.languages.lowering.values import last_value, types_in
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Applied, Attribute, Expression, Name, Result
from cartographer.records.facts import SiteKind

BuiltIn: TypeAlias = Callable[[Any, list[Node], Node], Expression | None]
"""Lowers a call that stands for syntax, given the walker, the arguments and the call."""


def call(
    callee: Child = "function",
    arguments: Child = "arguments",
    type_arguments: Child = None,
    *,
    key: Callable[[str], str] | None = None,
    built_ins: Mapping[str, BuiltIn] | None = None,
) -> Handler:
    """`callee(arguments)`.

    `key` gives the key of a called name, where functions are bound apart from variables.
    `built_ins` lowers calls of these names, unless the file has bound the name itself.
    """
    pick_callee, pick_arguments = picker(callee), picker(arguments)
    pick_types, special = picker(type_arguments), by_word(built_ins or {})

    def lower(walker: Walker, node: Node) -> Expression | None:
        called, listed = walker.reference(pick_callee(node)), pick_arguments(node)
        if type(called) is Name and called.name in special and not is_bound(walker, called.name):
            return special[called.name](walker, parts(listed), node)
        if key is not None:
            called = _keyed(walker, called, key)
        # In a chain of calls, each is on the line of its own arguments.
        result = invoke(walker, called, parts(listed), listed or node)
        if type_arguments is not None and (types := pick_types(node)):
            walker.facts.site(result).type_arguments = types_in(walker, types)
        return result

    return lower


def method_call(
    owner: Child = "object",
    name: Child = "name",
    arguments: Child = "arguments",
    type_arguments: Child = None,
    *,
    key: Callable[[str], str] = str,
) -> Handler:
    """`owner.name(arguments)` as one node, in which the owner may be left out."""
    pick_owner, pick_name = picker(owner), picker(name)
    pick_arguments, pick_types = picker(arguments), picker(type_arguments)

    def lower(walker: Walker, node: Node) -> Result:
        of, named = pick_owner(node), pick_name(node)
        method = key(walker.text(named))
        called = Attribute(walker.visit(of), method) if of else Name(method, walker.scopes.index)
        result = invoke(walker, called, parts(pick_arguments(node)), named or node)
        if type_arguments is not None and (types := pick_types(node)):
            walker.facts.site(result).type_arguments = types_in(walker, types)
        return result

    return lower


def new(type_: Child = "type", arguments: Child = "arguments") -> Handler:
    """`new Type(arguments)`."""
    pick_type, pick_arguments = picker(type_), picker(arguments)

    def lower(walker: Walker, node: Node) -> Result:
        made = walker.type_of(pick_type(node))
        return invoke(walker, made, parts(pick_arguments(node)), node, "new")

    return lower


def invoke(
    walker: Walker,
    callee: Expression | None,
    arguments: Iterable[Node],
    at: Located,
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

    result = walker.facts.call(callee, values, at, kind)
    if keywords or is_spread:
        site = walker.facts.site(result)
        site.keywords, site.spread, site.rest = keywords or None, is_spread, rest
    if kind == "new" and type(callee) is Applied:
        walker.facts.site(result).type_arguments = list(callee.arguments)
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


def _keyed(
    walker: Walker, called: Expression | None, key: Callable[[str], str]
) -> Expression | None:
    if type(called) is Attribute:
        return Attribute(called.of, key(called.name))
    if type(called) is Name and walker.scopes.local(called.name) is None:
        return Name(key(called.name), called.scope)
    return called
