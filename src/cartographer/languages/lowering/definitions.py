"""Shared handlers for functions, their parameters and their type parameters."""

from collections.abc import Iterable

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Child, picker
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import end_line, line, parts
from cartographer.records.expressions import Defined, Expression, TypeParameter
from cartographer.records.facts import Class, ClassKind, Function, FunctionKind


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


def lambda_(walker: Walker, node: Node) -> Defined:
    """An anonymous function. It returns the value of its body, if that has one."""
    with walker.scopes.enter(new_function(walker, node)) as defined:
        add_parameters(walker, walker.child(node, "parameters"))
        walker.facts.add_return(walker.field(node, "body"))
    return defined


def add_parameters(walker: Walker, listed: Node | None) -> None:
    """Give the current function the parameters in a list, or the one that stands without a list."""
    readers = walker.grammar.parameters
    for node in [listed] if listed is not None and listed.type in readers else parts(listed):
        if reader := readers.get(node.type):
            reader(walker, node)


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
