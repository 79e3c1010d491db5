"""Blocks, lambdas and their parameters."""

from tree_sitter import Node

from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.ruby.walker import RubyWalker
from cartographer.languages.syntax import parts, text
from cartographer.records.expressions import Defined, Expression, Name
from cartographer.records.facts import BLOCK, Parameter


def closure(walker: RubyWalker, node: Node) -> Defined:
    """A block's result is dropped, since `yield` would mix those of all callers."""
    with walker.scopes.enter(new_function(walker, node)) as defined:
        add_parameters(walker, node)
        value = body_of(walker, node)
        if node.type == "lambda":
            walker.facts.add_return(value)
    return defined


def body_of(walker: RubyWalker, node: Node) -> Expression | None:
    """Lower the body of a method, a block or a lambda."""
    body = walker.child(node, "body")
    return walker.field(body, "body") if body and node.type == "lambda" else walker.visit(body)


def inline(walker: RubyWalker, block: Node, item: Expression) -> Expression | None:
    """Lower a block as a loop's body, which is run on an item."""
    scopes, parameters = walker.scopes, parts(walker.child(block, "parameters"))
    with scopes.block():
        for parameter in parameters:
            for name in _names_in(parameter):
                scopes.declare_local(name, item if len(parameters) == 1 else None)
        if not parameters:
            scopes.declare_local("_1", item)
            scopes.show("it", scopes.visible.get("it") or scopes.visible["_1"])
        return walker.field(block, "body")


def add_parameters(walker: RubyWalker, definition: Node) -> None:
    scopes = walker.scopes
    for node in parts(walker.child(definition, "parameters")):
        names = _names_in(node)
        if node.type == "block_parameter":
            for name in names:
                scopes.show(name, _block_parameter(walker))
        elif node.type in ("destructured_parameter", "hash_splat_parameter") or not names:
            for name in names:
                scopes.declare_local(name)
        else:
            default = walker.child(node, "value")
            parameter = Parameter(names[0], default is not None, node.type == "splat_parameter")
            scopes.add_parameter(parameter, default=walker.visit(default))


def yield_(walker: RubyWalker, node: Node) -> None:
    arguments = [walker.visit(each) for listed in parts(node) for each in parts(listed)]
    if walker.context.method and any(arguments):
        with walker.scopes.inside(walker.context.method):
            block = _block_parameter(walker)
        walker.facts.call(block, arguments, node)


def _block_parameter(walker: RubyWalker) -> Name:
    if BLOCK not in walker.scopes.current.variables:
        walker.scopes.add_parameter(Parameter(BLOCK, optional=True))
    return Name(BLOCK, walker.scopes.index)


def _names_in(parameter: Node) -> list[str]:
    if parameter.type == "identifier":
        return [text(parameter)]
    if parameter.type == "destructured_parameter":
        return [text(part).lstrip("*") for part in parameter.named_children]
    name = parameter.child_by_field_name("name")
    return [text(name)] if name else []
