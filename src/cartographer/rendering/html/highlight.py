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


class Stretch(NamedTuple):
    html: Markup
    next_line: int


@lru_cache(maxsize=256)  # Data paths share many of their steps.
def highlight(excerpts: tuple[Excerpt, ...], marked: int | None) -> list[Stretch]:
    """The lines of each stretch, less the indentation that all of them share."""
    text = dedent("\n".join(excerpt.text for excerpt in excerpts).expandtabs(4))
    lines = map(printable, text.split("\n"))
    return [
        _numbered(excerpt, list(islice(lines, excerpt.text.count("\n") + 1)), marked)
        for excerpt in excerpts
    ]


def _numbered(excerpt: Excerpt, lines: list[str], marked: int | None) -> Stretch:
    lexer = _lexer_for(excerpt.language)
    above = lines[: max(0, (marked or 0) - excerpt.line)]
    tail = _string_tail(lexer, above) if above else 0
    coloured = [_span(line, "literal") for line in lines[:tail]] + _colour(lexer, lines[tail:])
    html = "".join(
        f'<span class="line{" marked" * (n == marked)}" data-line="{n}">{line}\n</span>'
        for n, line in enumerate(coloured, excerpt.line)
    )
    return Stretch(Markup(html), excerpt.line + len(coloured))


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


def _colour(lexer: Lexer, lines: list[str]) -> list[str]:
    pieces = []
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n"):
        if name := _class_of(token):
            pieces.append("\n".join([_span(line, name) for line in text.split("\n")]))
        else:
            pieces.append(escape(text))
    return "".join(pieces).split("\n")[: len(lines)]


def _span(text: str, name: str) -> str:
    return f'<span class="{name}">{escape(text)}</span>' if text else ""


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
