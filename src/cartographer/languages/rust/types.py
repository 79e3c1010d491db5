"""Rust's types and type parameters."""

from tree_sitter import Node

from cartographer.languages.rust.paths import mention, steps_of
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Alias,
    Applied,
    Expression,
    Name,
    Signature,
    Tuple,
    TypeParameter,
    either,
    last_name,
)

# A value of one of these types is used as the value inside it would be.
TRANSPARENT = frozenset(("Box", "Rc", "Arc", "Pin", "Cow", "Future", "BoxFuture"))
# Bounds that give a value no methods of its own.
_MARKERS = frozenset(("Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug"))


def named(walker: RustWalker, node: Node) -> Expression | None:
    return mention(walker, steps_of(walker, node), node)


def primitive(walker: RustWalker, node: Node) -> Name:
    return Name(walker.text(node), 0)


def bounds(walker: RustWalker, node: Node) -> Expression | None:
    traits = walker.visit_all(node.named_children)
    return either(*[each for each in traits if last_name(each) not in _MARKERS])


def generic(walker: RustWalker, node: Node) -> Expression | None:
    type_, arguments = walker.field(node, "type"), type_arguments(walker, node)
    if arguments and last_name(type_) in TRANSPARENT:
        return arguments[0]
    return Applied(type_, tuple(arguments)) if arguments else type_


def type_arguments(walker: RustWalker, node: Node) -> list[Expression | None]:
    return [
        None if walker.text(each) == "_" else walker.visit(each)
        for each in parts(walker.child(node, "type_arguments"))
        if each.type != "lifetime"
    ]


def array(walker: RustWalker, node: Node) -> Applied:
    return Applied(Name("tuple", 0), (walker.field(node, "element"),))


def tuple_(walker: RustWalker, node: Node) -> Expression | None:
    items = walker.visit_all(node.named_children)
    is_bracketed = len(items) == 1 and not first(node, ",")
    return items[0] if is_bracketed else Tuple(tuple(items))


def function(walker: RustWalker, node: Node) -> Signature:
    parameters = walker.visit_all(parts(walker.child(node, "parameters")))
    return Signature(tuple(parameters), walker.field(node, "return_type"))


def declare_parameters(walker: RustWalker, item: Node) -> list[str]:
    """Declare an item's type parameters, and give their names."""
    listed = walker.child(item, "type_parameters")
    if listed is None:
        return []
    limits = {
        walker.field_text(each, "name"): [walker.child(each, "bounds")]
        for each in parts(listed)
        if each.type == "type_parameter"
    }
    for predicate in parts(first(item, "where_clause")):
        limits.get(walker.field_text(predicate, "left"), []).append(
            walker.child(predicate, "bounds")
        )
    # A bound may name any of the parameters, so all are declared first.
    variables = {name: walker.scopes.declare_local(name) for name in limits}
    for name, nodes in limits.items():
        bound = either(*[walker.visit(each) for each in nodes])
        # An `Fn` bound becomes an alias, so that a closure passed for it gets parameter types.
        is_closure = type(bound) is Signature
        variables[name].values.append(Alias(bound) if is_closure else TypeParameter(name, bound))
    return list(limits)
