"""Scores how central each symbol and file is. docs/ranking.md describes the features.

A central function is reached from the entry points and drives much other code. Being called is not
enough: that finds the helpers. A central file holds such functions, and links many other files.
"""

from collections.abc import Mapping, Sequence
from math import exp, sqrt
from operator import itemgetter

from msgspec import Struct

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.file_features import describe_files
from cartographer.analysis.pagerank import call_network
from cartographer.analysis.scoring import Features, scorer

# Scores are rounded to this many steps, so that floating-point differences cannot reorder them.
_STEPS = 1e9


class Ranking(Struct, frozen=True):
    """Scores from 0 to 1 for the map's subject. What is missing scores 0."""

    files: Mapping[str, float]  # Best first.
    symbols: Mapping[str, float]


def rank(codebase: Codebase, entries: Sequence[Entry]) -> Ranking:
    drives = code_driven(codebase)
    return Ranking(score_files(codebase, entries, drives), score_symbols(codebase, entries, drives))


def score_files(
    codebase: Codebase, entries: Sequence[Entry], drives: Mapping[str, float]
) -> dict[str, float]:
    features = describe_files(codebase, entries, drives)
    return best_first({path: strength(own) for path, own in features.items()})


def score_symbols(
    codebase: Codebase, entries: Sequence[Entry], drives: Mapping[str, float]
) -> dict[str, float]:
    reached = codebase.shared(call_network).pagerank(_restarts(codebase, entries))
    sizes = codebase.subject_lines.items()
    return _shares({key: sqrt(size * reached[key] * drives[key]) for key, size in sizes})


def code_driven(codebase: Codebase) -> Mapping[str, float]:
    """Walking from every line up to its callers credits each function with the code beneath it."""
    return codebase.shared(call_network).pagerank(codebase.subject_lines, reverse=True)


def strength(features: Features) -> float:
    """The square root of a file's odds of being core. Plain odds leave all but a few near 0."""
    return exp(scorer("core_files").score(features) / 2)


def best_first(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores as shares of the best, in descending order. Ties are ordered by key."""
    return dict(sorted(sorted(_shares(scores).items()), key=itemgetter(1), reverse=True))


def _shares(scores: Mapping[str, float]) -> dict[str, float]:
    top = max(scores.values(), default=0) or 1
    return {key: round(score / top * _STEPS) / _STEPS for key, score in scores.items()}


def _restarts(codebase: Codebase, entries: Sequence[Entry]) -> dict[str, float]:
    """Half of the walks start at the entry points, the nth with 1/n of the first one's weight."""
    # The others start anywhere, since the graph misses calls that are made by name at run time.
    restarts = dict.fromkeys(codebase.subject_lines, 1 / max(1, len(codebase.subject_lines)))
    total = sum(1 / place for place in range(1, len(entries) + 1))
    for place, entry in enumerate(entries, 1):
        starts = [entry.symbol] if entry.kind == "api" else entry.symbols
        if entry.symbol.kind in TYPES:
            starts += [member for member in codebase.members_of[entry.symbol.id] if member.public]
        for start in starts:
            if start.id in restarts:
                restarts[start.id] += 1 / (place * total * len(starts))
    return restarts
