"""C#'s names and types."""

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.definitions import Definitions, TypeParameters
from cartographer.languages.nominal.statements import array_of
from cartographer.languages.syntax import first, parts, text
from cartographer.records.expressions import Applied, Attribute, Expression, Name, Tuple

_KEYWORD_TYPES = {"string": "String", "bool": "boolean"}


class Types(Definitions):
    def __init__(self) -> None:
        super().__init__()
        self.namespace = 0
        # The nested types and type parameters met so far, which only an inner scope can find.
        self.inner_types: set[str] = set()

    def bind_type_parameters(self, generic: TypeParameters) -> None:
        self.inner_types.update(name for name, _ in generic)
        super().bind_type_parameters(generic)

    def type_(self, node: Node | None) -> Expression | None:
        if node is None or node.type not in ("identifier", "generic_name"):
            return self.visit(node)
        key, arguments = self.simple_name(node)
        return self._applied(self.type_named(key), arguments, node)

    def type_named(self, key: str) -> Name:
        """A property often bears its type's name, so a type is looked up outside the class."""
        return Name(key, self.scope if key in self.inner_types else self.namespace)

    def simple_name(self, node: Node | None) -> tuple[str, list[Expression | None]]:
        """The key of the type that a name may stand for, and its type arguments."""
        if node is None or node.type != "generic_name":
            return self.text(node), []
        listed = node.children[-1]
        count = sum(each.type == "," for each in listed.children) + 1
        return type_key(self.text(node.children[0]), count), self.types(listed)

    def _applied(
        self, named: Expression, arguments: list[Expression | None], node: Node
    ) -> Expression:
        self.mention(named, node)
        return Applied(named, tuple(arguments)) if arguments else named

    @lowers("qualified_name")
    def qualified_name(self, node: Node) -> Expression:
        owner = self.type_(node.child_by_field_name("qualifier"))
        key, arguments = self.simple_name(node.child_by_field_name("name"))
        return self._applied(Attribute(owner, key), arguments, node)

    @lowers("alias_qualified_name")
    def global_name(self, node: Node) -> Name:
        return Name(self.field_text(node, "name"), 0)

    @lowers("predefined_type")
    def keyword_type(self, node: Node) -> Name:
        name = self.text(node)
        return Name(_KEYWORD_TYPES.get(name, name), 0)

    @lowers("nullable_type", "ref_type", "scoped_type", "tuple_element")
    def stated(self, node: Node) -> Expression | None:
        """The type that a declaration states."""
        return self.type_(node.child_by_field_name("type"))

    @lowers("array_type")
    def array_type(self, node: Node) -> Applied:
        self.field(node, "rank")
        return array_of(self.stated(node))

    @lowers("tuple_type")
    def tuple_type(self, node: Node) -> Tuple:
        return Tuple(tuple(self.types(node)))


def type_key(name: str, parameter_count: int) -> str:
    """`Task` and `Task<T>` are two types, so the second is known as `Task<>`.

    The prelude's array class keeps the name by which the resolver knows it.
    """
    return f"{name}<{',' * (parameter_count - 1)}>" if parameter_count and name != "tuple" else name


def type_parameters(node: Node) -> TypeParameters:
    listed = parts(first(node, "type_parameter_list"))
    bounds = {
        text(first(clause, "identifier")): constraint.child_by_field_name("type")
        for clause in (node.named_children if listed else ())
        if clause.type == "type_parameter_constraints_clause"
        for constraint in reversed(parts(clause))
        if constraint.child_by_field_name("type")
    }
    names = [text(each.child_by_field_name("name")) for each in listed]
    return [(name, bounds.get(name)) for name in names]
