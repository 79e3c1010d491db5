"""Variables, members, literals and type tests."""

from textwrap import dedent

from tree_sitter import Node

from cartographer.languages.lowering import assignment, control, values
from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.php.names import NAMES, class_at, documented_type, type_named
from cartographer.languages.php.phpdoc import ARRAY, read_tags
from cartographer.languages.php.walker import PhpWalker
from cartographer.languages.syntax import first, operation, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Container,
    Expression,
    Join,
    Text,
    either,
)
from cartographer.records.facts import Namespace
from cartographer.records.keys import RANGE_KEY, method_key

_ternary = control.conditional(consequence="body")

# Variables and members


def variable(walker: PhpWalker, node: Node) -> Expression | None:
    name = walker.text(node)
    return walker.scopes.receiver() if name == "$this" else walker.scopes.lookup(name)


def member(walker: PhpWalker, node: Node) -> Attribute | None:
    owner, name = walker.field(node, "object"), walker.child(node, "name")
    if name is not None and name.type == "name":
        return Attribute(owner, walker.text(name))
    walker.visit(name)
    return None


def class_member(walker: PhpWalker, node: Node) -> Expression | None:
    children = node.named_children
    owner, name = class_at(walker, children[0]), walker.text(children[-1])
    if name == "class":
        return ClassOf(owner) if children[0].type == "variable_name" else owner
    return Attribute(owner, name.removeprefix("$"))


def assign_variable(walker: PhpWalker, node: Node, value: Expression | None) -> None:
    _declare(walker, walker.text(node), value)


def assign_member(walker: PhpWalker, node: Node, value: Expression | None) -> None:
    if type(place := walker.visit(node)) is Attribute:
        walker.facts.store(place.of, place.name, value)


def assign_element(walker: PhpWalker, node: Node, value: Expression | None) -> None:
    whole, *keys = node.named_children
    walker.visit_all(keys)
    assignment.assign(walker, whole, value and Container(ARRAY, (value,)))


def elements(
    walker: PhpWalker, node: Node, value: Expression | None
) -> list[tuple[Node, Expression | None]]:
    """`[$a, $b] = $array`."""
    return [(part, values.element_of(value)) for part in parts(node)]


def augmented_assignment(walker: PhpWalker, node: Node) -> Expression | None:
    left, sign, right = operation(node)
    value = walker.visit(right)
    if sign == "??=":
        assignment.assign(walker, left, value)
        return either(value, walker.visit(left))
    if sign == ".=":
        assignment.assign(walker, left, assignment.appended(walker, left, value))
    return None


def comment(walker: PhpWalker, node: Node) -> None:
    if "@var" in (source := walker.text(node)):
        for name, documented in read_tags(source).types.items():
            if name:
                _declare(walker, name, None, documented_type(walker, documented, node))


def _declare(
    walker: PhpWalker, name: str, value: Expression | None, declared: Expression | None = None
) -> None:
    scopes = walker.scopes
    scopes.widen(name)
    # A closure that adds to a captured variable must not hide it.
    captured = scopes.local(name) if value is None else None
    variable = captured or scopes.bind(name, value)
    variable.private = type(scopes.current) is Namespace
    variable.declared = declared or variable.declared


# Literals


def single_quoted(walker: PhpWalker, node: Node) -> Text:
    content = walker.text(node).partition("'")[2].removesuffix("'")
    if "\\" in content:
        content = content.replace("\\\\", "\\").replace("\\'", "'")
    return literal(content)


def double_quoted(walker: PhpWalker, node: Node) -> Expression:
    """A string in double quotes, or the body of a heredoc, where line breaks have no nodes."""
    pieces: list[Expression | None] = []
    row = node.end_point[0]
    for piece in node.named_children:
        if piece.start_point[0] > row:
            pieces.append(Text("\n"))
        is_text = piece.type in ("string_content", "escape_sequence")
        pieces.append(
            literal(values.unescape(walker.text(piece))) if is_text else walker.visit(piece)
        )
        row = piece.end_point[0]
    return joined(pieces)


def nowdoc(walker: PhpWalker, node: Node) -> Text:
    return literal(dedent(walker.field_text(node, "value")).strip("\n"))


def array(walker: PhpWalker, node: Node) -> Expression:
    keys: list[Expression | None] = []
    items: list[Expression | None] = []
    entries = parts(node)
    for entry in entries:
        stated = walker.visit_all(entry.named_children)
        keys.append(stated[0] if len(stated) > 1 else None)
        items.append(stated[-1] if stated else None)
    # `[$this, 'name']` and `[Class::class, 'name']` are how PHP spells a method as a value.
    if len(items) == 2 and type(name := items[1]) is Text and not any(keys):
        owner = walker.text(entries[0])
        if name.text.isidentifier() and (owner == "$this" or owner.endswith("::class")):
            return Attribute(items[0], method_key(name.text))
    return values.collection(ARRAY, items, keys if any(keys) else ())


# Operators


def concatenation(
    walker: PhpWalker, node: Node, left: Node | None, right: Node | None
) -> Expression:
    head, tail = walker.visit(left), walker.visit(right)
    return joined([*(head.parts if type(head) is Join else [head]), tail])


def instance_of(walker: PhpWalker, node: Node, left: Node | None, right: Node | None) -> None:
    walker.visit(left)
    class_at(walker, right)


def narrow(walker: PhpWalker, test: Node) -> None:
    if first(test, "instanceof"):
        tested, _, named = operation(test)
        if tested and tested.type == "variable_name" and named and named.type in NAMES:
            walker.scopes.narrow(walker.text(tested), type_named(walker, walker.text(named), test))


def ternary(walker: PhpWalker, node: Node) -> Expression | None:
    if walker.child(node, "body"):
        return _ternary(walker, node)
    return either(
        walker.field(node, "condition"), walker.guarded(walker.child(node, "alternative"))
    )


def foreach(walker: PhpWalker, node: Node) -> None:
    source, target, *body = parts(node)
    items = walker.visit(source)
    if target.type == "pair":
        # The key and the value must come from one array, so it is given a name.
        name = f"$<{len(walker.scopes.current.variables)}>"
        _declare(walker, name, items)
        items = walker.scopes.lookup(name)
        key, target = target.named_children[0], target.named_children[-1]
        assignment.assign(walker, key, Attribute(items, RANGE_KEY))
    assignment.assign(walker, target, values.element_of(items))
    walker.visit_all(body)
