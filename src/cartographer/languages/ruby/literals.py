"""Strings, symbols, arrays and hashes."""

from tree_sitter import Node

from cartographer.languages.lowering import values
from cartographer.languages.lowering.builder import literal
from cartographer.languages.ruby.walker import RubyWalker
from cartographer.languages.syntax import parts, text
from cartographer.records.expressions import Container, Expression, Text, either

# Arrays, hashes and sets are all this class of the prelude.
ARRAY = "Array"

string = values.interpolated("string_content escape_sequence heredoc_content", "interpolation")
_pattern = values.interpolated("string_content escape_sequence", "interpolation", decode=str)


def symbol(walker: RubyWalker, node: Node) -> Text:
    return literal(walker.text(node).removeprefix(":"))


def regex(walker: RubyWalker, node: Node) -> Expression | None:
    """A pattern on one line is kept as text, since it may be a route's path."""
    pattern = _pattern(walker, node)
    return pattern if node.start_point[0] == node.end_point[0] else None


def heredoc(walker: RubyWalker, node: Node) -> Expression | None:
    """The grammar puts a heredoc's body after the line that opens it, at some level above."""
    tag = walker.text(node).lstrip("<~-").strip("'\"`")
    inner: Node | None = node
    while inner is not None:
        following = inner.next_named_sibling
        while following is not None:
            if following.type == "heredoc_body":
                if walker.text(following.named_children[-1]).strip() == tag:
                    return string(walker, following)
            elif following.start_point[0] > inner.end_point[0]:
                break
            following = following.next_named_sibling
        inner = inner.parent
    return None


def hash_(walker: RubyWalker, node: Node) -> Expression | None:
    entries = parts(node)
    merged = [walker.visit(entry) for entry in entries if entry.type != "pair"]
    return either(hash_of(walker, [entry for entry in entries if entry.type == "pair"]), *merged)


def hash_of(walker: RubyWalker, pairs: list[Node]) -> Expression:
    keys = [walker.field(pair, "key") for pair in pairs]
    return values.collection(ARRAY, [walker.visit(pair) for pair in pairs], keys)


def array_of(element: Expression | None) -> Container:
    return Container(ARRAY, (element,))


def word(node: Node | None) -> str:
    """The content of a symbol, or of a string without interpolation."""
    if node is None:
        return ""
    if node.type in ("simple_symbol", "hash_key_symbol", "bare_symbol", "bare_string"):
        return text(node).removeprefix(":")
    pieces = node.named_children if node.type in ("string", "delimited_symbol") else []
    return text(pieces[0]) if len(pieces) == 1 and pieces[0].type == "string_content" else ""


def words(arguments: list[Node]) -> list[str]:
    """The words among a call's arguments, and in the arrays among them."""
    groups = [parts(each) if each.type.endswith("array") else [each] for each in arguments]
    return [found for group in groups for each in group if (found := word(each))]
