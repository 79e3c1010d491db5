"""Separates a template's code from its markup, so that an HTML parser can read the rest."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cartographer.manifests.templates.syntaxes import Syntax

# Unicode reserves these two for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PLACEHOLDER = re.compile(rf"{_OPEN}(\d*)\n*{_CLOSE}")
_WORD = re.compile(r"\w+(?: +(?=\())?")
_MEMBER = re.compile(r"[?!]?\.\w+")
_BRACKET_OR_STRING = re.compile(r"""[()\[\]]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
# A bracket that is still open after this many characters is taken for text.
_LONGEST_BRACKETS = 2000


class Snippet(NamedTuple):
    code: str
    line: int


class Embedding:
    """`markup` is the template with a placeholder for each snippet. Its lines keep their place."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        text = text.replace(_OPEN, " ").replace(_CLOSE, " ")
        self.snippets: list[Snippet] = []
        pieces: list[str] = []
        position, line = 0, 1
        for start, end, code in _embedded(text, syntax):
            line += text.count("\n", position, start)
            breaks = text.count("\n", start, end)
            number = "" if code is None else len(self.snippets)
            pieces += (text[position:start], _OPEN, str(number), "\n" * breaks, _CLOSE)
            if code is not None:
                self.snippets.append(Snippet(code, line))
            position, line = end, line + breaks
        self.markup = "".join([*pieces, text[position:]])

    def split(self, markup: str) -> list[str | Snippet]:
        """A piece of the markup, as its text and its snippets."""
        pieces = _PLACEHOLDER.split(markup)
        return [
            self.snippets[int(piece)] if index % 2 else piece
            for index, piece in enumerate(pieces)
            if piece
        ]


def has_snippet(markup: str) -> bool:
    return _OPEN in markup


def without_snippets(markup: str, stand_in: str) -> str:
    return _PLACEHOLDER.sub(stand_in, markup)


def _embedded(text: str, syntax: Syntax) -> Iterator[tuple[int, int, str | None]]:
    """The start, end and code of each thing that is not markup. A comment has no code."""
    opening, closings = _delimiters(syntax)
    never_closed: set[int] = set()
    position = 0
    while opened := opening.search(text, position):
        kind, position = (opened.lastindex or 1) - 1, opened.end()
        if kind == len(closings):
            position = _end_of_expression(text, position)
            yield opened.start(), position, text[opened.end() : position]
        elif kind not in never_closed and (closed := closings[kind].search(text, position)):
            is_comment = kind < len(syntax.comments)
            code = None if is_comment else text[position : closed.start()]
            position = closed.end()
            yield opened.start(), position, code
        else:
            never_closed.add(kind)


@cache
def _delimiters(syntax: Syntax) -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    """One pattern with a group for each opening, the sigil last, and a pattern for each closing."""
    pairs = (*syntax.comments, *syntax.code)
    openings = [opening for opening, _ in pairs]
    if syntax.sigil:
        # After a letter, it is part of an email address.
        openings.append(rf"{syntax.sigil}(?<!\w{syntax.sigil})(?=[\w(])")
    # Each branch starts with its own first character, so that a search can skip to the next one.
    any_opening = "|".join(f"(?:{opening})()" for opening in openings)
    return re.compile(any_opening), [re.compile(closing) for _, closing in pairs]


def _end_of_expression(text: str, position: int) -> int:
    """Where `name.member(arguments)[key]` or `(anything)` ends."""
    word = _WORD.match(text, position)
    if word is None:
        return after_brackets(text, position)
    position = word.end()
    while True:
        member = _MEMBER.match(text, position)
        end = member.end() if member else after_brackets(text, position)
        if end == position:
            return end
        position = end


def after_brackets(text: str, start: int) -> int:
    """The end of the brackets that open at `start`, or `start` if none do."""
    if not text.startswith(("(", "["), start):
        return start
    depth = 0
    for token in _BRACKET_OR_STRING.finditer(text, start, start + _LONGEST_BRACKETS):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth == 0:
            return token.end()
    return start
