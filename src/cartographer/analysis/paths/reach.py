"""The calls beneath one symbol as a tree, with how much each branch deserves a reader's time."""

from collections import defaultdict
from collections.abc import Callable
from heapq import heappop, heappush
from math import inf, log

from msgspec import Struct

from cartographer.analysis.paths.hops import Hop, Hops

# What a hop costs besides its weakness, so that the shorter of two equal routes wins.
_HOP_COST = 0.3
# The nearest symbols decide the path. The bound keeps its cost the same in any repository.
_MOST_SYMBOLS = 3000
# How much a branch's standing among its siblings counts, and how much its share of all the work.
_STANDING = 0.35
_SHARE = 0.2
_SPREAD = 0.5
# Branches that deserve less than this are never shown.
_LEAST_ATTENTION = 0.02


class Branch(Struct, eq=False, gc=False):
    symbol: str
    hop: Hop | None  # None at the root.
    parent: "Branch | None"
    work: float  # Its own substance, and its share of what it calls.
    standing: float = 1.0  # 1 along the heaviest line of calls, and less for each turn off it.
    attention: float = 1.0
    depth: int = 0


def grow(root: str, hops: Hops, substance: Callable[[str], float], deepest: int) -> list[Branch]:
    """The branches worth considering, the root first, and each one after its parent."""
    ways_in = _explore(root, hops)
    work = {symbol: substance(symbol) for symbol in ways_in}
    loads: dict[str, list[tuple[float, Hop]]] = defaultdict(list)
    for symbol, ways in reversed(ways_in.items()):
        # Work that several callers ask for is shared among them, so that none looks heavy for it.
        total = sum(hop.strength for hop in ways)
        for hop in ways:
            load = work[symbol] * hop.strength * hop.strength / total
            work[hop.call.caller] += load / hop.choices**_SPREAD
            loads[hop.call.caller].append((load, hop))

    branches = {root: Branch(root, None, None, work[root])}
    for symbol in ways_in:
        parent = branches.get(symbol)
        if parent is None or parent.depth == deepest:
            continue
        heaviest = max((load for load, _ in loads[symbol]), default=0)
        for load, hop in loads[symbol]:
            callee = hop.call.callee
            standing = parent.standing * (load / heaviest) ** _STANDING * hop.strength**0.15
            attention = standing * (load / work[root]) ** _SHARE
            rival = branches[callee].attention if callee in branches else _LEAST_ATTENTION
            if attention > rival:
                branches[callee] = Branch(
                    callee, hop, parent, work[callee], standing, attention, parent.depth + 1
                )
    return [branches[symbol] for symbol in ways_in if symbol in branches]


def _explore(root: str, hops: Hops) -> dict[str, list[Hop]]:
    """Symbols in order of nearness, each with the hops to it from nearer ones: no cycle remains."""
    costs = {root: 0.0}
    pending: dict[str, list[Hop]] = defaultdict(list)
    reached: dict[str, list[Hop]] = {}
    queue = [(0.0, root)]
    while queue and len(reached) < _MOST_SYMBOLS:
        cost, symbol = heappop(queue)
        if symbol in reached:
            continue
        reached[symbol] = pending[symbol]
        for hop in hops.out_of(symbol):
            callee = hop.call.callee
            if callee not in reached:
                pending[callee].append(hop)
                onward = cost + _HOP_COST - log(hop.strength)
                if onward < costs.get(callee, inf):
                    costs[callee] = onward
                    heappush(queue, (onward, callee))
    return reached
