"""Applies the rules to code, to prose and to every string of a record."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields as fields_of
from msgspec.structs import replace

from cartographer.records.map import Excerpt, Request
from cartographer.redaction.named import named_secrets
from cartographer.redaction.shapes import shaped_secrets
from cartographer.redaction.spans import HIDDEN, hide
from cartographer.redaction.unfamiliar import (
    Vocabulary,
    random_keys,
    suspects_in_address,
    suspects_in_code,
    suspects_in_prose,
)

_Value = TypeVar("_Value")

# Fields that identify a file, a symbol or a commit. Links and queries need them exactly.
_IDENTIFIERS = frozenset(
    {
        *("file", "files", "folder", "folders", "test_file", "importer", "imported"),
        *("id", "symbol", "caller", "callee", "commit", "digest", "language"),
    }
)
# Fields that name a route, a setting or a table. Only a token inside one is hidden.
_NAMES = frozenset({"name", "path", "method", "label", "table", "fields", "area", "uses"})
_SWITCHES = frozenset({"true", "false", "yes", "no", "on", "off", "none", "null"})
_COMMANDS = frozenset({"command", "test_command"})
# A variable that is set for one command, as in `DEBUG=1 make`.
_SHELL_VARIABLE = re.compile(r"""(\w++)=([^\s"']++) """)
_NUMBERED = re.compile(r" *\d+(?:  |\|)")
# A terminal would obey these.
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_COLLECTIONS = (tuple, list, set, frozenset)
_WITHOUT_TEXT = (int, float, bool, NoneType, ...)
_REMEMBERED_STRINGS = 4096


class Redactor:
    """Hides what could be a credential, and keeps every line where it was.

    `names` gives the repository's paths and symbols, whose words are harmless.
    """

    def __init__(self, names: Callable[[], Iterable[str]] = tuple) -> None:
        self._vocabulary = Vocabulary(names)
        # A map repeats its kinds, names and sentences many times.
        self._string = lru_cache(maxsize=_REMEMBERED_STRINGS)(self._redact_string)

    def record(self, record: _Value) -> _Value:
        """A copy with every string redacted. A field that is not listed above counts as prose."""
        return cast("_Value", self._value(record, ""))

    def code(self, text: str) -> str:
        text = self.recognised(text)
        return hide(text, suspects_in_code(self._vocabulary, text))

    def prose(self, text: str) -> str:
        text = self.recognised(text)
        return hide(text, suspects_in_prose(self._vocabulary, text))

    def mixed(self, text: str) -> str:
        """Redact a text in which numbered lines are code and the others may be prose."""
        lines = self.code(text).split("\n")
        return "\n".join(
            line if _NUMBERED.match(line) else hide(line, suspects_in_prose(self._vocabulary, line))
            for line in lines
        )

    def recognised(self, text: str) -> str:
        """Hide only the secrets that their name or shape gives away."""
        return self._without_tokens(hide(text, named_secrets(text)))

    def _without_tokens(self, text: str) -> str:
        return hide(text, chain(shaped_secrets(text), random_keys(self._vocabulary, text)))

    def _value(self, value: Any, field: str) -> Any:
        if isinstance(value, str):
            return self._string(value, field)
        if isinstance(value, Struct):
            changes = self._changes(value)
            return replace(value, **changes) if changes else value
        if isinstance(value, _COLLECTIONS):
            return type(value)([self._value(each, field) for each in value])
        if isinstance(value, dict):
            return {self._value(key, "name"): self._value(each, key) for key, each in value.items()}
        if not value or isinstance(value, int | float):
            return value
        return dataclasses.replace(value, **self._changes(value))

    def _changes(self, record: object) -> dict[str, Any]:
        if isinstance(record, Excerpt):
            return {"text": self.code(_without_control_codes(record.text))}
        changes = {}
        kind: type = type(record)
        for field in _fields_with_text(kind):
            if not (value := getattr(record, field)):
                continue
            if field == "default" and isinstance(value, str) and hasattr(record, "name"):
                redacted = self._default(record.name, value)
            else:
                redacted = self._value(value, field)
            if field == "address" and isinstance(record, Request):
                redacted = hide(redacted, suspects_in_address(self._vocabulary, redacted))
            if redacted != value:
                changes[field] = redacted
        return changes

    def _redact_string(self, text: str, field: str) -> str:
        if field in _IDENTIFIERS:
            return text
        text = _without_control_codes(text)
        if field in _NAMES:
            return self._without_tokens(text)
        return self._command(text) if field in _COMMANDS else self.prose(text)

    def _command(self, command: str) -> str:
        """The variables in front of a command are judged as settings are."""
        variables, position = "", 0
        while found := _SHELL_VARIABLE.match(command, position):
            variables += f"{found[1]}={self._default(found[1], found[2])} "
            position = found.end()
        return variables + self.prose(command[position:])

    def _default(self, setting: str, default: str) -> str:
        """A setting's default is judged as the assignment that it stands for."""
        if default.lower() in _SWITCHES:
            return default
        assignment = '{} = "{}"'.format(setting, re.sub(r'["\\\n]', "", default))
        redacted = self.code(assignment)
        shown = self._string(default, "default")
        # A URL keeps its host when it loses its password.
        is_hidden_in_part = HIDDEN in shown and not redacted.endswith(f'"{HIDDEN}"')
        return shown if redacted == assignment or is_hidden_in_part else HIDDEN


@cache
def _fields_with_text(kind: type) -> list[str]:
    """The fields of a record, less those whose type leaves nothing to redact."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else fields_of(kind)
    return [field.name for field in fields if _may_hold_text(field.name, field.type)]


def _may_hold_text(field: str, annotation: object) -> bool:
    if annotation is str:
        return field not in _IDENTIFIERS
    if get_origin(annotation) in (tuple, Union, UnionType):
        return any(_may_hold_text(field, part) for part in get_args(annotation))
    return get_origin(annotation) is not Literal and annotation not in _WITHOUT_TEXT


def _without_control_codes(text: str) -> str:
    return _CONTROL_CODE.sub("\ufffd", text)
