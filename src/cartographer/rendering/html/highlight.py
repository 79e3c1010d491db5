"""Source excerpts as numbered lines of coloured HTML."""

from functools import cache, lru_cache
from html import escape
from itertools import islice
from textwrap import dedent
from typing import NamedTuple

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    _TokenType,
    is_token_subtype,
)
from pygments.util import ClassNotFound

from cartographer.records.map import Excerpt
from cartographer.wording.characters import printable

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


@lru_cache(maxsize=256)  # Data paths share many of their steps.
def highlight(excerpts: tuple[Excerpt, ...], marked: int | None) -> list[list[SourceLine]]:
    """The lines of each stretch, less the indentation that all of them share."""
    text = dedent("\n".join(excerpt.text for excerpt in excerpts).expandtabs(4))
    lines = map(printable, text.split("\n"))
    return [
        _numbered(excerpt, list(islice(lines, excerpt.text.count("\n") + 1)), marked)
        for excerpt in excerpts
    ]


def _numbered(excerpt: Excerpt, lines: list[str], marked: int | None) -> list[SourceLine]:
    lexer = _lexer_for(excerpt.language)
    tail = _string_tail(lexer, lines[: max(0, (marked or 0) - excerpt.line)])
    coloured = [Markup(_span(line, "literal")) for line in lines[:tail]]
    coloured += _colour(lexer, lines[tail:])
    return [SourceLine(n, html, n == marked) for n, html in enumerate(coloured, excerpt.line)]


def _string_tail(lexer: Lexer, lines: list[str]) -> int:
    """How many of the lines above the marked one finish a string that began before the excerpt.

    The marked line is code, so quotes that seem to open a string around it really close one.
    """
    text = "\n".join([*lines, "code"])
    opening = None
    for position, token, _ in lexer.get_tokens_unprocessed(text):
        if not is_token_subtype(token, String):
            opening = None
        elif opening is None:
            opening = position
    return 0 if opening is None else text.count("\n", 0, opening) + 1


def _colour(lexer: Lexer, lines: list[str]) -> list[Markup]:
    coloured = [""]
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n"):
        for index, piece in enumerate(text.split("\n")):
            if index:
                coloured.append("")
            coloured[-1] += _span(piece, _class_of(token))
    return [Markup(line) for line in coloured[: len(lines)]]


def _span(text: str, name: str) -> str:
    return f'<span class="{name}">{escape(text)}</span>' if name and text else escape(text)


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), "")


@cache
def _lexer_for(language: str) -> Lexer:
    try:
        # An excerpt of PHP has no opening tag.
        return get_lexer_by_name(language or "text", startinline=True)
    except ClassNotFound:
        return get_lexer_by_name("text")
