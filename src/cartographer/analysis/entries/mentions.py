"""Which names a project shows to its users, in its README, guides, examples and tests."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import (
    PROSE_SUFFIXES,
    read_document,
    read_readme,
    words_typed_after,
)

# A name counts only where it is written as code, since many are also ordinary words.
_NAME_IN_CODE = re.compile(r"\b(?:(?<=[.`@<(])\w+|\w++(?=[(`<{]|::|\.\w))")
_NAME_CALLED = re.compile(r"\b\w+(?=\(|::)")
_GUIDE = re.compile(r"quick.?start|getting.?started|tutorial|intro|overview|usage|basics", re.I)

# The more prominent a text is, the more it says about what users meet first.
_README_WEIGHT = 3.0
_GUIDE_WEIGHT = 2.0
_EXAMPLE_WEIGHT = 2.0
_TEST_WEIGHT = 1.5
# The shares hardly change beyond this many files of a kind, and reading them all is slow.
_SAMPLE_FILES = 40
_SAMPLE_CHARACTERS = 10_000


class Mentions:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def weight(self, name: str) -> float:
        return self._weights.get(name, 0)

    def is_in_readme(self, text: str) -> bool:
        return text in self._readme

    def is_called_in_readme(self, name: str) -> bool:
        return name in self._called_in_readme

    def times_typed_in_readme(self, program: str) -> int:
        return len(words_typed_after(program, self._readme))

    @cached_property
    def _readme(self) -> str:
        return read_readme(self._codebase, self._codebase.focus)

    @cached_property
    def _called_in_readme(self) -> set[str]:
        return set(_NAME_CALLED.findall(self._readme))

    @cached_property
    def _weights(self) -> dict[str, float]:
        tree = self._codebase.tree
        paths = [p for p in tree.paths if p.endswith(PROSE_SUFFIXES) and _GUIDE.search(p)]
        weights: dict[str, float] = {}
        for weight, texts in (
            (_README_WEIGHT, [self._readme]),
            (_GUIDE_WEIGHT, [read_document(tree, path) for path in _sample(paths)]),
            (_EXAMPLE_WEIGHT, self._code("example")),
            (_TEST_WEIGHT, self._code("test")),
        ):
            files = Counter(chain.from_iterable(map(_names_in_code, texts)))
            for name, count in files.items():
                weights[name] = weights.get(name, 0) + weight * count / len(texts)
        return weights

    def _code(self, role: str) -> list[str]:
        files = self._codebase.graph.files
        paths = [file.path for file in files if file.role == role and file.lines]
        return [self._codebase.tree.read(path) for path in _sample(paths)]


def _names_in_code(text: str) -> set[str]:
    # Most words are repeats, which need no search.
    words = set(text[:_SAMPLE_CHARACTERS].split())
    return set(_NAME_IN_CODE.findall(" ".join(words)))


def _sample(items: Sequence[str]) -> Sequence[str]:
    return items[:: len(items) // _SAMPLE_FILES + 1]
