"""The tags of a PHPDoc comment, and the types that they spell."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from cartographer.languages.syntax import text
from cartographer.records.expressions import Applied, Expression, Name, Signature, either

ARRAY = "tuple"

_TAG = re.compile(r"@(?:phpstan-|psalm-)?(param|return|var|property|template)[-a-z]*[ \t]+(.*)")
_VARIABLE = re.compile(r"\$(?!this\b)\w+")
_TOKEN = re.compile(r"\[\]|\$?[\w\\-]+|\S")
_ARRAYS = frozenset(
    {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
    | {"Generator", "Traversable", "Iterator"}
)
# Longer types are array shapes, which name no class. The limit also bounds the parser's recursion.
_MOST_TOKENS = 40

_Resolve = Callable[[str], Expression | None]


@dataclass
class Tags:
    comment: str = ""
    # The type of each `$name`. That of a result, or of an unnamed variable, is under "".
    types: dict[str, str] = field(default_factory=dict)
    # The text after each template's name, by that name.
    templates: dict[str, str] = field(default_factory=dict)


def tags_above(node: Node) -> Tags:
    above = node.prev_sibling
    return read_tags(text(above)) if above is not None and above.type == "comment" else Tags()


def read_tags(comment: str) -> Tags:
    tags = Tags(comment)
    for tag, rest in _TAG.findall(comment):
        if tag == "template":
            name, _, bound = rest.partition(" ")
            tags.templates[name] = bound[3:] if bound.startswith("of ") else ""
        elif tag != "return" and (variable := _VARIABLE.search(rest)):
            tags.types[variable[0]] = rest[: variable.start()] or rest[variable.end() :]
        elif tag != "param":
            tags.types[""] = rest
    return tags


def parse_type(source: str, resolve: _Resolve) -> Expression | None:
    """The type that a text starts with."""
    return _union(deque(_TOKEN.findall(source)[:_MOST_TOKENS]), resolve)


def _union(tokens: deque[str], resolve: _Resolve) -> Expression | None:
    options = [_single(tokens, resolve)]
    while _take(tokens, "|") or _take(tokens, "&"):
        options.append(_single(tokens, resolve))
    return either(*options)


def _single(tokens: deque[str], resolve: _Resolve) -> Expression | None:
    _take(tokens, "?")
    word = tokens.popleft() if tokens else ""
    found: Expression | None = None
    if word == "(":
        found = either(*_listed(tokens, ")", resolve))
    elif word.lstrip("\\") in ("callable", "Closure") and _take(tokens, "("):
        parameters = _listed(tokens, ")", resolve)
        found = Signature(parameters, _single(tokens, resolve) if _take(tokens, ":") else None)
    elif _take(tokens, "<"):
        arguments = _listed(tokens, ">", resolve)
        if word.lstrip("\\") in _ARRAYS:
            found = _array_of(arguments[-1])
        elif generic := resolve(word):
            found = Applied(generic, arguments)
            if word.endswith("Collection"):
                # A library's collection class has no source here, but iterates as an array does.
                found = either(found, _array_of(arguments[-1]))
    elif word[:1].isalpha() or word.startswith(("\\", "$this")):
        found = resolve(word)
    while _take(tokens, "[]"):
        found = _array_of(found)
    return found


def _listed(tokens: deque[str], end: str, resolve: _Resolve) -> tuple[Expression | None, ...]:
    if _take(tokens, end):
        return (None,)
    items = [_union(tokens, resolve)]
    while _take(tokens, ","):
        items.append(_union(tokens, resolve))
    if _take(tokens, end):
        return tuple(items)
    tokens.clear()
    return (None,)


def _array_of(element: Expression | None) -> Applied | None:
    return Applied(Name(ARRAY, 0), (element,)) if element else None


def _take(tokens: deque[str], token: str) -> bool:
    return bool(tokens and tokens[0] == token and tokens.popleft())
