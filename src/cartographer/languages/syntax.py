"""Parsing, and the small questions that every lowering asks of a syntax tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import cast

from tree_sitter import Language, Node, Parser
from tree_sitter_language_pack import SupportedLanguage, get_language

_ERROR_ID = 0xFFFF


def parse(grammar: str, source: bytes, first_row: int = 0) -> Node:
    """Parse a file, or a fragment that starts at a row of its file, counted from 0."""
    tree = _parser(grammar).parse(source)
    shifted = tree.root_node_with_offset(0, (first_row, 0)) if first_row else None
    return shifted or tree.root_node


def source_of(root: Node) -> str:
    """A tree's text with one character for each byte, so that the nodes' offsets apply to it."""
    # A root starts after any leading space.
    space = ("\n" * root.start_point[0]).ljust(root.start_byte)[: root.start_byte]
    return space + (root.text or b"").decode("latin-1")


def text(node: Node | None) -> str:
    if node is None:
        return ""
    return (node.text or b"").decode()


def line(node: Node) -> int:
    return node.start_point[0] + 1


def end_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column or node.start_point[0] == row else row


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    if node is None or not node.named_child_count:
        return []
    children = node.named_children
    # Few nodes hold a comment, and looking for one is cheaper than copying the list.
    for child in children:
        if child.is_extra:
            return [each for each in children if not each.is_extra]
    return children


def split(nodes: Iterable[Node]) -> list[list[Node]]:
    """The runs of siblings between commas, without comments. A comma in brackets splits nothing."""
    runs: list[list[Node]] = [[]]
    depth = 0
    for node in nodes:
        kind = node.type
        depth += (kind == "(") - (kind == ")")
        if kind == "," and not depth:
            runs.append([])
        elif not node.is_extra:
            runs[-1].append(node)
    return [run for run in runs if run]


def first(node: Node | None, *types: str) -> Node | None:
    """The first child of one of these types."""
    if node is None:
        return None
    # This is the hottest helper, and a loop takes half the time of a generator.
    for child in node.children:
        if child.type in types:
            return child
    return None


def descendants(root: Node, *types: str) -> Iterator[Node]:
    """The outermost nodes of these types beneath a node, in source order."""
    pending = root.children[::-1]
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        else:
            pending += node.children[::-1]


def operation(node: Node) -> tuple[Node | None, str, Node | None]:
    """A binary operation's left side, operator and right side."""
    children = node.children
    if len(children) == 3:
        left, sign, right = children
        return left, sign.type, right
    # Only where comments or errors lie between them are the three worth finding by name.
    field = node.child_by_field_name
    return field("left"), text(field("operator")), field("right")


@cache
def field_ids(grammar: str) -> Mapping[str, int]:
    """A grammar's fields by name. One that it lacks is 0, which no child has."""
    language = _language(grammar)
    numbers = range(1, language.field_count + 1)
    return defaultdict(int, {language.field_name_for_id(each) or "": each for each in numbers})


def node_types(grammar: str) -> dict[int, str]:
    """A grammar's types of node, by their `kind_id`."""
    language = _language(grammar)
    numbers = (*range(language.node_kind_count), _ERROR_ID)
    return {number: language.node_kind_for_id(number) or "" for number in numbers}


@cache
def _parser(grammar: str) -> Parser:
    return Parser(_language(grammar))


@cache
def _language(grammar: str) -> Language:
    # The pack's copies of these grammars reject some current syntax.
    if grammar == "php":
        import tree_sitter_php

        return Language(tree_sitter_php.language_php())
    if grammar == "swift":
        import tree_sitter_swift

        return Language(tree_sitter_swift.language())
    if grammar == "scala":
        import tree_sitter_scala

        return Language(tree_sitter_scala.language())
    return get_language(cast(SupportedLanguage, grammar))
