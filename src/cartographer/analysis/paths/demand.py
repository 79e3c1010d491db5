"""Which of a project's many commands and routes its users need most."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.documents import PROSE_SUFFIXES, read_document, words_typed_after
from cartographer.analysis.names import name_words, short_name, stem, word_set
from cartographer.records.graph import Symbol
from cartographer.records.layout import EntryKind

# A command is common if many documents type it, and more so if they are read first.
_INTRODUCTORY = re.compile(r"^readme|quick.?start|getting.?started|tutorial|intro|overview", re.I)
_INTRODUCTORY_WEIGHT = 3
_PAST = re.compile(r"change|history|news|release", re.I)
_MOST_DOCUMENTS = 100
_MOST_PROGRAMS = 3
# Most tools exist for one of these commands, and a list is the plainest way through the others.
# Each counts as one more document.
_EVERYDAY = word_set("build install list run serve")

# These words name no resource: they say where an address is mounted, or that it has a form.
_MOUNTS = re.compile(r"api|v\d+|new|create|index")
_FIXED_PART = re.compile(r"[\w.-]+")
_ROUTE = re.compile(r"(?:(?P<method>[A-Z]+)\S* )?(?P<address>.*)", re.DOTALL)
# Every application has accounts, so their routes say least about this one.
_HOUSEKEEPING = word_set("""
    account admin auth authenticate health login logout manage oauth password register session
    settings signin signup token user users
""")
_HOUSEKEEPING_SHARE = 0.15
# Reading and creating come before changing and deleting.
_LATER_METHODS = ("PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_LATER_METHOD_SHARE = 0.4


class Demand:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def for_handler(self, kind: EntryKind, name: str) -> float:
        """A positive number by which to compare routes, or commands, with each other."""
        if kind == "routes":
            return self._for_route(name)
        return 1 + sum(map(self._for_command, name.split())) if kind == "commands" else 1

    def among(self, commands: Sequence[Symbol]) -> list[int]:
        """The demand for each function of a menu, by its file's name or by its own last word."""
        labels = [
            {stem(symbol.file).replace("_", "-"), *name_words(short_name(symbol))[-1:]}
            for symbol in commands
        ]
        # What most of them are called, such as `run`, is not what a user types to choose one.
        counts = Counter(label for own in labels for label in own)
        telling = ([word for word in own if counts[word] <= len(commands) / 2] for own in labels)
        return [max(map(self._for_command, own), default=0) for own in telling]

    def _for_command(self, word: str) -> int:
        """How many documents type the word after the program's name."""
        return self._typed[word] + (word in _EVERYDAY)

    def _for_route(self, route: str) -> float:
        """How many routes share the resource at which this one ends, less if it is auxiliary.

        `POST /books` ends at what the application is about. `POST /books/{id}/export` does not.
        """
        method, parts = parse_route(route)
        resources = _resources(parts)
        demand = max(1, self._resource_counts[resources[-1]]) / len(resources) if resources else 1
        if is_housekeeping(route):
            demand *= _HOUSEKEEPING_SHARE
        return demand * (_LATER_METHOD_SHARE if method in _LATER_METHODS else 1)

    @cached_property
    def _resource_counts(self) -> Counter[str]:
        routes = {start.name for start in self._codebase.graph.starts if start.kind == "routes"}
        return Counter(name for route in routes for name in _resources(parse_route(route)[1]))

    @cached_property
    def _typed(self) -> Counter[str]:
        codebase = self._codebase
        starts = (start for start in codebase.graph.starts if start.kind == "program")
        named = (
            s.name for s in starts if s.name and codebase.symbols[s.symbol].file in codebase.subject
        )
        programs = list(dict.fromkeys(named))[:_MOST_PROGRAMS]
        typed: Counter[str] = Counter()
        for path in self._documents() if programs else ():
            text = read_document(codebase.tree, path)
            words = {word for name in programs for word in words_typed_after(name, text)}
            typed.update(
                dict.fromkeys(words, _INTRODUCTORY_WEIGHT if _INTRODUCTORY.search(path) else 1)
            )
        return typed

    def _documents(self) -> list[str]:
        paths = [
            path
            for path in self._codebase.tree.paths
            if path.endswith(PROSE_SUFFIXES)
            and is_within(path, self._codebase.focus)
            and not _PAST.search(path)
        ]
        paths.sort(key=lambda path: (not _INTRODUCTORY.search(path), path.count("/")))
        return paths[:_MOST_DOCUMENTS]


def parse_route(route: str) -> tuple[str, list[str]]:
    """The first method, which may be empty, and the parts of the address."""
    parsed = _ROUTE.fullmatch(route)
    assert parsed
    return parsed["method"] or "", parsed["address"].strip("/").split("/")


def is_housekeeping(name: str) -> bool:
    return not _HOUSEKEEPING.isdisjoint(name_words(name))


def is_fixed(part: str) -> bool:
    """Whether a part of an address is typed as it stands, and is no parameter."""
    return bool(_FIXED_PART.fullmatch(part))


def _resources(parts: Sequence[str]) -> list[str]:
    return [part.lower() for part in parts if is_fixed(part) and not _MOUNTS.fullmatch(part)]
