"""Python's type annotations as expressions."""

from tree_sitter import Node

from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parse, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Signature,
    Tuple,
    either,
    last_name,
)
from cartographer.records.facts import Variable

_ANYTHING = frozenset({"Any", "object", "TypeAlias", "Final"})
_TRANSPARENT = frozenset({"Annotated", "ClassVar", "Final", "Required", "NotRequired"})
_UNIONS = frozenset({"Optional", "Union"})
_DEEPEST = 20


def annotation(walker: Walker, node: Node, depth: int = 0) -> Expression | None:
    if depth > _DEEPEST:
        return None
    match node.type:
        case "identifier":
            return _named(walker, Name(walker.text(node), walker.scopes.index))
        case "attribute" | "member_type":
            owner = annotation(walker, node.children[0], depth + 1)
            return _named(walker, Attribute(owner, walker.text(node.children[-1])))
        case "string":
            return _quoted(walker, node, depth + 1)
        case "generic_type" | "subscript":
            return _applied(walker, *_base_and_arguments(node), depth + 1)
        case "binary_operator" | "union_type":
            return either(*[annotation(walker, part, depth + 1) for part in parts(node)])
        case "type" | "parenthesized_expression" | "tuple" | "expression_statement":
            return either(*[annotation(walker, part, depth + 1) for part in parts(node)])
    return None


def add_metadata(walker: Walker, variable: Variable, node: Node | None) -> None:
    """Record what follows the type in `Annotated[T, ...]` as the variable's decorators."""
    if node is None or "Annotated[" not in walker.text(node):
        return
    applied = parts(node)[0] if node.type == "type" else node
    if applied.type in ("generic_type", "subscript"):
        base, arguments = _base_and_arguments(applied)
        for item in arguments[1:] if walker.text(base).endswith("Annotated") else ():
            metadata = parts(item)[0] if item.type == "type" else item
            if metadata.type == "call":
                walker.facts.decorate(variable, walker.visit(metadata), item)


def _base_and_arguments(node: Node) -> tuple[Node, list[Node]]:
    """The grammar reads `a[b]` as a generic type in an annotation, and as a subscript elsewhere."""
    base, *rest = parts(node)
    return base, parts(rest[-1]) if node.type == "generic_type" else rest


def _named(walker: Walker, name: Name | Attribute) -> Expression | None:
    if name.name == "Self":
        return walker.scopes.receiver()
    if name.name == "Callable":
        return Signature((), None)
    return None if name.name in _ANYTHING else name


def _quoted(walker: Walker, node: Node, depth: int) -> Expression | None:
    content = walker.text(node).strip("\"'")
    if content.isidentifier():
        return _named(walker, Name(content, walker.scopes.index))
    with walker.reading(parse("python", f"({content})".encode())) as statements:
        return annotation(walker, statements[0], depth) if statements else None


def _applied(walker: Walker, base: Node, arguments: list[Node], depth: int) -> Expression | None:
    name, scope = walker.text(base).rpartition(".")[2], walker.scopes.index
    if name == "Literal" or not arguments:
        return Name("str", scope)
    if name == "Callable":
        listed = parts(arguments[0])[0] if arguments[0].type == "type" else arguments[0]
        parameters = parts(listed) if listed.type == "list" else []
        types = tuple([annotation(walker, parameter, depth) for parameter in parameters])
        return Signature(types, annotation(walker, arguments[-1], depth))
    if name in _TRANSPARENT:
        return annotation(walker, arguments[0], depth)
    types = tuple([annotation(walker, argument, depth) for argument in arguments])
    if name in _UNIONS:
        return either(*types)
    if name in ("type", "Type"):
        return ClassOf(types[0])
    if name in ("tuple", "Tuple"):
        is_uniform = walker.text(arguments[-1]) == "..."
        return Applied(Name("tuple", scope), types[:1]) if is_uniform else Tuple(types)
    generic = annotation(walker, base, depth)
    return Applied(generic, types) if last_name(generic) else None
