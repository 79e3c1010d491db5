"""Shared handlers for names, members, literals and collections.

A function that takes a walker and a node is a handler. The others make one from the names of a
node's children.
"""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.lowering.grammar import Child, Handler, picker
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    ANY_POSITION,
    Applied,
    Attribute,
    Await,
    Collection,
    Expression,
    Name,
    Part,
    Scalar,
    Text,
    Tuple,
    Typed,
    either,
)

# Past this many items, a literal keeps only those that are not plain strings or numbers.
_LONGEST_TABLE = 200
_OPENING_QUOTE = re.compile(r"[^\"'`]*(\"\"\"(?!$)|'''(?!$)|[\"'`])")
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,5})\}|(.))", re.S)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""} | {each: each for each in "\\\"'`$#"}


def nothing(walker: Walker, node: Node) -> None:
    """A node whose children need no visit."""


def constant(value: Expression | None) -> Handler:
    """A node whose value is the same whatever its children are, as a type test's is."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        walker.visit_all(node.named_children)
        return value

    return lower


def last_value(walker: Walker, node: Node) -> Expression | None:
    """Brackets, a sequence or a wrapper, whose value is that of its last part."""
    value = None
    for child in node.named_children:
        if not child.is_extra:
            value = walker.visit(child)
    return value


def first_value(walker: Walker, node: Node) -> Expression | None:
    """A slice or a copy, whose value is of the same kind as its first part."""
    values = walker.visit_all(node.named_children)
    return values[0] if values else None


def statement(walker: Walker, node: Node) -> Expression | None:
    """An expression and the semicolon after it."""
    return walker.visit(node.child(0))


def any_value(walker: Walker, node: Node) -> Expression | None:
    """A union of types, or any other node whose value may be that of each part."""
    return either(*walker.visit_all(node.named_children))


def value_of(child: Child) -> Handler:
    """A wrapper, of which only one child is visited."""
    pick = picker(child)
    return lambda walker, node: walker.visit(pick(node))


# Names and members


def name(walker: Walker, node: Node) -> Expression:
    return walker.facts.use(walker.text(node), node)


def name_reference(walker: Walker, node: Node) -> Expression:
    return walker.scopes.lookup(walker.text(node))


def receiver(walker: Walker, node: Node) -> Expression | None:
    return walker.scopes.receiver()


def super_(walker: Walker, node: Node) -> Expression | None:
    return walker.scopes.super()


def member(walker: Walker, node: Node) -> Attribute:
    """`a.b`, whose first child is the owner and whose last is the name. It is not mentioned."""
    children = node.children
    return Attribute(walker.visit(children[0]), walker.text(children[-1]))


def mentioned(reference: Handler) -> Handler:
    """A name or member that is read, and so may be a property, a type or a function."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        value = reference(walker, node)
        if type(value) is Attribute or (
            type(value) is Name and walker.scopes.local(value.name) is None
        ):
            walker.facts.mention(value, node)
            if walker.scopes.narrows_members:
                return walker.scopes.visible.get(walker.text(node), value)
        return value

    return lower


# Types


def generic_type(of: Child = 0, arguments: Child = -1) -> Handler:
    """`List<T>`."""
    pick_of, pick_arguments = picker(of), picker(arguments)

    def lower(walker: Walker, node: Node) -> Expression | None:
        generic, listed = walker.type_of(pick_of(node)), types_in(walker, pick_arguments(node))
        return Applied(generic, tuple(listed)) if listed else generic

    return lower


def types_in(walker: Walker, listed: Node | None) -> list[Expression | None]:
    return [walker.type_of(each) for each in parts(listed)]


def cast(value: Child = "value", type_: Child = "type", *, keeps_value: bool = True) -> Handler:
    pick_value, pick_type = picker(value), picker(type_)

    def lower(walker: Walker, node: Node) -> Typed:
        before = walker.visit(pick_value(node))
        return Typed(walker.type_of(pick_type(node)), before if keeps_value else None)

    return lower


