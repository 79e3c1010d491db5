"""How much of the project's code can run once a symbol is called.

Exact answers would cost a search for each symbol. Instead, a fixed number of evenly spaced lines
stand for the whole, and each symbol holds those that it reaches as the bits of one integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.records.graph import Symbol

# This many give a share to within about a percent.
_SAMPLES = 2048


class Reach:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._bits = _sample_lines(codebase)
        _spread(self._bits, _targets(codebase))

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
    own = [symbol.id for symbol in codebase.graph.symbols if codebase.is_subject(symbol)]
    total = sum(codebase.own_lines[symbol] for symbol in own)
    bits: dict[str, int] = defaultdict(int)
    lines = first = 0
    for symbol in own:
        lines += codebase.own_lines[symbol]
        end = lines * _SAMPLES // total
        bits[symbol] = (1 << end) - (1 << first)
        first = end
    return bits


def _targets(codebase: Codebase) -> dict[str, list[str]]:
    """What each symbol calls, names as a value, or defines in its own body."""
    targets = {caller: list(callees) for caller, callees in codebase.call_weights.items()}
    for reference in codebase.graph.references:
        targets.setdefault(reference.user, []).append(reference.used)
    for symbol in codebase.graph.symbols:
        if symbol.owner and codebase.symbols[symbol.owner].kind in ("function", "method"):
            targets.setdefault(symbol.owner, []).append(symbol.id)
    return targets


def _spread(bits: dict[str, int], targets: Mapping[str, Sequence[str]]) -> None:
    """Adds to each symbol the bits of all that it reaches, in one depth-first search.

    This is Tarjan's search for cycles. The members of a cycle all reach the same code.
    """
    unfinished: list[str] = []
    # The earliest place in `unfinished` that each symbol is known to lead back to.
    earliest: dict[str, float] = {"": -1}
    stack = [("", 0, iter(targets))]  # The search begins at a made-up caller of everything.

    def absorb(caller: str, target: str) -> None:
        bits[caller] |= bits[target]
        if earliest.get(target, inf) < earliest[caller]:
            earliest[caller] = earliest[target]

    while True:
        node, place, remaining = stack[-1]
        for target in remaining:
            if target in targets and target not in earliest:
                earliest[target] = len(unfinished)
                stack.append((target, len(unfinished), iter(targets[target])))
                unfinished.append(target)
                break
            absorb(node, target)
        else:
            stack.pop()
            if not stack:
                return
            if earliest[node] == place:
                for member in unfinished[place:]:
                    bits[member], earliest[member] = bits[node], inf
                del unfinished[place:]
            absorb(stack[-1][0], node)
