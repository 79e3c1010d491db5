"""The method behind each ranked decision: named features, weighed by one linear scorer.

weights.toml has a table for each decision, written by benchmarks/fit.py. lexicon.toml has the
word lists that features read. docs/scoring.md describes both.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import log1p
from typing import Any, TypeVar

import tomli

Features = Mapping[str, float]
"""What is known of one candidate, with each value near the range 0 to 1. A missing one is 0."""

_Candidate = TypeVar("_Candidate")


class Scorer:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum(weights.get(name, 0.0) * value for name, value in features.items() if value)

    def rank(self, candidates: Mapping[_Candidate, Features]) -> dict[_Candidate, float]:
        """Each candidate's score, the best first. Equals keep their order."""
        scores = [(each, self.score(features)) for each, features in candidates.items()]
        return dict(sorted(scores, key=lambda pair: -pair[1]))

    def reasons(self, features: Features) -> list[str]:
        """The features that speak for a candidate, the strongest first."""
        shares = {name: self.weights.get(name, 0.0) * value for name, value in features.items()}
        return sorted((name for name in shares if shares[name] > 0), key=lambda n: -shares[n])


@cache
def scorer(decision: str) -> Scorer:
    return Scorer(_read("weights.toml")[decision])


@cache
def lexicon(name: str) -> frozenset[str]:
    """A word list, named by its table and key: `lexicon("steps.actions")`."""
    table, key = name.split(".")
    return frozenset(_read("lexicon.toml")[table][key].split())


def log_share(value: float, largest: float) -> float:
    """A count on a logarithmic scale from 0 to 1, so that projects of all sizes compare."""
    return log1p(value) / log1p(largest) if largest > 0 else 0.0


@cache
def _read(name: str) -> dict[str, Any]:
    return tomli.loads(files(__name__).joinpath(name).read_text(encoding="utf-8"))