def awaited(walker: Walker, node: Node) -> Await | None:
    value = last_value(walker, node)
    return None if value is None else Await(value)


# Literals


def scalar(walker: Walker, node: Node) -> Scalar:
    """A number, a boolean or null."""
    return Scalar(walker.text(node))


def quoted(walker: Walker, node: Node) -> Text:
    """A string without interpolation. Any prefix and the quotes are dropped."""
    return literal(unescape(between_quotes(walker.text(node))))


def raw_quoted(walker: Walker, node: Node) -> Text:
    return literal(between_quotes(walker.text(node)))


def interpolated(text: str, code: str, decode: Callable[[str], str] | None = None) -> Handler:
    """A string whose children are of the types in `text` or in `code`. Others are delimiters."""
    text_types, code_types = frozenset(text.split()), frozenset(code.split())
    decode_text = decode or unescape

    def lower(walker: Walker, node: Node) -> Expression:
        pieces: list[Expression | None] = []
        for piece in node.named_children:
            if piece.type in text_types:
                pieces.append(literal(decode_text(walker.text(piece))))
            elif piece.type in code_types:
                pieces.append(walker.visit(piece))
        return joined(pieces)

    return lower


def adjacent_strings(walker: Walker, node: Node) -> Expression:
    return joined(walker.visit_all(node.named_children))


def between_quotes(spelling: str) -> str:
    if len(spelling) > 2 and spelling[0] == spelling[-1] != spelling[1] and spelling[0] in "\"'`":
        return spelling[1:-1]
    opening = _OPENING_QUOTE.match(spelling)
    if opening is None:
        return spelling
    content, closed, _ = spelling[opening.end() :].rpartition(opening[1])
    return content if closed else spelling[opening.end() :]


def unescape(content: str) -> str:
    """Decode the escapes that most languages share. Others stay, as a pattern's `\\d` must."""
    return _ESCAPE.sub(_unescaped, content) if "\\" in content else content


def _unescaped(escape: re.Match[str]) -> str:
    if escape[4] is not None:
        return _ESCAPED.get(escape[4], escape[0])
    code = int(escape[1] or escape[2] or escape[3], 16)
    is_surrogate = 0xD800 <= code <= 0xDFFF
    return escape[0] if is_surrogate else chr(code)


# Collections


def sequence(kind: str) -> Handler:
    """A list or array literal, which is an instance of the prelude's class `kind`."""
    return lambda walker, node: collection(kind, walker.visit_all(node.named_children))


def tuple_(walker: Walker, node: Node) -> Tuple:
    return Tuple(tuple(walker.visit_all(node.named_children)))


def bracketed(items: Sequence[Expression | None]) -> Expression | None:
    """A tuple, or the one value or type in a pair of brackets."""
    return items[0] if len(items) == 1 else Tuple(tuple(items))


def mapping(kind: str) -> Handler:
    """A dictionary literal. A child that is no pair is another dictionary, merged into it."""

    def lower(walker: Walker, node: Node) -> Expression | None:
        keys, items, merged = [], [], []
        for entry in parts(node):
            if entry.type == "pair":
                keys.append(walker.field(entry, "key"))
                items.append(walker.field(entry, "value"))
            else:
                merged.append(walker.visit(entry))
        made = collection(kind, items, keys)
        return either(made, *merged) if merged else made

    return lower


def collection(
    kind: str, items: Sequence[Expression | None], keys: Sequence[Expression | None] = ()
) -> Collection:
    if len(items) > _LONGEST_TABLE:
        kept = [
            position
            for position, item in enumerate(items)
            if position < _LONGEST_TABLE or (item and type(item) not in (Text, Scalar))
        ]
        items, keys = [items[each] for each in kept], [keys[each] for each in kept if keys]
    return Collection(kind, tuple(items), tuple(keys))


def element_of(container: Expression | None) -> Part | None:
    """Any element of one of the prelude's containers."""
    return None if container is None else Part(container, ANY_POSITION)


def spread(walker: Walker, node: Node) -> Part | None:
    """`...items` inside a list."""
    return element_of(last_value(walker, node))
