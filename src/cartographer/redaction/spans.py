"""Replaces parts of a text with the redaction mark."""

import re
from collections.abc import Iterable

HIDDEN = "[redacted]"

Span = tuple[int, int]


def hide(text: str, spans: Iterable[Span]) -> str:
    """The text with a mark on each line of each span. Spans may overlap."""
    pieces = []
    position = 0
    for start, end in sorted(spans):
        if end > position:
            secret = text[max(start, position) : end]
            pieces += [text[position:start], re.sub(r"\S[^\n]*", HIDDEN, secret)]
            position = end
    return "".join(pieces) + text[position:] if pieces else text


def lowered(text: str) -> str:
    """The text in lower-case ASCII, with every character at its old offset."""
    return text.encode("ascii", errors="replace").decode().lower()
