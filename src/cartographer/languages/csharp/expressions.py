"""C#'s expressions and statements."""

from collections.abc import Iterator
from textwrap import dedent

from tree_sitter import Node

from cartographer.languages.csharp.types import CSharpWalker, simple_name, stated
from cartographer.languages.lowering import assignment, calls, values
from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.expressions import BOOLEAN, class_literal, item_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Collection,
    Defined,
    Expression,
    Join,
    Name,
    Result,
    Text,
    Typed,
    either,
    last_name,
)
from cartographer.records.keys import without_marks

INDEXER = "this[]"
_TARGET_TYPED = "implicit_object_creation_expression"


def last_child(node: Node) -> Node | None:
    """An argument's or a body's value. `this` and `base` are not among the named children."""
    count = node.child_count
    return node.child(count - 1) if count else None


# Members and calls


def member(walker: CSharpWalker, node: Node) -> Attribute:
    owner, name = _owner(walker, node), walker.child(node, "name")
    read = Attribute(owner, simple_name(walker, name)[0])
    walker.facts.mention(read, name or node)
    return read


def member_reference(walker: CSharpWalker, node: Node) -> Attribute:
    return Attribute(_owner(walker, node), _without_type_arguments(walker, node))


def generic_reference(walker: Walker, node: Node) -> Name:
    return Name(_without_type_arguments(walker, node), walker.scopes.index)


def _without_type_arguments(walker: Walker, node: Node) -> str:
    return walker.text(walker.child(node, "name") or node).partition("<")[0].rstrip()


def _owner(walker: CSharpWalker, node: Node) -> Expression | None:
    owner = walker.child(node, "expression")
    return walker.before_question_mark if owner is None else walker.visit(owner)


def conditional_access(walker: CSharpWalker, node: Node) -> Expression | None:
    walker.before_question_mark = walker.visit(node.children[0])
    return walker.visit(node.children[-1])


def element_access(walker: CSharpWalker, node: Node) -> Result | None:
    whole, keys = _owner(walker, node), parts(walker.child(node, "subscript") or node)
    return walker.facts.operator(whole, INDEXER, node, *walker.visit_all(keys))


def invocation(walker: CSharpWalker, node: Node) -> Expression | None:
    function, listed = walker.child(node, "function"), walker.child(node, "arguments")
    callee = walker.reference(function)
    name = last_name(callee)
    if name == "nameof":
        spelling = walker.text(listed).strip("( )").partition("<")[0]
        return Text(without_marks(spelling.rpartition(".")[2]))
    if type(callee) is Attribute and name == "ConfigureAwait":
        return callee.of
    # `Changed?.Invoke()` raises an event. Without `?`, `Invoke` may be any class's method.
    is_conditional = type(callee) is Attribute and callee.of is walker.before_question_mark
    if type(callee) is Attribute and callee.of and name == "Invoke" and is_conditional:
        callee = callee.of
    named = function and (walker.child(function, "name") or function)
    is_generic = named is not None and named.type == "generic_name"
    type_arguments = simple_name(walker, named)[1] if is_generic else None
    result = calls.invoke(walker, callee, parts(listed), listed or node)
    if type_arguments:
        walker.facts.site(result).type_arguments = type_arguments
    return result


def value_for(walker: Walker, declared: Expression | None, node: Node | None) -> Expression | None:
    """A value that is given to something of a known type, which `new()` then creates."""
    if node is not None and node.type == _TARGET_TYPED:
        return _create(walker, declared, node)
    return walker.visit(node)


def initial_value(walker: Walker, declared: Expression | None, node: Node) -> Expression | None:
    if not first(node, "="):
        return None
    # A property ends in a semicolon, and a variable or a parameter in its value.
    return value_for(walker, declared, node.child_by_field_name("value") or last_child(node))


def creation(walker: Walker, node: Node) -> Result:
    return _create(walker, stated(walker, node), node)


def _create(walker: Walker, made: Expression | None, node: Node) -> Result:
    listed = first(node, "argument_list")
    result = calls.invoke(walker, made, parts(listed), listed or node, "new")
    for item in parts(first(node, "initializer_expression")):
        if item.type != "assignment_expression":
            walker.visit(item)
            continue
        field = Attribute(result, walker.field_text(item, "left"))
        walker.facts.mention(field, item, assigned=True)
        value = value_for(walker, ClassOf(field), walker.child(item, "right"))
        walker.facts.store(result, field.name, value)
    return result


# Values


