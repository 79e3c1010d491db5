"""Tells whether a model's edit has broken a file's syntax."""

import ast
import json
import warnings
from collections.abc import Callable

import tomli

from cartographer import languages

# These parsers are stricter than a grammar that is made to recover, and they name the cause.
_STRICT_PARSERS: dict[str, Callable[[str], object]] = {
    ".py": ast.parse,
    ".json": lambda text: json.loads(text or "{}"),
    ".toml": tomli.loads,
}


def added_syntax_error(path: str, before: str, after: str) -> str | None:
    """The error that an edit adds. A parser counts only if it accepted the file before."""
    suffix = languages.suffix_of(path)
    if (parse := _STRICT_PARSERS.get(suffix)) and not _parse_error(parse, before):
        return _parse_error(parse, after)
    if not (name := languages.Conventions().language_of(path)):
        return None
    lower = languages.load(name).lower
    try:
        is_broken = lower(suffix, after).has_errors and not lower(suffix, before).has_errors
    except RecursionError:
        return "it is nested too deeply"
    return f"the file no longer parses as {name}; check brackets and quotes" if is_broken else None


def _parse_error(parse: Callable[[str], object], text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            parse(text)
    except SyntaxError as error:
        return f"{error.msg}, at line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
    return None
