"""The few symbols to know: in each file, and among all the project's types."""

from collections import Counter
from math import sqrt

from cartographer.analysis.centrality import Ranking, best_first
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.excerpts import key_symbol
from cartographer.records.graph import Symbol
from cartographer.records.map import KeySymbol

_MOST_TYPES = 8
# Without a limit, one file of syntax nodes or models would fill the list.
_MOST_TYPES_OF_A_FILE = 3
# A reader meets a private name only after the public one that uses it.
_PRIVATE_DISCOUNT = 0.3


def key_symbols(codebase: Codebase, ranking: Ranking, file: str) -> list[Symbol]:
    """A file's types and free functions, best first. A lone type comes with its methods."""
    symbols = [s for s in codebase.symbols_in[file] if s.kind != "module" and not s.test]
    symbols.sort(key=lambda symbol: -_weight(codebase, ranking, symbol))
    inside = {symbol.id for symbol in symbols}
    outermost = [symbol for symbol in symbols if symbol.owner not in inside]
    methods = [symbol for symbol in symbols if symbol.kind == "method" and symbol.owner in inside]
    # Overloads share a name, and the best of them stands for all.
    by_name: dict[str, Symbol] = {}
    for symbol in (*outermost, *methods):
        by_name.setdefault(symbol.name, symbol)
    return list(by_name.values())


def key_types(codebase: Codebase, ranking: Ranking) -> tuple[KeySymbol, ...]:
    """The types that both hold central code and are met in many other files."""
    scores = {
        symbol.id: sqrt(_weight(codebase, ranking, symbol) * len(codebase.users_of[symbol.id]))
        * sqrt(ranking.files[symbol.file])
        for symbol in codebase.graph.symbols
        if symbol.kind in TYPES and codebase.is_subject(symbol)
    }
    chosen: list[Symbol] = []
    per_file: Counter[str] = Counter()
    for key, score in best_first(scores).items():
        symbol = codebase.symbols[key]
        per_file[symbol.file] += 1
        if score and per_file[symbol.file] <= _MOST_TYPES_OF_A_FILE:
            chosen.append(symbol)
    return tuple(map(key_symbol, chosen[:_MOST_TYPES]))


def _weight(codebase: Codebase, ranking: Ranking, symbol: Symbol) -> float:
    parts = (symbol, *codebase.members_of[symbol.id])
    central = sum(ranking.symbols.get(part.id, 0) for part in parts)
    known = sqrt(1 + len(codebase.users_of[symbol.id]))
    return round(central * known * (1 if symbol.public else _PRIVATE_DISCOUNT), 9)
