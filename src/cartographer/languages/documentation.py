"""The first paragraph of a docstring or documentation comment."""

import re

from tree_sitter import Node

from cartographer.languages.syntax import text

_LONGEST = 400

# Each pattern opens with a fixed character, to which a search skips quickly.
_OPENING_MARK = re.compile(r"\n[ \t]*(?:/\*+!?|//[/!]?|\*+(?!/)|#+)")
_CLOSING_MARK = re.compile(r"\*\**/[ \t]*$", re.MULTILINE)
# A blank line, a tag such as `@param` or `:param x:`, or an underline ends the paragraph.
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|@\w|:\w[\w ]*:\s|[-=~^]{3,})")
_NOT_PROSE = re.compile(r"@\w|\W*$")
# A licence or a directive has one of these within so many characters of its start.
_BOILERPLATE = re.compile(r"copyright|spdx-|licen[sc]ed (?:under|to)|eslint|go:build")
_BOILERPLATE_REACH = 80


def first_paragraph(documentation: str) -> str:
    paragraph = _PARAGRAPH_END.split(documentation.strip(), maxsplit=1)[0]
    words = " ".join(paragraph.split())
    # Cutting between words keeps a secret whole, so that redaction still recognises it.
    return words if len(words) <= _LONGEST else words[:_LONGEST].rpartition(" ")[0]


def comment_text(comment: str) -> str:
    """A comment's first paragraph, or nothing if it is a licence or a directive."""
    paragraph = first_paragraph(_CLOSING_MARK.sub("", _OPENING_MARK.sub("\n", f"\n{comment}")))
    telltale = _BOILERPLATE.search(paragraph.lower())
    is_boilerplate = telltale is not None and telltale.start() <= _BOILERPLATE_REACH
    return "" if is_boilerplate or _NOT_PROSE.match(paragraph) else paragraph


def comment_above(node: Node) -> str:
    """The first paragraph of the comments that stand directly above a node."""
    comments: list[str] = []
    row = node.start_point[0]
    above = node.prev_sibling
    while above is not None and "comment" in above.type and above.end_point[0] >= row - 1:
        row = above.start_point[0]
        comment, above = above, above.prev_sibling
        trails_code = above is not None and above.end_point[0] == row and above.end_point[1] > 0
        if not trails_code:
            comments.append(text(comment).rstrip())
    return comment_text("\n".join(reversed(comments))) if comments else ""
