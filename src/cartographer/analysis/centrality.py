"""Scores how central each file and symbol is.

A central function is reached from the entry points and drives much other code. Being called is not
enough: that finds the helpers. A central file holds such functions, and links many other files.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import chain
from math import prod
from operator import itemgetter

from msgspec import Struct

from cartographer.analysis.codebase import INDEX_STEMS, TYPES, Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import is_widget
from cartographer.analysis.pagerank import pagerank

# The graph misses calls that are made by name at run time, so some walks start anywhere.
_RESTARTS_ANYWHERE = 0.5

# A score is a product, and these are the powers of its factors. docs/ranking.md has the method.
_SYMBOL_LINES = 0.5
_REACHED = 0.3
_DRIVES = 0.7
FILE_POWERS = {
    "symbols": 0.25,
    "lines": 0.3,
    "users": 0.45,
    "uses": 0.5,
    # Fundamental code tends to have a shallow path and a short name.
    "depth": -0.4,
    "words": -0.3,
    "name": 1.0,
}
# The top level is the depth of the shallowest among this many of the most central files.
_LEADING_FILES = 20
# A separate part in another language, such as a server's front end, is ranked lower. Its
# best file scores at most this share of the main part's best.
_OTHER_PART = 0.5
# With fewer of the files than this, the first entry point's language only launches the rest.
_LEAST_MAIN_SHARE = 0.1
# Scores are rounded to this many steps, so that floating-point differences cannot reorder them.
_STEPS = 1e9

# A file's name, or its folder's, often says whether it is core or peripheral.
_HELPER_WORDS = frozenset(
    {
        *("util", "utils", "utilities", "helper", "helpers", "misc", "common", "compat"),
        *("error", "errors", "exception", "exceptions", "logger", "logging", "debug", "testing"),
        *("legacy", "deprecated", "windows"),
    }
)
_EXTENSION_FOLDERS = frozenset(
    {"addons", "contrib", "extensions", "extra", "extras", "integrations", "plugins"}
)
_CORE_NAMES = frozenset({"core", "engine"})
_PERIPHERAL_DISCOUNT = 0.35
_CORE_BONUS = 1.75
# A folder's index, base or namesake is what its other files are built around.
_INDEX_BONUS = 1.25
_WORD = re.compile(r"[A-Z]?[a-z]+")


class Ranking(Struct, frozen=True):
    """Scores from 0 to 1 for the map's subject. What is missing scores 0."""

    files: Mapping[str, float]  # Best first.
    symbols: Mapping[str, float]


def rank(codebase: Codebase, entries: Sequence[Entry]) -> Ranking:
    lines = codebase.subject_lines
    starts = _restarts(codebase, entries, list(lines))
    reached = pagerank(codebase.call_weights, starts)
    # Walking from every line up to its callers credits each function with the code beneath it.
    drives = pagerank(codebase.call_weights, lines, reverse=True)
    symbols = {
        key: size**_SYMBOL_LINES * reached[key] ** _REACHED * drives[key] ** _DRIVES
        for key, size in lines.items()
    }
    files = {
        path: prod(factors[name] ** power for name, power in FILE_POWERS.items())
        for path, factors in file_factors(codebase, symbols).items()
    }
    main = _main_part(codebase, entries)
    best_main = max((files[path] for path in main), default=0)
    best_other = max((files[path] for path in files.keys() - main), default=0)
    if best_other > _OTHER_PART * best_main > 0:
        scale = _OTHER_PART * best_main / best_other
        files = {path: score * (1 if path in main else scale) for path, score in files.items()}
    return Ranking(best_first(files), _shares(symbols))


def file_factors(codebase: Codebase, symbols: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """The factors of each file's score, by the names in `FILE_POWERS`."""
    central = dict.fromkeys(codebase.subject, 0.0)
    defined = dict.fromkeys(codebase.subject, 0)
    for key, score in symbols.items():
        symbol = codebase.symbols[key]
        central[symbol.file] += score
        if symbol.kind != "module":
            defined[symbol.file] += codebase.own_lines[key]
    # The users of a header also count for the source file of the same name.
    users: Counter[str] = Counter()
    for path, count in Counter(chain.from_iterable(codebase.files_used_by.values())).items():
        stem = _stem(path)
        users[stem] = max(users[stem], count)
    leading = nlargest(_LEADING_FILES, central, key=central.__getitem__)
    top = min((path.count("/") for path in leading), default=0)
    stems = {path: _stem(path) for path in codebase.subject}
    return {
        path: {
            "symbols": central[path],
            "lines": 1 + defined[path],
            "users": 1 + users[stem],
            "uses": 1 + len(codebase.files_used_by[path]),
            "depth": 1 + max(0, path.count("/") - top),
            "words": max(1, len(_words(stem.rpartition("/")[2]))),
            "name": _name_factor(stem),
        }
        for path, stem in stems.items()
    }


def best_first(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores as shares of the best, in descending order. Ties are ordered by key."""
    return dict(sorted(sorted(_shares(scores).items()), key=itemgetter(1), reverse=True))


def _shares(scores: Mapping[str, float]) -> dict[str, float]:
    top = max(scores.values(), default=0) or 1
    return {key: round(score / top * _STEPS) / _STEPS for key, score in scores.items()}


def _restarts(
    codebase: Codebase, entries: Sequence[Entry], symbols: Sequence[str]
) -> dict[str, float]:
    """Where execution starts: the nth entry point has 1/n of the first one's weight."""
    restarts = dict.fromkeys(symbols, _RESTARTS_ANYWHERE / max(1, len(symbols)))
    total = sum(1 / place for place in range(1, len(entries) + 1))
    for place, entry in enumerate(entries, 1):
        starts = [entry.symbol] if entry.kind == "api" else entry.symbols
        if entry.symbol.kind in TYPES:
            starts += [member for member in codebase.members_of[entry.symbol.id] if member.public]
        for start in starts:
            if start.id in restarts:
                restarts[start.id] += (1 - _RESTARTS_ANYWHERE) / (place * total * len(starts))
    return restarts


def _main_part(codebase: Codebase, entries: Sequence[Entry]) -> set[str]:
    """The files in the first entry point's language, and in those that it works with."""
    files = codebase.files
    pairs = {
        (files[user].language, files[used].language)
        for user, others in codebase.files_used_by.items()
        for used in others
    }
    main = {files[entry.symbol.file].language for entry in entries[:1]}
    while joined := {one for pair in pairs if main.intersection(pair) for one in pair} - main:
        main |= joined
    part = {path for path, file in codebase.subject.items() if file.language in main}
    is_launcher = len(part) < _LEAST_MAIN_SHARE * len(codebase.subject)
    return set(codebase.subject) if is_launcher else part


def _name_factor(stem: str) -> float:
    *folders, name = stem.split("/")
    is_helper = _HELPER_WORDS & _words(" ".join([*folders[-1:], name])) or name.endswith("utils")
    is_extension = not _EXTENSION_FOLDERS.isdisjoint(
        folder.rpartition("-")[2] for folder in folders
    )
    if is_helper or is_extension or is_widget(stem):
        return _PERIPHERAL_DISCOUNT
    bonus = _CORE_BONUS if _CORE_NAMES.intersection([*folders, name]) else 1
    return bonus * (_INDEX_BONUS if name in (*INDEX_STEMS, "base", *folders[-1:]) else 1)


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0]


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}
