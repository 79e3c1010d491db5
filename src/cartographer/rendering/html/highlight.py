"""Source excerpts as numbered lines of coloured HTML."""

from functools import cache
from textwrap import dedent
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype
from pygments.util import ClassNotFound

from cartographer.records.map import Excerpt

# A few colours are calmer than one for each kind of token.
_CLASSES = (
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "literal"),
    (Number, "literal"),
    (Name.Function, "defined"),
    (Name.Class, "defined"),
    (Name.Decorator, "keyword"),
)


class SourceLine(NamedTuple):
    number: int
    html: Markup
    is_marked: bool


def highlight(excerpt: Excerpt, marked: int | None) -> list[SourceLine]:
    lines = dedent(excerpt.text.expandtabs(4)).split("\n")
    # An excerpt may begin inside a string or comment, which would turn the colours inside out.
    # The marked line is code, so the colouring starts afresh there.
    restart = max(0, marked - excerpt.line) if marked else 0
    lexer = _lexer(excerpt.language)
    coloured = _colour(lexer, lines[:restart]) + _colour(lexer, lines[restart:])
    return [SourceLine(n, html, n == marked) for n, html in enumerate(coloured, excerpt.line)]


def _colour(lexer: Lexer, lines: list[str]) -> list[Markup]:
    coloured = [""]
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n"):
        name = next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), "")
        for index, piece in enumerate(text.split("\n")):
            if index:
                coloured.append("")
            safe = str(escape(piece))
            coloured[-1] += f'<span class="{name}">{safe}</span>' if name and piece else safe
    return [Markup(line) for line in coloured[: len(lines)]]


@cache
def _lexer(language: str) -> Lexer:
    try:
        # An excerpt of PHP has no opening tag.
        return get_lexer_by_name(language or "text", startinline=True)
    except ClassNotFound:
        return get_lexer_by_name("text")
