"""The comments that describe a definition or a file."""

import re
from itertools import pairwise

from tree_sitter import Node

from cartographer.languages.documentation import comment_above, comment_text
from cartographer.languages.syntax import end_line, line, text

# The nodes between a definition and the statement or member that its comment stands above.
_HOLDERS = frozenset(
    {
        *("export_statement", "ambient_declaration", "expression_statement", "pair"),
        *("lexical_declaration", "variable_declaration", "variable_declarator"),
        *("assignment_expression", "field_definition", "public_field_definition"),
        *("arguments", "call_expression", "parenthesized_expression", "as_expression"),
        *("satisfies_expression", "non_null_expression"),
    }
)
_SIGNATURES = ("function_signature", "method_signature")
_FILE_TAG = re.compile(r"@file(overview)? ")


def documentation(node: Node) -> str:
    """The comment above a definition, its decorators or the first of its overloads."""
    while (parent := node.parent) is not None and parent.type in _HOLDERS:
        if node.type == "pair":
            break
        node = parent
    while (above := node.prev_named_sibling) is not None:
        if above.type == "comment":
            return comment_above(node)
        declaration = above.child_by_field_name("declaration") or above
        if above.type != "decorator" and declaration.type not in _SIGNATURES:
            return ""
        if node.type in _SIGNATURES and _name(above) != _name(node):
            return ""
        node = above
    return ""


def file_comment(root: Node) -> str:
    """An opening comment, unless it stands directly above a definition and so describes that."""
    lines: list[str] = []
    for node, after in pairwise(root.children):
        if node.type == "comment":
            lines.append(_FILE_TAG.sub("", text(node)))
            if line(after) > end_line(node) + 1 or after.type == "import_statement":
                if doc := comment_text("\n".join(lines)):
                    return doc
                lines = []
        elif node.type != "hash_bang_line" and not text(node).startswith("use ", 1):
            break
    return ""


def _name(node: Node) -> str:
    return text(node.child_by_field_name("name"))
