"""Finds the routes that an address can mean."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from cartographer.frameworks.patterns import matches_glob
from cartographer.records.endpoints import UNKNOWN

_Item = TypeVar("_Item")

_PARAMETER = re.compile(r"\{[^{}]*\}")
_JOINED_PREFIX = re.compile(rf"^/{UNKNOWN}(?=[A-Za-z])")
_MOST_OPTIONAL = 3
# A base that a client adds, such as `/api/v1`, has no more segments than this.
_LONGEST_BASE = 3
# How closely one segment fits. A fixed word beats a parameter.
_WORD, _STEM, _PARTLY_FIXED, _ANY, _REST = 4, 3, 2, 1, 0
# Rails and others let a client choose a format by a suffix that no route spells.
_FORMAT = re.compile(r"\.(?:json|xml|csv|atom|rss|turbo_stream)$")


class Hit(NamedTuple):
    route: int
    missing: int  # How many segments the route has in front of the address.
    closeness: tuple[int, ...]  # For each of the address's segments.


class _Node(Struct):
    """A trie of paths, read from the last segment, so that one walk also finds longer paths."""

    words: dict[str, "_Node"] = {}
    patterns: dict[str, "_Node"] = {}
    routes: list[tuple[int, int]] = []  # Each with what is missing.
    nested: list[tuple[int, int]] = []  # What is missing is no plain base.


class RouteTable:
    """An index of routes by their path's segments."""

    def __init__(self) -> None:
        self._root = _Node()
        self._open_ended: dict[str, list[tuple[int, list[str]]]] = {}  # By their first word.

    def add(self, route: int, path: str) -> None:
        # An unknown prefix that runs into a word, as in `PREFIX + "notes"`, ends in a slash.
        path = _JOINED_PREFIX.sub(f"/{UNKNOWN}/", path)
        for segments in _variants(segments_of(path.lower())):
            shapes = [_PARAMETER.sub("*", segment).replace(UNKNOWN, "*") for segment in segments]
            if segments and "{*" in segments[-1]:
                self._open_ended.setdefault(shapes[0], []).append((route, shapes[:-1]))
                continue
            node = self._root
            for taken, shape in enumerate(reversed(shapes), 1):
                children = node.patterns if "*" in shape else node.words
                node = children[shape] = children.get(shape) or _Node()
                before = segments[: len(segments) - taken]
                if len(before) <= _LONGEST_BASE and not any("{" in each for each in before):
                    node.routes.append((route, sum(each != UNKNOWN for each in before)))
                elif "*" not in shape:
                    node.nested.append((route, len(before)))
            if not segments:
                node.routes.append((route, 0))

    def find_below_resource(self, segments: Sequence[str]) -> list[Hit]:
        """The routes that end in this way after a parameter, as `/notes/{id}/edit` does."""
        reached = self._reached(segments)
        return [Hit(*route, closeness) for node, closeness in reached for route in node.nested]

    def _reached(self, segments: Sequence[str]) -> list[tuple[_Node, tuple[int, ...]]]:
        reached: list[tuple[_Node, tuple[int, ...]]] = [(self._root, ())]
        for segment in reversed(segments):
            reached = [
                (child, (fit, *closeness))
                for node, closeness in reached
                for child, fit in _children(node, segment)
            ]
        return reached

    def find(self, segments: Sequence[str]) -> list[Hit]:
        reached = self._reached(segments)
        hits = [Hit(*route, closeness) for node, closeness in reached for route in node.routes]
        for route, shapes in self._open_ended.get(segments[0] if segments else "", ()):
            fits = [_fit(shape, segment) for shape, segment in zip(shapes, segments, strict=False)]
            if len(segments) >= len(shapes) and all(fits):
                hits.append(Hit(route, 0, (*fits, *[_REST] * (len(segments) - len(shapes)))))
        return hits


def fixed_words(hit: Hit) -> int:
    return sum(fit >= _STEM for fit in hit.closeness)


def segments_of(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment and segment not in (".", "..")]


def _children(node: _Node, segment: str) -> Iterator[tuple[_Node, int]]:
    if segment in node.words:
        yield node.words[segment], _WORD
    if "." in segment and (stem := _FORMAT.sub("", segment)) != segment and stem in node.words:
        yield node.words[stem], _STEM
    for shape, child in node.patterns.items():
        if fit := _fit(shape, segment):
            yield child, fit


def _fit(shape: str, segment: str) -> int:
    if shape == "*":
        return _ANY
    if "*" in shape:
        return _PARTLY_FIXED if matches_glob(segment, shape) else 0
    return _WORD if shape == segment else 0


def _variants(segments: list[str]) -> list[list[str]]:
    """A path with and without each of its optional parameters."""
    variants: list[list[str]] = [[]]
    for segment in segments:
        is_optional = segment.endswith("?}") and len(variants) < 2**_MOST_OPTIONAL
        variants = [[*each, segment] for each in variants] + (variants if is_optional else [])
    return variants


def tied_for_best(
    items: Sequence[_Item], rank: Callable[[_Item], tuple[object, ...]]
) -> list[_Item]:
    """All the items that have the highest rank, in their order."""
    ranks = list(map(rank, items))
    best = max(ranks, default=None)
    return [item for item, each in zip(items, ranks, strict=True) if each == best]
