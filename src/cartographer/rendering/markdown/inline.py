"""Markdown in which the repository's text stays text, for GitHub and for MkDocs alike."""

import re

from cartographer.rendering.prose import one_line, spans
from cartographer.wording.characters import printable

# Every dialect reads a backslash before these. An underscore inside a word marks nothing.
_BACKSLASHED = re.compile(r"[\\`*\[\]{}]|(?<![^\W_])_|_(?![^\W_])|#(?=\s|#|$)")
# Only some dialects read one before these, so they become entities. The last two start a bare link.
_ENTITIES = re.compile(r"[<>~$|]|&(?=#?\w+;)|:(?=//)|(?<=www)\.", re.IGNORECASE)
_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_UNMENTIONED = str.maketrans({"@": "@\u200b", "#": "#\u200b"})
_LIST_MARKER = re.compile(r"^(\d*)([-+]|(?<=\d)[.)])(?=[\s-]|$)")


def prose(text: str, *, quiet: bool = False) -> str:
    """Prose as Markdown. With `quiet`, an `@name` or `#123` in it notifies nobody."""
    marked = "".join(
        code(part) if is_code else _escape(part.translate(_UNMENTIONED) if quiet else part)
        for part, is_code in _joined(text)
    )
    return _LIST_MARKER.sub(r"\1\\\2", marked)


def literal(text: str) -> str:
    """Text in which not even backticks mean anything."""
    return _escape(one_line(text))


def code(text: str) -> str:
    text = printable(" ".join(text.splitlines()))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def link(label: str, url: str) -> str:
    return f"[{label}]({url})" if url else label


def _joined(text: str) -> list[tuple[str, bool]]:
    """The spans, with touching code joined, since touching fences would read as a longer one."""
    parts: list[tuple[str, bool]] = []
    for part, is_code in spans(text):
        if is_code and parts and parts[-1][1]:
            part = parts.pop()[0] + part
        parts.append((part, is_code))
    return parts


def _escape(text: str) -> str:
    text = _ENTITIES.sub(lambda match: _NAMED.get(match[0], f"&#{ord(match[0])};"), text)
    return _BACKSLASHED.sub(r"\\\g<0>", text)
