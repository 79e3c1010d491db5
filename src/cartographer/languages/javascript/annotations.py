"""TypeScript's types as expressions."""

from tree_sitter import Node

from cartographer.languages.lowering import Lowering, lowers
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Alias,
    Applied,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Signature,
    Tuple,
    Typed,
    TypeParameter,
    either,
)

# The member that a computed key reads, in arrays, records and types with an index signature.
ANY_KEY = "[]"
_PRIMITIVES = frozenset({"string", "number", "boolean", "symbol", "bigint"})


class Annotations(Lowering):
    """Types have node types of their own, so `visit` lowers them as it does values."""

    @lowers("type_identifier")
    def type_name(self, node: Node) -> Expression:
        return self.name(self.text(node), node)

    @lowers("nested_type_identifier")
    def qualified_type(self, node: Node) -> Expression:
        name = self.dotted(self.text(node))
        self.mention(name, node)
        return name

    @lowers("predefined_type")
    def predefined_type(self, node: Node) -> Expression | None:
        name = self.text(node)
        return Name(name, 0) if name in _PRIMITIVES else None

    @lowers("literal_type", "template_literal_type", "index_type_query")
    def literal_type(self, node: Node) -> Expression | None:
        return None if self.text(node) in ("null", "undefined") else Name("string", 0)

    @lowers(
        *("type_annotation", "parenthesized_type", "readonly_type", "optional_type"),
        *("union_type", "intersection_type", "constraint", "opting_type_annotation"),
    )
    def any_of(self, node: Node) -> Expression | None:
        options = node.named_children
        if len(options) == 1:
            return self.visit(options[0])
        return either(*[self.visit(option) for option in options])

    @lowers("conditional_type")
    def conditional_type(self, node: Node) -> Expression | None:
        return either(self.field(node, "consequence"), self.field(node, "alternative"))

    @lowers("this_type")
    def this_type(self, node: Node) -> Expression | None:
        return self.receiver()

    @lowers("generic_type")
    def generic_type(self, node: Node) -> Expression | None:
        return self.applied(self.field(node, "name"), node)

    def applied(self, generic: Expression | None, node: Node) -> Expression | None:
        arguments = self.type_arguments(node)
        return Applied(generic, tuple(arguments)) if arguments else generic

    def type_arguments(self, node: Node) -> list[Expression | None] | None:
        listed = node.child_by_field_id(self.field_ids["type_arguments"])
        return self.visit_all(listed.named_children) if listed else None

    @lowers("array_type")
    def array_type(self, node: Node) -> Expression:
        return Applied(Name("Array", 0), (self.any_of(node),))

    @lowers("tuple_type")
    def tuple_type(self, node: Node) -> Expression:
        items = [part.child_by_field_name("type") or part for part in parts(node)]
        return Tuple(tuple(self.visit_all(items)))

    @lowers("function_type")
    def function_type(self, node: Node) -> Expression:
        listed = parts(node.child_by_field_name("parameters"))
        parameters = [self.field(each, "type") for each in listed if not self._is_this(each)]
        return Signature(tuple(parameters), self.field(node, "return_type"))

    def _is_this(self, parameter: Node) -> bool:
        return self.field_text(parameter, "pattern") == "this"

    @lowers("constructor_type")
    def constructor_type(self, node: Node) -> Expression:
        return ClassOf(self.field(node, "type"))

    @lowers("type_query")
    def type_query(self, node: Node) -> Expression:
        return Typed(None, self.any_of(node))

    @lowers("lookup_type")
    def lookup_type(self, node: Node) -> Expression | None:
        owner, key = node.named_child(0), node.named_children[-1]
        spelling = self.text(key)
        name = spelling[1:-1] if spelling.startswith(("'", '"')) else ANY_KEY
        return member_type(self.visit(owner), name)

    def type_parameters(self, definition: Node) -> list[str]:
        """Bind a definition's type parameters in the current scope."""
        names = []
        for node in parts(definition.child_by_field_id(self.field_ids["type_parameters"])):
            names.append(self.field_text(node, "name"))
            variable = self.bind(names[-1])
            variable.values.append(TypeParameter(names[-1], self.field(node, "constraint")))
        return names

    def alias(self, node: Node) -> Alias:
        if node.child_by_field_name("type_parameters") is None:
            return Alias(self.field(node, "value"))
        with self.block():
            parameters = tuple(self.type_parameters(node))
            return Alias(self.field(node, "value"), parameters)


def member_type(owner: Expression | None, name: str) -> Expression | None:
    return None if owner is None else Typed(None, Attribute(Typed(owner), name))
