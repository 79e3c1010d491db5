"""Where each entry point's data comes in, which is where its paths start."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.records.graph import Symbol

_MOST_ENTRIES = 6
_MOST_HANDLERS = 6
_MOST_METHODS = 3
_NEXT_ENTRY = 0.8


class Origin(Struct, frozen=True):
    symbol: Symbol
    entry: Entry
    weight: float


def find_origins(codebase: Codebase, entries: Sequence[Entry], ranking: Ranking) -> list[Origin]:
    origins: dict[str, Origin] = {}
    for place, entry in enumerate(entries[:_MOST_ENTRIES]):
        for served in (entry, *entry.handlers[:_MOST_HANDLERS]):
            for symbol in _ways_in(codebase, ranking, served.symbol):
                origins.setdefault(symbol.id, Origin(symbol, served, _NEXT_ENTRY**place))
    return list(origins.values())


def _ways_in(codebase: Codebase, ranking: Ranking, symbol: Symbol) -> Iterator[Symbol]:
    if symbol.kind not in ("class", "interface"):
        yield symbol
        return
    methods = [m for m in codebase.members_of.get(symbol.id, ()) if m.kind == "method" and m.public]
    methods.sort(key=lambda method: -ranking.symbols.get(method.id, 0))
    yield from methods[:_MOST_METHODS]
