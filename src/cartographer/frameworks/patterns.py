"""Patterns for names and paths: `*` stands for any text, and `{a,b}` for either word."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, product
from math import prod
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from cartographer.frameworks.rules import Names

_Item = TypeVar("_Item")

_MOST_EXPANSIONS = 2000
_REMEMBERED_PATTERNS = 1 << 13  # A repository may bring its own, so they need a bound.
_ANY_QUALIFIER = "*."
_BRACE = re.compile(r"[{}]")
_SYMBOL_ID = re.compile(r"(\*|/[^:]*|\.[a-z]+)::")

Spelling = Literal["external", "written", "symbol"]
"""What a pattern is compared with: a library's qualified name, a bare name, or a symbol's id."""


class _Wild(Struct, Generic[_Item]):
    pattern: str
    middle: str  # The longest text between its stars, which rules out most names.
    order: int
    item: _Item


class PatternTable(Generic[_Item]):
    """Finds the items whose patterns match a name, in the order in which they were given."""

    def __init__(self, entries: Iterable[tuple[str, _Item]]) -> None:
        self._exact: dict[str, list[tuple[int, _Item]]] = {}
        # By the text before the first star, and then by the text after the last.
        self._wild: dict[str, dict[str, list[_Wild[_Item]]]] = {}
        for order, (pattern, item) in enumerate(entries):
            if "*" in pattern:
                head, *middle, tail = pattern.split("*")
                wild = _Wild(pattern, max(middle, key=len, default=""), order, item)
                self._wild.setdefault(head, {}).setdefault(tail, []).append(wild)
            else:
                self._exact.setdefault(pattern, []).append((order, item))
        self._tails = {head: tuple(by_tail) for head, by_tail in self._wild.items()}
        self.open_heads = tuple(self._wild)
        self.heads = (*self._exact, *self._wild)
        # Like `find`, for a table that is asked about the same names again and again.
        self.matching = cache(self.find)

    def __bool__(self) -> bool:
        return bool(self.heads)

    @cached_property
    def endings(self) -> dict[str, set[str]]:
        """The patterns' last words, by the word before. A word with a wildcard is stored as `*`."""
        wild = chain.from_iterable(each for head in self._wild.values() for each in head.values())
        endings: dict[str, set[str]] = {}
        for pattern in (*self._exact, *(each.pattern for each in wild)):
            if "." in pattern:
                owner, name = pattern.split(".")[-2:]
                endings.setdefault(owner, set()).add("*" if "*" in name else name)
        return endings

    def find(self, name: str) -> tuple[_Item, ...]:
        hits = self._exact.get(name, [])
        if name.startswith(self.open_heads):
            for head in filter(name.startswith, self.open_heads):
                if name.endswith(tails := self._tails[head]):
                    hits = hits + [
                        (each.order, each.item)
                        for tail in filter(name.endswith, tails)
                        for each in self._wild[head][tail]
                        if each.middle in name and matches_glob(name, each.pattern)
                    ]
        return tuple(dict.fromkeys([item for _, item in sorted(hits)])) if hits else ()


@lru_cache(maxsize=1 << 14)  # The same few names are asked about at every call site.
def matches(text: str, names: Names) -> bool:
    return bool(_table(names).find(text))


def matches_path(path: str, names: Names) -> bool:
    """A pattern for a file may match from any folder on."""
    return bool(_table(names, "*/").find(f"/{path}"))


@lru_cache(_REMEMBERED_PATTERNS)
def _table(names: Names, lead: str = "") -> PatternTable[None]:
    return PatternTable((lead + pattern, None) for pattern in expand(names))


@lru_cache(_REMEMBERED_PATTERNS)
def expand(names: Names) -> tuple[str, ...]:
    """`a.{b,c}` as `a.b` and `a.c`."""
    if not isinstance(names, str):
        return tuple(pattern for name in names for pattern in expand(name))
    pieces = _BRACE.split(names)
    choices = [piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    if prod(map(len, choices)) > _MOST_EXPANSIONS:
        raise ValueError(f"a pattern stands for more than {_MOST_EXPANSIONS:,} names")
    return tuple(map("".join, product(*choices)))


def spelled_as(spelling: Spelling, names: Names) -> Sequence[str]:
    """The patterns that are compared with one kind of name."""
    return _by_spelling(names).get(spelling, ())


@lru_cache(_REMEMBERED_PATTERNS)
def _by_spelling(names: Names) -> dict[Spelling, list[str]]:
    patterns: dict[Spelling, list[str]] = {}
    for spelling, pattern in map(_classified, expand(names)):
        patterns.setdefault(spelling, []).append(pattern)
    return patterns


def _classified(pattern: str) -> tuple[Spelling, str]:
    if "::" in pattern and _SYMBOL_ID.search(pattern):
        return "symbol", pattern
    if pattern.startswith("*"):
        return "written", pattern.removeprefix(_ANY_QUALIFIER)
    return "external", pattern


def matches_glob(text: str, pattern: str) -> bool:
    if "*" not in pattern:
        return text == pattern
    head, *middle, tail = pattern.split("*")
    if not text.startswith(head):
        return False
    rest = text[len(head) :]
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(tail)
