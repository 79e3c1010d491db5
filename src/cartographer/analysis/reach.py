"""How much of the project's code can run once a symbol is called.

Exact answers would cost a search for each symbol. Instead, a fixed number of evenly spaced lines
stand for the whole, and each symbol holds those that it reaches as the bits of one integer.
"""

from collections.abc import Iterable

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.records.graph import Symbol

# This many give a share to within about a percent.
_SAMPLES = 2048


class Reach:
    """Estimates the share of the project's lines that a symbol can reach by calls."""

    def __init__(self, codebase: Codebase) -> None:
        import networkx as nx  # A query on an unchanged repository never needs it.

        self._codebase = codebase
        self._bits = bits = _sample_lines(codebase)
        # A symbol that leads nowhere reaches only its own lines.
        leads_to = {key: targets for key, targets in codebase.leads_to.items() if targets}
        calls: nx.DiGraph[str] = nx.DiGraph()
        calls.add_nodes_from(leads_to)
        calls.add_edges_from(
            (key, target) for key in leads_to for target in leads_to[key] if target in leads_to
        )
        # Tarjan's algorithm gives each component after those that it leads to.
        for component in nx.strongly_connected_components(calls):
            reached = 0
            for member in component:
                reached |= bits[member]
                for target in leads_to[member]:
                    reached |= bits[target]
            for member in component:
                bits[member] = reached

    def share(self, symbols: Iterable[Symbol]) -> float:
        """The share of the code that these reach together. A type stands for all its methods."""
        bits = 0
        for symbol in symbols:
            for part in self._parts(symbol):
                bits |= self._bits[part.id]
        return bits.bit_count() / _SAMPLES

    def _parts(self, symbol: Symbol) -> list[Symbol]:
        if symbol.kind not in TYPES:
            return [symbol]
        types = [symbol, *(self._codebase.symbols[base] for base in symbol.bases)]
        return [symbol, *(member for t in types for member in self._codebase.members_of[t.id])]


def _sample_lines(codebase: Codebase) -> dict[str, int]:
    """The bits of the sampled lines that lie in each symbol."""
    total = sum(codebase.subject_lines.values())
    bits = dict.fromkeys(codebase.symbols, 0)
    lines = first = 0
    for symbol, size in codebase.subject_lines.items():
        lines += size
        if (end := lines * _SAMPLES // total) > first:
            bits[symbol] = (1 << end) - (1 << first)
            first = end
    return bits
