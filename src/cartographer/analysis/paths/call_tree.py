"""The calls beneath one symbol as a tree, with how much each branch deserves a reader's time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import heappop, heappush

from msgspec import Struct

from cartographer.analysis.paths.hops import Hop, Hops
from cartographer.analysis.paths.vocabulary import sets_up
from cartographer.records.graph import Symbol

# Each hop makes a route this much less likely, so that the shorter of two equal routes wins.
_HOP = 0.8
# The nearest symbols decide the path. The bound keeps its cost the same in any repository.
_MOST_SYMBOLS = 500
# These powers soften each factor, since a path multiplies a dozen of them: a hop's strength as work
# passes up through it, a branch's work beside its heaviest sibling's, and beside all the work.
_WEAKNESS = 0.5
_PRIORITY_POWER = 0.1
_SHARE = 0.2
# A site with many callees runs one at a time, yet is a larger part of the program than one call.
_RIVALRY = 0.5
# A site with more callees than this serves a whole family, such as all commands or all nodes.
_MANY = 12
# A turn into configuration or start-up keeps this much of its priority, as does all beneath it.
_SETTING_UP = 0.6
# Branches that deserve less than this are never shown.
_LEAST_ATTENTION = 0.05


class Branch(Struct, eq=False, gc=False):
    symbol: Symbol
    hop: Hop | None = None  # None at the root.
    parent: "Branch | None" = None
    depth: int = 0
    priority: float = 1.0  # 1 along the heaviest line of calls, and less for each turn off it.
    attention: float = 1.0  # The priority, lowered where little work is left.
    certainty: float = 1.0  # How surely the data comes this way, whatever work lies here.

    def lineage(self) -> Iterator["Branch"]:
        """This branch and those above it, up to the root."""
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent


_Load = tuple[float, Hop]
"""The work that a caller sets going through a hop."""


def grow(root: Symbol, hops: Hops, substance: Callable[[str], float], deepest: int) -> list[Branch]:
    """The branches worth considering, the root first."""
    ways_in = _explore(root.id, hops)
    total, loads = _share_out(ways_in, substance)
    branches = {root.id: Branch(root)}
    for symbol in ways_in:
        parent = branches.get(symbol)
        if parent is None or parent.depth == deepest:
            continue
        callees = _possible(parent, hops)
        possible = [(load, hop) for load, hop in loads[symbol] if hop.callee.id in callees]
        heaviest = max((load for load, _ in possible), default=0)
        for load, hop in possible:
            priority = parent.priority * (load / heaviest * hop.strength) ** _PRIORITY_POWER
            if load < heaviest and sets_up(hop.callee):
                priority *= _SETTING_UP
            attention = priority * min(1, load / total) ** _SHARE
            certainty = parent.certainty * hop.strength**_WEAKNESS
            branch = Branch(
                hop.callee, hop, parent, parent.depth + 1, priority, attention, certainty
            )
            # Of a function's callers, the one that is both surest and most in view shows it.
            known = branches.get(hop.callee.id)
            is_better = not known or attention * certainty > known.attention * known.certainty
            if is_better and attention > _LEAST_ATTENTION:
                branches[hop.callee.id] = branch
    return list(branches.values())


def _explore(root: str, hops: Hops) -> dict[str, list[tuple[float, Hop]]]:
    """Symbols from the nearest on, each with the hops to it from nearer ones, and their odds.

    Since no hop leads back to a nearer symbol, no cycle remains.
    """
    best = {root: 1.0}
    pending: dict[str, list[tuple[float, Hop]]] = defaultdict(list)
    reached: dict[str, list[tuple[float, Hop]]] = {}
    queue = [(-1.0, root)]
    while queue and len(reached) < _MOST_SYMBOLS:
        _, symbol = heappop(queue)
        if symbol in reached:
            continue
        reached[symbol] = pending[symbol]
        for hop in hops.out_of(symbol):
            callee = hop.callee.id
            if callee not in reached:
                odds = best[symbol] * _HOP * hop.strength
                pending[callee].append((odds, hop))
                if odds > best.get(callee, 0):
                    best[callee] = odds
                    heappush(queue, (-odds, callee))
    return reached


def _share_out(
    ways_in: dict[str, list[tuple[float, Hop]]], substance: Callable[[str], float]
) -> tuple[float, Mapping[str, Sequence[_Load]]]:
    """All the work, and each caller's loads.

    Work that several callers ask for is shared among them, so that none looks heavy for a utility.
    """
    work = {symbol: substance(symbol) for symbol in ways_in}
    loads = defaultdict(list)
    for symbol, ways in reversed(ways_in.items()):
        all_odds = sum(odds for odds, _ in ways)
        for odds, hop in ways:
            load = work[symbol] * odds / all_odds * hop.strength**_WEAKNESS
            work[hop.call.caller] += load / hop.choices**_RIVALRY
            loads[hop.call.caller].append((load, hop))
    return next(iter(work.values())), loads


def _possible(parent: Branch, hops: Hops) -> set[str]:
    """The callees that the route so far does not speak against."""
    onward = hops.out_of(parent.symbol.id)
    if not any(hop.choices > 1 or hop.supplier_files for hop in onward):
        return {hop.callee.id for hop in onward}
    route = list(parent.lineage())
    files = {branch.symbol.file for branch in route}
    # Where a site may call back into an object that is already at work, as a node calls its
    # visitor, that object is the one. So is one that was built on the way.
    at_work = {branch.symbol.owner for branch in route}
    at_work = at_work.union(*(hops.made_by(branch.symbol.id) for branch in route)) - {None}
    settled = {
        h.call.site for h in onward if h.call.rule == "override" and h.callee.owner in at_work
    }
    # One pick among very many is an example. A second pick beneath it would be mere chance.
    has_picked = any(branch.hop and branch.hop.choices > _MANY for branch in route)
    return {
        hop.callee.id
        for hop in onward
        if (hop.call.site not in settled or hop.callee.owner in at_work)
        and (not hop.supplier_files or hop.supplier_files & files)
        and not (has_picked and hop.choices > _MANY)
    }