def verbatim_string(walker: Walker, node: Node) -> Text:
    return literal(walker.text(node).removesuffix("u8")[2:-1].replace('""', '"'))


def raw_string(walker: Walker, node: Node) -> Text:
    return literal(dedent(walker.text(first(node, "raw_string_content"))).strip("\r\n"))


def interpolated_string(walker: Walker, node: Node) -> Expression:
    opening = walker.text(node)[:8]
    is_raw, is_verbatim = opening.lstrip("$").startswith('"""'), "@" in opening[:2]
    pieces: list[Expression | None] = []
    for piece in node.named_children:
        if piece.type == "interpolation":
            pieces.append(walker.visit(piece.child(1)))
        elif piece.type in ("string_content", "escape_sequence"):
            content = walker.text(piece)
            if not is_raw:
                content = content.replace('""', '"') if is_verbatim else values.unescape(content)
                content = content.replace("{{", "{").replace("}}", "}")
            pieces.append(literal(content))
    return joined(pieces)


def anonymous_object(walker: Walker, node: Node) -> Collection:
    """`new { Name = "a", order.Id }`, in which a member with no name takes that of its value."""
    keys: list[Expression | None] = []
    items, name = [], ""
    for part in parts(node):
        if (sign := part.next_sibling) and sign.type == "=":
            name = walker.text(part)
        else:
            items.append(walker.visit(part))
            keys.append(Text(name or last_name(items[-1])))
            name = ""
    return values.collection("object", items, keys)


def of_stated_type(walker: Walker, node: Node) -> Typed:
    return Typed(stated(walker, node), walker.visit(first(node, "initializer_expression")))


def typeof(walker: Walker, node: Node) -> Typed:
    return class_literal(stated(walker, node), "Type")


# Variables


def variables(walker: Walker, node: Node) -> None:
    declared = stated(walker, node)
    for declarator in node.named_children:
        if declarator.type == "variable_declarator":
            value = initial_value(walker, declared, declarator)
            assignment.declare(walker, declarator.children[0], value, declared)


def declaration(walker: Walker, node: Node) -> Expression | None:
    """A variable that a pattern, an `out` argument or a `catch` declares."""
    declared, name = stated(walker, node), walker.field_text(node, "name")
    walker.visit(first(node, "property_pattern_clause"))
    if not name:
        return None
    walker.scopes.declare_local(name, None, declared)
    return walker.scopes.lookup(name)


def declared_name(
    walker: Walker, node: Node, value: Expression | None
) -> Iterator[tuple[Node | None, Expression | None]]:
    """One part of a tuple that is being taken apart, with or without its type."""
    declared = stated(walker, node)
    yield last_child(node), Typed(declared, value) if declared else value


def assign(walker: Walker, node: Node) -> Expression | None:
    left, right = walker.child(node, "left"), walker.child(node, "right")
    if left is None or right is None:
        return None
    if left.type == "declaration_expression" or _declares(left):
        assignment.declare(walker, left, walker.visit(right))
        return None
    target = ClassOf(walker.reference(left)) if right.type == _TARGET_TYPED else None
    value = value_for(walker, target, right)
    if first(node, "+=") and not _may_subscribe(walker, left, value):
        value = assignment.appended(walker, left, value)
    assignment.assign(walker, left, value)
    return value


def _declares(target: Node) -> bool:
    """Whether a target is like `(var a, int b)`."""
    listed = parts(target) if target.type == "tuple_expression" else []
    return any(first(each, "declaration_expression") for each in listed)


def _may_subscribe(walker: Walker, target: Node, value: Expression | None) -> bool:
    """Whether `+=` adds a handler to an event, rather than text to a string."""
    is_local = walker.text(target) in walker.scopes.visible
    return type(value) is Defined or not (is_local or type(value) in (Text, Join))


# Control flow


def type_test(walker: Walker, node: Node) -> Typed:
    walker.visit_all(node.children)
    return BOOLEAN


def with_resource(walker: Walker, node: Node) -> None:
    with walker.scopes.block():
        walker.visit_all(node.children)


def from_clause(walker: Walker, node: Node) -> None:
    item = item_of(walker.visit(last_child(node)))
    walker.scopes.declare_local(walker.field_text(node, "name"), item, stated(walker, node))


def switch_expression(walker: Walker, node: Node) -> Expression | None:
    walker.visit(node.children[0])
    arms = [each for each in node.named_children if each.type == "switch_expression_arm"]
    return either(*walker.visit_all(arms))
