"""The grammar of pickers and templates, such as `/${0|path}/${@class.@name:snake}`."""

import re
from functools import cache
from typing import NamedTuple

_QUOTED = r"'[^']*'"
_WORD = rf"(?P<word>@?[\w$*<>-]+)(?:\((?P<argument>(?:{_QUOTED}|[^()'])*)\))?"
_TOKEN = re.compile(rf"(?P<separator>[.|:]?)(?:(?P<literal>{_QUOTED})|{_WORD})")
_ARGUMENT = re.compile(rf"{_QUOTED}|(?:\{{[^}}]*\}}|[^,])+")

LITERAL = "'"
"""The name of the step that gives its argument as text."""


class Step(NamedTuple):
    """A position, a key, `*` or `@word(arguments)`. A filter has the same form."""

    name: str
    arguments: tuple[str, ...] = ()


class Pick(NamedTuple):
    alternatives: tuple[tuple[Step, ...], ...]
    filters: tuple[Step, ...] = ()


@cache
def parse_picker(picker: str) -> Pick:
    pick, end = _parse(picker, 0)
    if end < len(picker):
        raise ValueError(f"cannot read {picker[end:]!r} in the picker {picker!r}")
    return pick


@cache
def parse_template(template: str) -> tuple[str | Pick, ...]:
    pieces: list[str | Pick] = []
    position = 0
    while (start := template.find("${", position)) >= 0:
        pick, end = _parse(template, start + 2)
        if not template.startswith("}", end):
            raise ValueError(f"expected `}}` at {template[end:]!r} in the template {template!r}")
        pieces += (template[position:start], pick)
        position = end + 1
    return tuple(filter(None, (*pieces, template[position:])))


def _parse(text: str, position: int) -> tuple[Pick, int]:
    alternatives: list[list[Step]] = []
    filters: list[Step] = []
    while token := _TOKEN.match(text, position):
        separator = token["separator"]
        if bool(separator) != bool(alternatives):
            break
        if token["literal"]:
            step = Step(LITERAL, (token["literal"][1:-1],))
        else:
            arguments = _ARGUMENT.findall(token["argument"] or "")
            step = Step(token["word"], tuple(each.strip("'") for each in arguments))
        if separator == ":":
            filters.append(step)
        elif separator == ".":
            alternatives[-1].append(step)
        else:
            alternatives.append([step])
        position = token.end()
    return Pick(tuple(map(tuple, alternatives)), tuple(filters)), position
