"""Parsing, with a second try at valid code that a grammar rejects."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from tree_sitter import Node

from cartographer.languages.syntax import parse

Repair: TypeAlias = tuple[str, str | Callable[[re.Match[str]], str]]
"""A pattern and its replacement, for `re.sub`. It must keep each line at its number."""


def parse_repaired(grammar: str, text: str, repairs: Sequence[Repair]) -> Node:
    """Parse a file. If that fails, parse it with the repairs too, and take the better tree."""
    root = parse(grammar, text.encode())
    if not root.has_error:
        return root
    repaired = text
    for pattern, replacement in repairs:
        repaired = re.sub(pattern, replacement, repaired, flags=re.MULTILINE)
    if repaired == text:
        return root
    return min(parse(grammar, repaired.encode()), root, key=_damage)


def errors_in(root: Node) -> Iterator[Node]:
    """The outermost nodes that the parser could not read, and those that it made up."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in node.children if child.has_error]


def line_breaks(found: re.Match[str]) -> str:
    """The replacement that drops a match, and keeps the lines after it in place."""
    return "\n" * found[0].count("\n")


def _damage(root: Node) -> int:
    return sum(1 + error.end_byte - error.start_byte for error in errors_in(root))
