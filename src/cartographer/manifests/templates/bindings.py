"""The methods that attributes such as `data-action` and `wire:click` name."""

import re
from collections.abc import Iterator
from functools import cache

from cartographer.manifests.templates.syntaxes import binders
from cartographer.manifests.templates.tokens import Tokens
from cartographer.records.templates import Binding


def may_bind(attribute: str) -> bool:
    return _any_attribute().fullmatch(attribute) is not None


def bindings_in(path: str, attribute: str, value: str, line: int) -> Iterator[Binding]:
    for binder in binders() if may_bind(attribute) else ():
        place = re.search(binder.template, path)
        if place and re.fullmatch(binder.attribute, attribute):
            for found in re.finditer(binder.value, value):
                file = binder.file.format_map(place.groupdict() | found.groupdict())
                # Stimulus writes a folder's slash as two dashes.
                yield Binding(file.replace("--", "/"), found["method"], line)


def bindings_in_code(path: str, tokens: Tokens, line: int) -> Iterator[Binding]:
    """A helper takes attributes as keywords, as in `data: { action: "menu#open" }`."""
    for index, token in enumerate(tokens):
        if token.kind == "group":
            yield from bindings_in_code(path, token.inner, line)
        elif token.kind == "string" and index > 1 and tokens[index - 1].text in (":", "=>"):
            yield from bindings_in(path, tokens[index - 2].text, token.text, line)


@cache
def _any_attribute() -> re.Pattern[str]:
    return re.compile("|".join(binder.attribute for binder in binders()))
