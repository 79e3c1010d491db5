"""What every kind of first change has in common."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.scoring import Features, scorer
from cartographer.records.graph import Symbol
from cartographer.records.map import Excerpt, FirstChange, Place

# Code of about this many lines shows a whole pattern, and is read in a minute.
_IDEAL_LINES = 18
_EXCERPT_LINES = 14
# The best of a kind are enough to choose from, and each may cost a search of the tests.
_SHORTLIST = 40


class Candidate(NamedTuple):
    kind: str  # It is a feature too.
    features: Features
    write: Callable[[], FirstChange | None]  # None if a closer look rules it out.

    @property
    def score(self) -> float:
        return scorer("changes").score({self.kind: 1, **self.features})

    def with_features(self, **features: float) -> "Candidate":
        return self._replace(features={**self.features, **features})


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def shortlist(candidates: Iterable[Candidate]) -> list[Candidate]:
    return best_first(candidates)[:_SHORTLIST]


def length(symbol: Symbol) -> int:
    return symbol.end_line - symbol.line + 1


def awkward_size(*symbols: Symbol) -> float:
    """0 at the ideal length, and near 1 for a one-liner or for pages of code."""
    lines = sum(map(length, symbols))
    return 1 - min(lines, _IDEAL_LINES) / max(lines, _IDEAL_LINES)


def place_of(symbol: Symbol) -> Place:
    return Place(symbol.file, symbol.line)


def opening_of(codebase: Codebase, symbol: Symbol) -> Excerpt:
    after = min(_EXCERPT_LINES, symbol.end_line - symbol.line)
    return excerpt(codebase, symbol.file, symbol.line, len(symbol.decorators), after)
