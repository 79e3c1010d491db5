"""Valid Dart that the grammar rejects or misreads."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from cartographer.languages.lowering.repairs import (
    Edit,
    Repair,
    edits_for,
    errors_in,
    parse_repaired,
    reparsed,
)
from cartographer.languages.syntax import source_of

_TYPE = r"(?:[\w$]++\.)?[_$]*+[A-Z]\w*+(?:<.{1,99}>)?"

_REPAIRS: Sequence[Repair] = (
    (r"^(library;)", ""),
    # A pattern without fields, as in `case Loading():`. The tree shows the rarer ones.
    (rf"(?:\bcase|\|\||[{{,])\s*{_TYPE}\(()\)(?=\s*(?:=>|\|\||when ))", "_"),
    (r"\bcase\b[^:;\n]{1,200}\(()\)(?=:|\))", "_"),
    # An element that is left out when it is null, as in `[a, ?b]`.
    (r"[\[{,:)\s](\?)[\w(]", ""),
    # A member of the expected type, as in `color: .red`.
    (r"((?:[(\[{,:=]|=>|\|\||\? |\b(?:case|return|const))\s*)\.[A-Za-z_]", "{}_".format),
    # A label before a loop.
    (r"^[ \t]*(\w+:)\s+(?:while|do)\b", ""),
    # Separators between digits, and a symbol for an operator.
    (r"(?<![\w$])(\d[^\W_]*+_\w++)", "0"),
    (r"(#(?:\[\]=?|[-+*/<>=]+))[,)]", "#a"),
    # An assignment through `!` in a cascade.
    (r"\.\.\w[^=!\n]{0,99}+(!)[^=\n]{0,99} = ", ""),
    # A field without a body of its own.
    (r"\b(external|abstract) (?!.{0,99}\bclass )[^;(){}]{1,200}+;", ""),
    # A record type that starts a declaration is taken for the arguments of an annotation above it.
    (r"@\w+()\s+\(", "()"),
    # A word that is a keyword only in a declaration, as an argument's label.
    (r"[(,]\s*(get|set):", "{}_".format),
)
# `show<bool>(x)` may be read as two comparisons, with no error. `show<bool?>(x)` cannot be.
_GENERIC_CALL = ((r"()>(?<=\w>)>*\(", "?"), (r"(void)>+\(", "Null"))
# What stands before the bracket that closes type arguments, and not before that of `a>(b)`.
_TYPE_ARGUMENTS = re.compile(r"<[\w$<>,.?\s]*\Z")
_LONGEST_TYPE_ARGUMENTS = 200


def parse_dart(text: str) -> Node:
    root = parse_repaired("dart", text, _REPAIRS)
    source = source_of(root)
    return reparsed("dart", source, list(_misread(root, source)), root)


def _misread(root: Node, source: str) -> Iterator[Edit]:
    """The repairs that only the tree can place."""
    for edit in edits_for(source, _GENERIC_CALL):
        node = root.named_descendant_for_byte_range(edit.end, edit.end + 1)
        if node is not None and node.type in ("relational_operator", "shift_operator"):
            earliest = max(0, edit.start - _LONGEST_TYPE_ARGUMENTS)
            if _TYPE_ARGUMENTS.search(source, earliest, edit.start):
                yield edit
    # The grammar makes up a field for a pattern that has none.
    for error in errors_in(root):
        if error.is_missing and source.startswith("()", error.start_byte - 1):
            yield Edit(error.start_byte, error.start_byte, "_")
