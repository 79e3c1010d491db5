"""Parsing, with a second try at valid code that a grammar rejects."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from cartographer.languages.syntax import parse

Repair: TypeAlias = tuple[str, str | Callable[[str], str]]
"""A pattern, and the text or the function that replaces its one group."""


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def parse_repaired(grammar: str, text: str, repairs: Sequence[Repair]) -> Node:
    """Parse a file. If that fails, repair its code but not its comments or strings."""
    source = text.encode()
    root = parse(grammar, source)
    if not root.has_error:
        return root
    # With one character for each byte, a match has the offsets that the tree uses.
    text = source.decode("latin-1")
    edits = [edit for edit in edits_for(text, repairs) if _is_code(root, edit.start)]
    return reparsed(grammar, text, edits, root)


def reparsed(grammar: str, text: str, edits: Sequence[Edit], root: Node) -> Node:
    """The tree after the edits, unless they make it worse. `text` has one character a byte."""
    if not edits:
        return root
    return min(parse(grammar, edited(text, edits).encode("latin-1")), root, key=_damage)


def edits_for(text: str, repairs: Sequence[Repair]) -> Iterator[Edit]:
    for pattern, rewrite in repairs:
        for found in re.finditer(pattern, text, re.MULTILINE):
            yield Edit(*found.span(1), rewrite if isinstance(rewrite, str) else rewrite(found[1]))


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Every line keeps its number. Of edits that overlap, only the first is made."""
    pieces: list[str] = []
    position = 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            lost_lines = text.count("\n", start, end) - replacement.count("\n")
            pieces += (text[position:start], replacement, "\n" * lost_lines)
            position = end
    return "".join(pieces) + text[position:]


def errors_in(root: Node) -> Iterator[Node]:
    """The outermost nodes that the parser could not read, and those that it made up."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in node.children if child.has_error]


def _damage(root: Node) -> int:
    return sum(1 + error.end_byte - error.start_byte for error in errors_in(root))


def _is_code(root: Node, position: int) -> bool:
    node = root.named_descendant_for_byte_range(position, position + 1)
    return node is None or not any(word in node.type for word in ("comment", "string", "str_text"))
