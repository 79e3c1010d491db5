"""Finds the secrets that shapes.toml describes."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
import tomli

from cartographer.redaction.spans import Span

# What a pattern may name in place of writing it out.
_FRAGMENTS = {
    "<ARGUMENT>": r"""
        (?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[({][^(){}]{0,200}+[)}]|[^,(){}"']){1,99}+,
    """.strip(),
    "<LITERAL>": r"""
        \s{0,80}+b?(?P<quote>["'])(?P<secret>(?:(?!(?P=quote))[^\n]){1,200}+)(?P=quote)
    """.strip(),
}


class Shape(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    cues: tuple[str, ...]
    pattern: str
    examples: tuple[str, ...]


@cache
def shapes() -> tuple[Shape, ...]:
    text = Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomli.loads(text)["shape"], tuple[Shape, ...])


def shaped_secrets(text: str) -> Iterator[Span]:
    # Most text holds no cue, so most patterns are never compiled.
    by_cue, lower_case = _patterns_by_cue(), text.lower()
    for pattern in {pattern for cue in by_cue if cue in lower_case for pattern in by_cue[cue]}:
        yield from (found.span("secret") for found in _compiled(pattern).finditer(text))


@cache
def _patterns_by_cue() -> dict[str, list[str]]:
    patterns: dict[str, list[str]] = {}
    for shape in shapes():
        for cue in shape.cues:
            patterns.setdefault(cue, []).append(shape.pattern)
    return patterns


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    if "(?P<secret>" not in pattern and "<LITERAL>" not in pattern:
        pattern = rf"(?<![A-Za-z0-9_-])(?P<secret>{pattern})"
    for name, fragment in _FRAGMENTS.items():
        pattern = pattern.replace(name, fragment)
    return re.compile(pattern)
