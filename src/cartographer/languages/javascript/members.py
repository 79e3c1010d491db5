"""`this`, members, computed keys, and the patterns that unpack objects and arrays."""

from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Defined,
    Expression,
    Imported,
    Matching,
    Name,
    Part,
    Receiver,
    Typed,
    either,
)
from cartographer.records.keys import ANY_ENTRY, ANY_KEY

_SPECIAL_MEMBERS = frozenset({"prototype", "constructor", "exports", DEFAULT})
_PLAIN_KEYS = ("property_identifier", "private_property_identifier", "number")
_DOTTED = ("identifier", "member_expression")

_Unpacked = Iterator[tuple[Node | None, Expression | None]]


def this(walker: ScriptWalker, node: Node | None = None) -> Expression | None:
    if not isinstance(walker.this, int):
        return walker.this
    walker.scopes.bind("this", scope=walker.this)
    return Name("this", walker.this)


def name_reference(walker: ScriptWalker, node: Node) -> Name:
    """A name that is called. What a type test has proved of it does not matter there."""
    return Name(walker.text(node), walker.scopes.index)


def member_reference(walker: ScriptWalker, node: Node) -> Expression | None:
    children = node.children
    of, name = walker.visit(children[0]), walker.text(children[-1])
    return _member(of, name) if name in _SPECIAL_MEMBERS else Attribute(of, name)


def member(walker: ScriptWalker, node: Node) -> Expression | None:
    value = member_reference(walker, node)
    if type(value) is Attribute:
        if value.of is None:
            return None
        walker.facts.mention(value, node)
    narrowed = walker.scopes.visible
    return narrowed.get(walker.text(node), value) if narrowed else value


def _member(of: Expression | None, name: str) -> Expression | None:
    if name == "prototype":
        return Typed(of)
    if name == "constructor":
        return ClassOf(of)
    if name == "exports" and type(of) is Name and of.name == "module":
        return Attribute(Defined(0), DEFAULT)
    if name == DEFAULT and type(of) is Imported:
        return of
    return Attribute(of, name)


# Computed keys


def subscript(walker: ScriptWalker, node: Node) -> Expression | None:
    return subscript_of(walker, walker.field(node, "object"), walker.child(node, "index"))


def subscript_of(
    walker: ScriptWalker, of: Expression | None, index: Node | None
) -> Expression | None:
    if type(of) is Attribute and of.name == "env" and index is not None:
        # `env[name]` is recorded as a call, so that rules can read the variable's name.
        return walker.facts.operator(of, "[]", index, walker.visit(index))
    name = key(walker, index)
    if of is None or index is None:
        return None
    if name.isdecimal():
        return Part(of, int(name[:3]))
    if prefix := _literal_start(walker, index):
        return Matching(of, prefix)
    return entry(walker, of, name) if name.startswith("[") else Attribute(of, name)


def key(walker: ScriptWalker, node: Node | None) -> str:
    """The member that a key names. One held in a constant, as symbols are, is `[constant]`."""
    if node is None:
        return ANY_KEY
    kind, spelling = node.type, walker.text(node)
    if kind in _PLAIN_KEYS:
        return spelling
    if kind == "string":
        return spelling[1:-1]
    if kind == "computed_property_name":
        return key(walker, node.named_child(0))
    walker.visit(node)
    head = spelling.partition(".")[0]
    is_constant = head.isidentifier() and head != "this" and walker.scopes.local(head) is None
    return f"[{spelling}]" if is_constant and kind in _DOTTED else ANY_KEY


def entry(walker: ScriptWalker, of: Expression | None, name: str) -> Expression | None:
    return either(Attribute(of, stored_under(walker, of, name)), Attribute(of, ANY_KEY))


def stored_under(walker: ScriptWalker, of: Expression | None, name: str) -> str:
    """The member that a key stands for. A computed key stands for every entry of a known object.

    It does not for a parameter, or a generic helper such as `copy(a, b)` would mix all objects.
    """
    if name != ANY_KEY:
        return name
    root = of
    while type(root) is Attribute or type(root) is Typed:
        root = root.of
    if type(root) is Name:
        variable = walker.scopes.local(root.name)
        is_known = variable is None or Defined in map(type, variable.values)
    else:
        is_known = type(root) is Defined or (type(root) is Receiver and root is not of)
    return ANY_ENTRY if is_known else name


def _literal_start(walker: ScriptWalker, index: Node) -> str:
    """The fixed start of a computed name, as in `"visit" + kind` or its template form."""
    if index.type == "template_string":
        return walker.text(index)[1:-1].partition("${")[0]
    left = walker.child(index, "left")
    return walker.text(left)[1:-1] if left is not None and left.type == "string" else ""


# Patterns


def object_pattern(walker: ScriptWalker, node: Node, whole: Expression | None) -> _Unpacked:
    for part in parts(node):
        if part.type == "rest_pattern":
            yield part, whole
        elif part.type == "pair_pattern":
            name = key(walker, walker.child(part, "key"))
            yield walker.child(part, "value"), _unpacked(walker, whole, name, part)
        else:
            name = walker.text(walker.child(part, "left") or part)
            yield part, _unpacked(walker, whole, name, part)


def _unpacked(
    walker: ScriptWalker, whole: Expression | None, name: str, at: Node
) -> Expression | None:
    """`const { b } = x.a` reads `x.a.b`, as if it were written out."""
    value = whole and _member(whole, name)
    if type(whole) is Attribute and value:
        walker.facts.mention(value, at)
    return value


def array_pattern(walker: ScriptWalker, node: Node, whole: Expression | None) -> _Unpacked:
    # Commas are counted, since a position may be left empty.
    position = 0
    for child in node.children:
        position += child.type == ","
        if child.type == "rest_pattern":
            yield child, whole
        elif child.is_named and not child.is_extra:
            yield child, whole and Part(whole, position)
