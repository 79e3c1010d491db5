"""Rust's attributes, as decorators.

The grammar leaves their arguments as tokens. `name = value` and `name(...)` are keyword arguments,
brackets hold a collection, a lone word in lower case is text, and any other path is what it names.
"""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from cartographer.languages.rust.paths import is_function_name, resolve
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import split
from cartographer.records.expressions import Collection, Defined, Expression, Text, either
from cartographer.records.facts import Variable
from cartographer.records.keys import macro_key

_TEST = re.compile(r"#!?\[(?:(?:\w+::)*(?:test|bench)|cfg\((?:all\()?test)\b")
# These only instruct the compiler, and are left out.
_BUILT_IN = re.compile(
    "allow|warn|deny|forbid|expect|cfg|doc|inline|cold|must_use|deprecated|repr|non_exhaustive"
    "|test|ignore|should_panic|track_caller"
)
_PATH = re.compile(r"\w+(?:::\w+)*")
_DEEPEST = 8


def attributes_above(node: Node) -> list[Node]:
    found = []
    above = node.prev_sibling
    while above is not None and (above.is_extra or above.type == "attribute_item"):
        if not above.is_extra:
            found.append(above)
        above = above.prev_sibling
    return found[::-1]


def marks_test(attribute: str) -> bool:
    return _TEST.match(attribute) is not None


def decorate(walker: RustWalker, target: Defined | Variable, attributes: list[Node]) -> None:
    for attribute in attributes:
        for meta in attribute.named_children[:1]:
            _apply(walker, target, meta.children)


def _apply(walker: RustWalker, target: Defined | Variable, tokens: Sequence[Node]) -> None:
    listed = tokens[-1] if tokens and tokens[-1].type == "token_tree" else None
    name = _spelling(walker, tokens[:-1] if listed else tokens)
    if name == "cfg_attr" and listed:
        for conditional in split(listed.children[1:-1])[1:]:
            _apply(walker, target, conditional)
    elif _PATH.fullmatch(name) and not _BUILT_IN.fullmatch(name):
        *owner, last = name.split("::")
        at = tokens[0]
        decorator = resolve(walker, [*owner, macro_key(last)], at)
        if listed:
            entries = list(_entries(walker, listed))
            positional = [value for key, value in entries if not key]
            decorator = walker.facts.call(
                decorator, positional, at, "decorator", _keywords(entries)
            )
        walker.facts.decorate(target, decorator, at)


def _keywords(entries: list[tuple[str, Expression | None]]) -> dict[str, Expression | None]:
    """A keyword may be repeated, as in `method = "GET", method = "HEAD"`."""
    keywords: dict[str, Expression | None] = {}
    for key, value in entries:
        if key:
            keywords[key] = either(keywords.get(key), value)
    return keywords


def _entries(
    walker: RustWalker, listed: Node, depth: int = 0
) -> Iterator[tuple[str, Expression | None]]:
    """Each argument's keyword, which may be empty, and its value."""
    for tokens in split(listed.children[1:-1]) if depth < _DEEPEST else ():
        if len(tokens) > 2 and tokens[1].type == "=":
            yield walker.text(tokens[0]).strip('"'), _value(walker, tokens[2:], depth)
        elif len(tokens) == 2 and tokens[1].type == "token_tree":
            yield walker.text(tokens[0]), _value(walker, tokens[1:], depth)
        else:
            yield "", _value(walker, tokens, depth)


def _value(walker: RustWalker, tokens: Sequence[Node], depth: int) -> Expression | None:
    head = tokens[0]
    if len(tokens) == 1 and head.type.endswith("_literal"):
        return walker.visit(head)
    if len(tokens) == 1 and head.type == "token_tree":
        entries = list(_entries(walker, head, depth + 1))
        keys = tuple([Text(key) if key else None for key, _ in entries])
        return Collection("tuple", tuple([each for _, each in entries]), keys if any(keys) else ())
    path = _spelling(walker, tokens)
    if path.isidentifier() and is_function_name(path):
        return Text(path)
    return resolve(walker, path.split("::"), head) if _PATH.fullmatch(path) else None


def _spelling(walker: RustWalker, tokens: Sequence[Node]) -> str:
    return "".join(map(walker.text, tokens))
