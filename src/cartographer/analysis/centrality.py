"""How much each file and symbol carries the system."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.records.graph import Symbol


class Ranking(Struct, frozen=True):
    """Scores from 0 to 1 for the map's subject, best first. What is missing scores 0."""

    files: Mapping[str, float]
    symbols: Mapping[str, float]


def rank(codebase: Codebase, entry_symbols: Sequence[Symbol]) -> Ranking:
    symbols = filter(codebase.is_subject, codebase.graph.symbols)
    return Ranking(
        _best_first({path: file.lines for path, file in codebase.subject.items()}),
        _best_first({symbol.id: codebase.own_lines[symbol.id] for symbol in symbols}),
    )


def _best_first(scores: Mapping[str, float]) -> dict[str, float]:
    top = max(scores.values(), default=0) or 1
    shares = {key: round(score / top, 9) for key, score in scores.items()}
    return dict(sorted(shares.items(), key=lambda item: (-item[1], item[0])))
