"""How much each file and symbol carries the system.

A central file has substance, is reached from the entry points, and drives other code. Being used
is not enough: that finds the plumbing.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.edges import Weights
from cartographer.analysis.walks import pagerank, reversed_edges
from cartographer.records.graph import Symbol


class Ranking(Struct, frozen=True):
    """Scores from 0 to 1 for the map's subject, best first. What is missing scores 0."""

    files: Mapping[str, float]
    symbols: Mapping[str, float]


def rank(codebase: Codebase, entry_symbols: Sequence[Symbol]) -> Ranking:
    """Scores the subject. The entry symbols come best first."""
    symbols = [symbol for symbol in codebase.graph.symbols if codebase.is_subject(symbol)]
    sizes = {symbol.id: float(codebase.own_lines[symbol.id]) for symbol in symbols}
    substance = dict.fromkeys(codebase.subject, 1.0)
    for symbol in symbols:
        if symbol.kind != "module":
            substance[symbol.file] += sizes[symbol.id]
    files = _centrality(_file_edges(codebase), substance, [s.file for s in entry_symbols])
    scores = _centrality(codebase.call_weights, sizes, [s.id for s in entry_symbols])
    return Ranking(best_first(files), best_first(scores))


def _centrality(
    edges: Weights, sizes: Mapping[str, float], entries: Sequence[str]
) -> dict[str, float]:
    restarts = dict.fromkeys(sizes, 0.5 / max(1, len(sizes)))
    for entry in entries:
        if entry in restarts:
            restarts[entry] += 0.5 / len(entries)
    reached = pagerank(edges, restarts)
    drives = pagerank(reversed_edges(edges), dict.fromkeys(sizes, 1.0))
    return {node: size * sqrt(reached[node] * drives[node]) for node, size in sizes.items()}


def _file_edges(codebase: Codebase) -> Weights:
    edges: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for caller, callees in codebase.call_weights.items():
        source = codebase.symbols[caller].file
        for callee, weight in callees.items():
            if (target := codebase.symbols[callee].file) != source:
                edges[source][target] += weight
    return edges


def best_first(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores as shares of the best, rounded so that no machine's arithmetic shows."""
    top = max(scores.values(), default=0) or 1
    shares = {key: round(score / top, 9) for key, score in scores.items()}
    return dict(sorted(shares.items(), key=lambda item: (-item[1], item[0])))
