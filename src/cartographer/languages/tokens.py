"""The tokens of a file, without whatever a formatter may change."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages import TABLE, suffix_of, syntax
from cartographer.records.tokens import Token

# These mix several syntaxes, so they are only split at spaces and punctuation.
_MIXED = (".vue", ".svelte", ".astro", ".ipynb")
_WORD_OR_SIGN = re.compile(r"\w+|[^\s,;'\"]")

_OPTIONAL = frozenset({"", ",", ";", "\\"})
_QUOTES = frozenset({'"', "'", "string_start", "string_end"})
_GROUPS = frozenset({"parenthesized_expression", "parenthesized_type"})
# A formatter may put these in parentheses, which gives them another type.
_BARE_TUPLES = {"expression_list": "tuple", "pattern_list": "tuple_pattern"}
# Here a semicolon is no mere end of a statement: `vec![0; 5]` is not `vec![0, 5]`.
_SEMICOLON_COUNTS = ("token_tree", "array_expression", "for_statement", "for_clause")
_STRING_PIECES = ("string_fragment", "escape_sequence")
_ESCAPE = re.compile(r"""\\(["'])|(\\.)""")
_DECORATORS = frozenset(
    {"decorator", "annotation", "marker_annotation", "attribute_item", "attribute_list"}
)
_IMPORTS = frozenset(
    {
        *("import_statement", "import_from_statement", "import_declaration", "import_header"),
        *("use_declaration", "namespace_use_declaration", "using_directive", "preproc_include"),
        *("package_declaration", "package_header", "package_clause"),
    }
)
# The compiler obeys these comments.
_DIRECTIVES = ("//go:",)


class _Visit(NamedTuple):
    node: Node
    parent: str = ""
    depth: int = 0
    is_import: bool = False
    is_decorator: bool = False
    word: str = ""  # If given, it stands in for the node's own words.


def tokens_of(path: str, language: str, text: str) -> list[Token]:
    suffix = suffix_of(path)
    if language not in TABLE or suffix in _MIXED:
        lines = enumerate(text.split("\n"), start=1)
        return [Token(n, word) for n, line in lines for word in _WORD_OR_SIGN.findall(line)]
    root = syntax.parse("tsx" if suffix == ".tsx" else language, text.encode(errors="replace"))
    tokens: list[Token] = []
    decorating: list[Token] = []
    for visit, word in _words(root):
        token = Token(syntax.line(visit.node), word, visit.parent, visit.depth, visit.is_import)
        if visit.is_decorator:
            decorating.append(token)
        else:
            tokens += [*(each._replace(line=token.line) for each in decorating), token]
            decorating = []
    return tokens + decorating


def _words(root: Node) -> Iterator[tuple[_Visit, str]]:
    pending = [_Visit(root)]
    while pending:
        visit = pending.pop()
        node = visit.node
        if visit.word:
            yield visit, visit.word
            continue
        if _is_remark(node, visit.parent):
            continue
        children = node.children
        if not children or _has_own_text(node, children):
            if word := _spelling(node):
                yield visit, word
        elif node.type in _GROUPS:
            pending += (visit._replace(node=child) for child in node.named_children[::-1])
        else:
            is_import = visit.is_import or node.type in _IMPORTS
            is_decorator = visit.is_decorator or node.type in _DECORATORS
            kind = _BARE_TUPLES.get(node.type, node.type)
            inner = kind, visit.depth + 1, is_import, is_decorator
            pending += (_Visit(part, *inner, word) for part, word in _parts(node, children)[::-1])


def _parts(node: Node, children: list[Node]) -> list[tuple[Node, str]]:
    """The children in one of the spellings that formatters choose among, each with its stand-in."""
    parts = [(child, "") for child in children]
    match node.type:
        case "expression_list" | "pattern_list":
            return [(children[0], "("), *parts, (children[-1], ")")]
        case "string" if _is_plain_string(node):
            return [parts[0], (node, _unescaped(syntax.text(node)[1:-1])), parts[-1]]
        case "pair" if _is_plain_string(children[0]):
            return [(children[0], syntax.text(children[0])[1:-1]), *parts[1:]]
        case "arrow_function":
            return [(child, _sole_parameter(child)) for child in children]
        case "array" | "array_pattern":
            # A comma that follows no element leaves a hole, as in `[, second]`.
            holes = {b for a, b in pairwise(children) if b.type == "," and a.type in ("[", ",")}
            return [(child, "," if child in holes else "") for child in children]
        case kind if kind in _SEMICOLON_COUNTS:
            return [(child, ";" if child.type == ";" else "") for child in children]
    return parts


def _is_plain_string(node: Node) -> bool:
    """Whether it is a string of JavaScript's, whose text is split at each escape."""
    pieces = node.named_children if node.type == "string" else []
    is_quoted = bool(pieces) and node.children[0].type in _QUOTES
    return is_quoted and all(piece.type in _STRING_PIECES for piece in pieces)


def _sole_parameter(node: Node) -> str:
    name = syntax.text(node).strip("(), \t\r\n") if node.type == "formal_parameters" else ""
    return name if name.replace("$", "_").isidentifier() else ""


def _unescaped(text: str) -> str:
    """Which quotes need a backslash depends on those around the string."""
    return _ESCAPE.sub(lambda escape: escape[1] or escape[2], text)


def _is_remark(node: Node, parent: str) -> bool:
    """Whether a node is a comment, or a string that stands alone as Python's docstrings do."""
    if "comment" in node.type:
        return not syntax.text(node).startswith(_DIRECTIVES)
    is_statement = parent in ("module", "block")
    if is_statement and node.type == "expression_statement" and node.child_count == 1:
        node = node.children[0]
    return is_statement and node.type == "string" and syntax.first(node, "string_start") is not None


def _has_own_text(node: Node, children: list[Node]) -> bool:
    """Some grammars give a string nodes for its escapes, and none for the text between them."""
    if "string" not in node.type or node.type == "concatenated_string":
        return False
    return sum(child.end_byte - child.start_byte for child in children) < len(node.text or b"")


def _spelling(node: Node) -> str:
    word = syntax.text(node)
    if node.type in _QUOTES:
        return word.rstrip("\"'") + '"'  # A prefix such as Python's `f` remains.
    if node.type == "string_content":
        return _unescaped(word)
    if node.type == "jsx_text":
        return " ".join(word.split())
    is_layout = node.type == "line_continuation" or (
        not node.is_named and word.strip() in _OPTIONAL
    )
    return "" if is_layout else word
