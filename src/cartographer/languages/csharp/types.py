"""C#'s names of types, and the state that reading them takes."""

from tree_sitter import Node

from cartographer.languages.lowering import values
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.expressions import array_of
from cartographer.languages.syntax import first, parts, text
from cartographer.records.expressions import Applied, Attribute, Expression, Name, Tuple
from cartographer.records.keys import generic_key

NAMES = ("identifier", "generic_name")
_KEYWORD_TYPES = {"string": "String", "bool": "boolean"}


class CSharpWalker(Walker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.namespace = 0
        # The nested types and type parameters met so far, which only an inner scope can find.
        self.inner_types: set[str] = set()
        # What stands before the `?.` that is being lowered.
        self.before_question_mark: Expression | None = None


def read_type(walker: CSharpWalker, node: Node) -> Expression | None:
    if node.type not in NAMES:
        return walker.visit(node)
    key, arguments = simple_name(walker, node)
    return _applied(walker, type_named(walker, key), arguments, node)


def stated(walker: Walker, node: Node) -> Expression | None:
    """The type that a declaration states."""
    return walker.type_of(walker.child(node, "type"))


def type_named(walker: CSharpWalker, key: str) -> Name:
    """A property is often named after its type, so a type is looked up outside the class."""
    return Name(key, walker.scopes.index if key in walker.inner_types else walker.namespace)


def simple_name(walker: Walker, node: Node | None) -> tuple[str, list[Expression | None]]:
    """The key of the type that a name may stand for, and its type arguments."""
    if node is None or node.type != "generic_name":
        return walker.text(node), []
    listed = node.children[-1]
    count = sum(each.type == "," for each in listed.children) + 1
    return type_key(walker.text(node.children[0]), count), values.types_in(walker, listed)


def type_key(name: str, parameter_count: int) -> str:
    """The prelude's array class keeps the name by which the resolver knows it."""
    return name if name == "tuple" else generic_key(name, parameter_count)


def _applied(
    walker: Walker, named: Expression, arguments: list[Expression | None], node: Node
) -> Expression:
    walker.facts.mention(named, node)
    return Applied(named, tuple(arguments)) if arguments else named


def qualified_name(walker: Walker, node: Node) -> Expression:
    owner = walker.type_of(walker.child(node, "qualifier"))
    key, arguments = simple_name(walker, walker.child(node, "name"))
    return _applied(walker, Attribute(owner, key), arguments, node)


def global_name(walker: Walker, node: Node) -> Name:
    return Name(walker.field_text(node, "name"), 0)


def keyword_type(walker: Walker, node: Node) -> Name:
    name = walker.text(node)
    return Name(_KEYWORD_TYPES.get(name, name), 0)


def array_type(walker: Walker, node: Node) -> Applied:
    walker.field(node, "rank")
    return array_of(stated(walker, node))


def tuple_type(walker: Walker, node: Node) -> Tuple:
    return Tuple(tuple(values.types_in(walker, node)))


def type_parameters(walker: CSharpWalker, declaration: Node) -> list[Node]:
    listed = parts(first(declaration, "type_parameter_list"))
    walker.inner_types.update(walker.field_text(each, "name") for each in listed)
    return listed


def bound_of(type_parameter: Node) -> Node | None:
    """The first type in the `where` clause that names a type parameter."""
    name = text(type_parameter.child_by_field_name("name"))
    declaration = type_parameter.parent and type_parameter.parent.parent
    bounds = (
        constraint.child_by_field_name("type")
        for clause in parts(declaration)
        if clause.type == "type_parameter_constraints_clause"
        and text(first(clause, "identifier")) == name
        for constraint in parts(clause)
    )
    return next(filter(None, bounds), None)
