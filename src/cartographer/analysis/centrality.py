"""How much each file and symbol carries the system.

A central function is reached from the entry points and drives much other code. Being called is not
enough: that finds the plumbing. A central file holds such functions, and joins many other files.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.walks import pagerank_both_ways

# The graph misses calls that are made by name at run time, so some walks start anywhere.
_RESTARTS_ANYWHERE = 0.5

# A score is a product, and these are the powers of its factors. docs/ranking.md has the method.
_SYMBOL_LINES = 0.5
_REACHED = 0.3
_DRIVES = 0.7
_FILE_SYMBOLS = 0.5
_FILE_LINES = 0.15
_FILE_USERS = 0.35
_FILE_USES = 0.5

# Authors say in a file's name, or its folder's, whether it is the heart or something at the side.
_SIDE_WORDS = frozenset(
    {
        *("util", "utils", "utilities", "helper", "helpers", "misc", "common", "compat"),
        *("error", "errors", "exception", "exceptions", "logger", "logging", "debug", "testing"),
        *("legacy", "deprecated"),
    }
)
_SIDE_FOLDERS = frozenset({"addons", "contrib", "extensions", "extras", "plugins"})
_HEART_NAMES = frozenset({"core", "engine"})
_SIDE_DISCOUNT = 0.4
_HEART_BONUS = 1.5


class Ranking(Struct, frozen=True):
    """Scores from 0 to 1 for the map's subject, best first. What is missing scores 0."""

    files: Mapping[str, float]
    symbols: Mapping[str, float]


def rank(codebase: Codebase, entries: Sequence[Entry]) -> Ranking:
    lines = {
        symbol.id: float(codebase.own_lines[symbol.id])
        for symbol in codebase.graph.symbols
        if codebase.is_subject(symbol)
    }
    starts = _restarts(codebase, entries, list(lines))
    # Walking from every line up to its callers credits each function with the code beneath it.
    reached, drives = pagerank_both_ways(codebase.call_weights, forward=starts, backward=lines)
    symbols = {
        key: size**_SYMBOL_LINES * reached[key] ** _REACHED * drives[key] ** _DRIVES
        for key, size in lines.items()
    }
    return Ranking(best_first(_score_files(codebase, symbols)), best_first(symbols))


def best_first(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores as shares of the best, rounded so that no machine's arithmetic shows."""
    top = max(scores.values(), default=0) or 1
    shares = {key: round(score / top, 9) for key, score in scores.items()}
    return dict(sorted(shares.items(), key=lambda item: (-item[1], item[0])))


def _restarts(
    codebase: Codebase, entries: Sequence[Entry], symbols: Sequence[str]
) -> dict[str, float]:
    """Where execution starts: the nth entry point has 1/n of the first one's weight."""
    restarts = dict.fromkeys(symbols, _RESTARTS_ANYWHERE / max(1, len(symbols)))
    total = sum(1 / place for place in range(1, len(entries) + 1))
    for place, entry in enumerate(entries, 1):
        doors = [entry.symbol] if entry.kind == "api" else entry.symbols
        if entry.symbol.kind in TYPES:
            doors += [member for member in codebase.members_of[entry.symbol.id] if member.public]
        for door in doors:
            if door.id in restarts:
                restarts[door.id] += (1 - _RESTARTS_ANYWHERE) / (place * total * len(doors))
    return restarts


def _score_files(codebase: Codebase, symbols: Mapping[str, float]) -> dict[str, float]:
    users = Counter(used for files in codebase.files_used_by.values() for used in files)
    scores = {}
    for path in codebase.subject:
        own = [symbol for symbol in codebase.symbols_in[path] if symbol.id in symbols]
        defined = sum(codebase.own_lines[symbol.id] for symbol in own if symbol.kind != "module")
        scores[path] = (
            sum(symbols[symbol.id] for symbol in own) ** _FILE_SYMBOLS
            * (1 + defined) ** _FILE_LINES
            * (1 + users[path]) ** _FILE_USERS
            * (1 + len(codebase.files_used_by[path])) ** _FILE_USES
            * _by_name(path)
        )
    return scores


def _by_name(path: str) -> float:
    *folders, name = path.rsplit(".", 1)[0].split("/")
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", " ".join([*folders[-1:], name]))}
    if words & _SIDE_WORDS or _SIDE_FOLDERS.intersection(folders):
        return _SIDE_DISCOUNT
    return _HEART_BONUS if _HEART_NAMES.intersection([*folders, name]) else 1
