"""The types that JSDoc comments state."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cartographer.records.expressions import Applied, Attribute, Expression, Name, Typed, either

# Only types that name a class can lead to a call, and those have a capital letter.
_TAG = re.compile(rb"@(param|returns?|type) \{([^{}()A-Z\n]*[A-Z][^{}()\n]*)\}(?: \[?([\w$]+))?")
_OPTION = re.compile(r"([A-Z][\w.]*?)(?:\.?<([^<>]*)>|(\[\])|(?![\w.]))")
_TYPEDEF = re.compile(rb"""@typedef \{import\(["'](.+?)["']\)(?:\.(\w+))?(?:<.*>)?\} (\w+)""")
_IMPORT = re.compile(rb"""@import (?:(\w+)|\{([^{}]*)\}) from ["'](.+?)["']""")

# A project states the same few types again and again.
_options_in = lru_cache(maxsize=4096)(_OPTION.findall)

# What a comment says a function returns, or a variable holds, stands under these keys.
RETURNED, HELD = "<returned>", "<held>"


class TypeImport(NamedTuple):
    name: str
    module: str
    member: str


def stated_types(source: bytes) -> dict[int, dict[str, str]]:
    """For each line below a comment, the types that it gives to parameters and the like."""
    stated: dict[int, dict[str, str]] = {}
    line, end = 2, 0
    for tag in _TAG.finditer(source):
        if tag.start() >= end:
            start, end = end, source.find(b"*/", tag.end())
            if end < 0:
                break
            line += source.count(b"\n", start, end)
        kind, name = tag[1], tag[3] or b""
        key = name.decode() if kind == b"param" else HELD if kind == b"type" else RETURNED
        stated.setdefault(line, {})[key] = tag[2].decode()
    return stated


def value_of(stated: str, scope: int) -> Expression | None:
    """A value of a stated type. Comments can be stale, so it adds to what the code shows."""
    kind = _type(stated, scope)
    return kind and Typed(kind)


def _type(stated: str, scope: int) -> Expression | None:
    options = []
    for name, arguments, is_array in _options_in(stated):
        head, _, member = name.partition(".")
        kind: Expression = Attribute(Name(head, scope), member) if member else Name(head, scope)
        if arguments:
            kind = Applied(kind, tuple([_type(each, scope) for each in arguments.split(",")]))
        options.append(Applied(Name("Array", 0), (kind,)) if is_array else kind)
    return options[0] if len(options) == 1 else either(*options)


def type_imports(source: bytes) -> Iterator[TypeImport]:
    for module, member, name in _TYPEDEF.findall(source):
        yield TypeImport(name.decode(), module.decode(), member.decode() or "default")
    for default, listed, module in _IMPORT.findall(source):
        if default:
            yield TypeImport(default.decode(), module.decode(), "default")
        for words in (item.replace("*", "").split() for item in listed.decode().split(",")):
            if words:
                yield TypeImport(words[-1], module.decode(), words[0])
