"""Shared handlers for functions, their parameters and their type parameters."""

from collections.abc import Callable, Iterable
from typing import Any

from tree_sitter import Node

from cartographer.languages.lowering.assignment import declare
from cartographer.languages.lowering.grammar import Child, Handler, picker
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import end_line, line, parts
from cartographer.records.expressions import Applied, Defined, Expression, Name, TypeParameter
from cartographer.records.facts import Class, ClassKind, Function, FunctionKind, Parameter, Variable


def new_function(
    walker: Walker, node: Node, name: str = "", doc: str = "", kind: FunctionKind = "function"
) -> Function:
    """A function that spans a node, to be entered from the current scope."""
    return Function(walker.scopes.index, {}, name, line(node), end_line(node), doc, kind=kind)


def new_class(
    walker: Walker, node: Node, name: str = "", doc: str = "", kind: ClassKind = "class"
) -> Class:
    """A class that spans a node, to be entered from the current scope."""
    return Class(walker.scopes.index, {}, name, line(node), end_line(node), doc, kind=kind)


def lambda_(
    parameters: Child = "parameters", body: Child = "body", returns: Child = None
) -> Handler:
    """An anonymous function. It returns the value of its body, if that has one."""
    pick_parameters, pick_body, pick_returns = picker(parameters), picker(body), picker(returns)

    def lower(walker: Walker, node: Node) -> Defined:
        function = new_function(walker, node)
        with walker.scopes.enter(function) as defined:
            add_parameters(walker, pick_parameters(node))
            function.returns.declared = walker.type_of(pick_returns(node))
            walker.facts.add_return(walker.visit(pick_body(node)))
        return defined

    return lower


def add_parameters(walker: Walker, listed: Node | None) -> None:
    """Give the current function the parameters in a list, or the one that stands without a list."""
    readers = walker.grammar.parameters
    for node in [listed] if listed is not None and listed.type in readers else parts(listed):
        if reader := readers.get(node.type):
            reader(walker, node)


def parameter(
    name: Child = "name",
    type_: Child = "type",
    default: Child = None,
    *,
    variadic: bool = False,
    decorate: Callable[[Any, Node, Variable], object] | None = None,
) -> Callable[[Walker, Node], Variable]:
    """A row of `Grammar.parameters`. `decorate` applies the annotations that the node has."""
    pick_name, pick_type, pick_default = picker(name), picker(type_), picker(default)

    def add(walker: Walker, node: Node) -> Variable:
        named, given, scopes = pick_name(node), pick_default(node), walker.scopes
        declared = walker.type_of(pick_type(node))
        if variadic and declared is not None:
            declared = Applied(Name("tuple", scopes.index), (declared,))
        is_pattern = named is not None and named.type in walker.grammar.patterns
        # A pattern's parameter has no name, so it is given one that no source can spell.
        word = f"<{len(scopes.current.variables)}>" if is_pattern else walker.text(named)
        value = None if given is None else walker.visit(given)
        variable = scopes.add_parameter(
            Parameter(word, given is not None, variadic), declared, value
        )
        if is_pattern:
            declare(walker, named, Name(word, scopes.index))
        if decorate is not None:
            decorate(walker, node, variable)
        return variable

    return add


def bind_type_parameters(
    walker: Walker, listed: Iterable[Node], name: Child = 0, bound: Child = None
) -> list[str]:
    """Bind each type parameter in the current scope, and give their names."""
    pick_name, pick_bound = picker(name), picker(bound)
    names = []
    for node in listed:
        word = walker.text(pick_name(node) or node)
        limit: Expression | None = walker.type_of(pick_bound(node))
        walker.scopes.bind(word, TypeParameter(word, limit))
        names.append(word)
    return names
