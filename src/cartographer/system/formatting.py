"""Format strings, filled with the texts of their arguments."""

import re
from collections.abc import Callable
from itertools import count

from cartographer.records.endpoints import UNKNOWN

Argument = Callable[[int | str], str]

# `%s`, `%05d`, `%(name)s`, `%<name>s`, `%1$s` and `%[1]s`.
_PRINTF = re.compile(r"%%|%(?:[(<](\w+)[)>]|(\d+)\$|\[(\d+)\])?[-+#0 ]?\d*(?:\.\d+)?[a-zA-Z]")
# `{}`, `{0}`, `{name}` and `{name:>8}`.
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)(?:[.!:,\[][^{}]*)?\}")
# `${key}`, `${key:default}` and the expression `#{...}`, with no other of them inside.
_SETTING = re.compile(r"([$#])\{([^{}:]*)(?::([^{}]*))?\}")
_DEEPEST_SETTING, _LONGEST_SETTING = 5, 4000


def fill_printf(template: str, argument: Argument) -> str:
    positions = count()

    def fill(field: re.Match[str]) -> str:
        if field[0] == "%%":
            return "%"
        number = field[2] or field[3]
        return argument(field[1] or (max(int(number[:4]) - 1, 0) if number else next(positions)))

    return _PRINTF.sub(fill, template)


def fill_braces(template: str, argument: Argument) -> str:
    positions = count()

    def fill(field: re.Match[str]) -> str:
        key = field[1]
        if key is None:
            return field[0][0]
        return argument(int(key[:4]) if key.isdecimal() else key or next(positions))

    return _BRACES.sub(fill, template)


def fill_settings(template: str, setting: Callable[[str], str | None]) -> str:
    """A setting's value, like a default, may itself name settings."""

    def fill(field: re.Match[str]) -> str:
        options = (setting(field[2]), field[3]) if field[1] == "$" else ()
        return next((each for each in options if each is not None), UNKNOWN)

    for _ in range(_DEEPEST_SETTING):
        template = _SETTING.sub(fill, template)[:_LONGEST_SETTING]
    return _SETTING.sub(UNKNOWN, template)
