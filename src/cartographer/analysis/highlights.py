"""Chooses the key symbols of each file, and the key types of the project."""

from collections import Counter
from math import sqrt

from cartographer.analysis.centrality import Ranking, best_first
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.excerpts import key_symbol
from cartographer.records.graph import Symbol
from cartographer.records.map import KeySymbol

_MOST_TYPES = 8
_MOST_ENTITIES = 6
# Where fewer of the files than this use the database, as in a framework, it is not the subject.
_LEAST_SHARE_USING_DATA = 0.025
# Without a limit, one file of syntax nodes or models would fill the list.
_MOST_TYPES_OF_A_FILE = 3
# Symbols that score less than this share of the best are minor.
_LEAST_SHARE_OF_BEST = 0.08
_LEAST_SHARE_OF_BEST_TYPE = 0.04
# A record type may hold little code and be used everywhere, so size counts for less than use.
_CODE_POWER = 0.3
# A reader meets a private name only after the public one that uses it.
_PRIVATE_DISCOUNT = 0.3


def key_symbols(codebase: Codebase, ranking: Ranking, file: str) -> list[Symbol]:
    """A file's main types and functions, then its methods and the rest, each best first."""
    symbols = [s for s in codebase.symbols_in[file] if s.kind != "module" and not s.test]
    inside = {symbol.id for symbol in symbols}
    weights = {
        symbol.id: _weight(codebase, ranking, symbol)
        for symbol in symbols
        if symbol.kind == "method" or symbol.owner not in inside
    }
    least = _LEAST_SHARE_OF_BEST * max(weights.values(), default=0)
    symbols = [symbol for symbol in symbols if symbol.id in weights]
    symbols.sort(key=lambda s: (s.owner in inside or weights[s.id] < least, -weights[s.id]))
    # Overloads share a name, and the best of them stands for all.
    by_name: dict[str, Symbol] = {}
    for symbol in symbols:
        by_name.setdefault(symbol.name, symbol)
    return list(by_name.values())


def key_types(codebase: Codebase, ranking: Ranking) -> tuple[KeySymbol, ...]:
    """The domain's words, and then the central types. Each name appears once."""
    by_name: dict[str, KeySymbol] = {}
    for symbol in (*_main_entities(codebase), *_central_types(codebase, ranking)):
        by_name.setdefault(symbol.symbol, symbol)
    return tuple(by_name.values())[:_MOST_TYPES]


def _main_entities(codebase: Codebase) -> list[KeySymbol]:
    users = {access.file for access in codebase.graph.accesses}
    if len(users) < _LEAST_SHARE_USING_DATA * len(codebase.subject):
        return []
    entities = codebase.shared(Entities)
    main = map(entities.described, list(entities.weights)[:_MOST_ENTITIES])
    return [KeySymbol(each.file, each.name, each.line, "class", each.summary) for each in main]


def _central_types(codebase: Codebase, ranking: Ranking) -> list[KeySymbol]:
    """The types that both hold central code and are used by many other files."""
    scores = {
        symbol.id: (_weight(codebase, ranking, symbol) * ranking.files[symbol.file]) ** _CODE_POWER
        * sqrt(len(codebase.users_of[symbol.id]) + len(codebase.subclasses_of[symbol.id]))
        for symbol in codebase.subject_symbols
        if symbol.kind in TYPES and not _is_local(codebase, symbol)
    }
    chosen: list[Symbol] = []
    per_file: Counter[str] = Counter()
    for key, score in best_first(scores).items():
        symbol = codebase.symbols[key]
        per_file[symbol.file] += 1
        if score >= _LEAST_SHARE_OF_BEST_TYPE and per_file[symbol.file] <= _MOST_TYPES_OF_A_FILE:
            chosen.append(symbol)
    return list(map(key_symbol, chosen))


def _is_local(codebase: Codebase, symbol: Symbol) -> bool:
    return symbol.owner is not None and codebase.symbols[symbol.owner].kind not in TYPES


def _weight(codebase: Codebase, ranking: Ranking, symbol: Symbol) -> float:
    central = ranking.symbols.get(symbol.id, 0)
    for member in codebase.members_of.get(symbol.id, ()):
        central += ranking.symbols.get(member.id, 0)
    known = sqrt(1 + len(codebase.users_of.get(symbol.id, ())))
    return central * known * (1 if symbol.public else _PRIVATE_DISCOUNT)
