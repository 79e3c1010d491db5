"""Patterns for names and paths: `*` stands for any text, and `{a,b}` for either word."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import product
from math import prod
from typing import Generic, Literal, TypeVar

from cartographer.frameworks.rules import Names

_Item = TypeVar("_Item")

_MOST_EXPANSIONS = 2000
_ANY_QUALIFIER = "*."
_SYMBOL_ID = re.compile(r"(\*|/[^:]*|\.[a-z]+)::")

Spelling = Literal["external", "written", "symbol"]
"""What a pattern is compared with: a library's qualified name, a bare name, or a symbol's id."""


class PatternTable(Generic[_Item]):
    """Finds the items whose patterns match a name, in the order in which they were given."""

    def __init__(self, entries: Iterable[tuple[str, _Item]]) -> None:
        self._exact: dict[str, list[tuple[int, _Item]]] = {}
        # By the text before the first star. Each starts with the text after the last.
        self._wild: dict[str, list[tuple[str, str, int, _Item]]] = {}
        for order, (pattern, item) in enumerate(entries):
            head, star, _ = pattern.partition("*")
            if star:
                tail = pattern.rpartition("*")[2]
                self._wild.setdefault(head, []).append((tail, pattern, order, item))
            else:
                self._exact.setdefault(pattern, []).append((order, item))
        self.open_heads = tuple(self._wild)
        self.heads = (*self._exact, *self._wild)
        self._found: dict[str, tuple[_Item, ...]] = {}

    def __bool__(self) -> bool:
        return bool(self.heads)

    def may_end_with(self, owner: str, name: str) -> bool:
        """A quick test of whether any pattern can match a name that ends in `owner.name`."""
        return (owner, name) in self._endings or (owner, "*") in self._endings

    @cached_property
    def _endings(self) -> set[tuple[str, ...]]:
        wild = [pattern for entries in self._wild.values() for _, pattern, _, _ in entries]
        endings = [pattern.split(".")[-2:] for pattern in (*self._exact, *wild) if "." in pattern]
        return {(owner, "*" if "*" in name else name) for owner, name in endings}

    def matching(self, name: str) -> tuple[_Item, ...]:
        found = self._found.get(name)
        if found is None:
            hits = dict(self._exact.get(name, ()))
            for head in filter(name.startswith, self.open_heads):
                hits |= {
                    order: item
                    for tail, pattern, order, item in self._wild[head]
                    if name.endswith(tail) and matches_glob(name, pattern)
                }
            found = self._found[name] = tuple(dict.fromkeys(hits[n] for n in sorted(hits)))
        return found


@lru_cache(maxsize=1 << 14)  # The same few names are asked about at every call site.
def matches(text: str, names: Names) -> bool:
    return any(matches_glob(text, pattern) for pattern in expand(names))


def matches_path(path: str, names: Names) -> bool:
    """A pattern for a file may match from any folder on."""
    return any(matches_glob(f"/{path}", f"*/{pattern}") for pattern in expand(names))


@cache
def expand(names: Names) -> tuple[str, ...]:
    """`a.{b,c}` as `a.b` and `a.c`."""
    if not isinstance(names, str):
        return tuple(pattern for name in names for pattern in expand(name))
    pieces = re.split(r"[{}]", names)
    choices = [piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    if prod(map(len, choices)) > _MOST_EXPANSIONS:
        raise ValueError(f"a pattern stands for more than {_MOST_EXPANSIONS:,} names")
    return tuple(map("".join, product(*choices)))


def spelled_as(spelling: Spelling, names: Names) -> list[str]:
    """The patterns that are compared with one kind of name."""
    return [pattern for kind, pattern in map(_classified, expand(names)) if kind == spelling]


def _classified(pattern: str) -> tuple[Spelling, str]:
    if _SYMBOL_ID.search(pattern):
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
