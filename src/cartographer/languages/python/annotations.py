"""Python's type annotations as expressions."""

from tree_sitter import Node

from cartographer.languages.lowering import Lowering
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

_ANYTHING = frozenset({"Any", "object", "TypeAlias", "Final"})
_TRANSPARENT = frozenset({"Annotated", "ClassVar", "Final", "Required", "NotRequired", "Mapped"})
_UNIONS = frozenset({"Optional", "Union"})
_DEEPEST = 20


class Annotations(Lowering):
    def annotation(self, node: Node | None, depth: int = 0) -> Expression | None:
        if node is None or depth > _DEEPEST:
            return None
        match node.type:
            case "identifier":
                return self._named(Name(self.text(node), self.scope))
            case "attribute" | "member_type":
                owner, *_, member = node.named_children
                return self._named(Attribute(self.annotation(owner, depth + 1), self.text(member)))
            case "string":
                return self._quoted(node, depth + 1)
            case "generic_type":
                base, arguments = parts(node)[:2]
                return self._applied(base, parts(arguments), depth + 1)
            case "subscript":
                base, *rest = parts(node)
                return self._applied(base, rest, depth + 1)
            case "binary_operator" | "union_type":
                return either(*[self.annotation(part, depth + 1) for part in parts(node)])
            case "type" | "parenthesized_expression" | "tuple" | "expression_statement":
                return either(*[self.annotation(part, depth) for part in parts(node)])
        return None

    def _named(self, name: Name | Attribute) -> Expression | None:
        if name.name == "Self":
            return self.receiver()
        if name.name == "Callable":
            return Signature((), None)
        return None if name.name in _ANYTHING else name

    def _quoted(self, node: Node, depth: int) -> Expression | None:
        content = self.text(node).strip("\"'")
        if content.isidentifier():
            return self._named(Name(content, self.scope))
        with self.reading(parse("python", f"({content})".encode())) as statements:
            return self.annotation(statements[0], depth) if statements else None

    def _applied(self, base: Node, arguments: list[Node], depth: int) -> Expression | None:
        name = self.text(base).rpartition(".")[2]
        if name == "Literal" or not arguments:
            return Name("str", self.scope)
        if name == "Callable":
            listed = parts(arguments[0])[0] if arguments[0].type == "type" else arguments[0]
            parameters = parts(listed) if listed.type == "list" else []
            types = tuple([self.annotation(parameter, depth) for parameter in parameters])
            return Signature(types, self.annotation(arguments[-1], depth))
        if name in _TRANSPARENT:
            return self.annotation(arguments[0], depth)
        types = tuple([self.annotation(argument, depth) for argument in arguments])
        if name in _UNIONS:
            return either(*types)
        if name in ("type", "Type"):
            return ClassOf(types[0])
        if name in ("tuple", "Tuple"):
            is_uniform = self.text(arguments[-1]) == "..."
            return Applied(Name("tuple", self.scope), types[:1]) if is_uniform else Tuple(types)
        generic = self.annotation(base, depth)
        return Applied(generic, types) if last_name(generic) else None
