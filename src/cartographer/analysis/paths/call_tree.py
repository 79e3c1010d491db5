"""The calls beneath one symbol as a tree, without those that cannot happen on the way there."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.paths.arms import is_switched_off
from cartographer.analysis.paths.hops import Hop, Hops
from cartographer.analysis.paths.wordlists import checks_access, is_aside
from cartographer.records.graph import Call, Symbol

# The likeliest branches decide the path. The bound keeps its cost the same in any repository.
_MOST_BRANCHES = 120
# Of two routes that are equally likely, the shorter is taken.
_DETOUR = 0.8
# A function that more files than this use is a utility.
_FEW_USERS = 2


class Branch(Struct, eq=False, gc=False):
    symbol: Symbol
    hop: Hop | None = None  # None at the root.
    parent: "Branch | None" = None
    depth: int = 0
    chance: float = 1.0  # The product of the chances of the hops from the root.
    priority: float = 1.0  # The same, with each as a share of its likeliest sibling's.

    def lineage(self) -> Iterator["Branch"]:
        """This branch and those above it, up to the root."""
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent


def grow(codebase: Codebase, hops: Hops, root: Symbol, deepest: int) -> list[Branch]:
    """A best-first search. Each symbol appears once, and the root comes first."""
    branches: dict[str, Branch] = {}
    order = count()
    queue = [(-1.0, next(order), Branch(root))]
    while queue and len(branches) < _MOST_BRANCHES:
        branch = heappop(queue)[2]
        if branches.setdefault(branch.symbol.id, branch) is not branch:
            continue
        # A check of permissions is one step, unless it is what the path is about.
        if branch.depth == deepest or (checks_access(branch.symbol) and not checks_access(root)):
            continue
        onward = list(_possible(codebase, branch, hops.out_of(branch.symbol.id)))
        for hop in onward:
            priority = branch.priority * hop.chance / onward[0].chance
            chance = branch.chance * hop.chance
            child = Branch(hop.callee, hop, branch, branch.depth + 1, chance, priority)
            heappush(queue, (-priority * _DETOUR**child.depth, next(order), child))
    return list(branches.values())


def _possible(codebase: Codebase, parent: Branch, onward: Sequence[Hop]) -> Iterator[Hop]:
    """The hops that the route so far does not speak against."""
    route = [branch.symbol for branch in parent.lineage()]
    has_overrides = any(hop.call.rule == "override" for hop in onward)
    at_work = _objects_at_work(codebase, route) if has_overrides else set()
    settled = {h.call.site for h in onward if len(h.rivals) > 1 and h.callee.owner in at_work}
    for hop in onward:
        call = hop.call
        if hop.callee in route or not _was_supplied(codebase, call, route):
            continue
        if parent.hop and is_switched_off(codebase, call, parent.hop.call):
            continue
        if is_aside(hop.callee) and not is_aside(parent.symbol):
            continue
        # A node calls back the visitor that is at work, and not another.
        if call.rule != "override" or call.site not in settled or hop.callee.owner in at_work:
            yield hop


def _objects_at_work(codebase: Codebase, route: Sequence[Symbol]) -> set[str]:
    """The types whose methods are on the route, and those that were built on it."""
    calls = (call for symbol in route for call in codebase.calls_from.get(symbol.id, ()))
    made = (codebase.symbols[call.callee] for call in calls if call.rule == "constructor")
    return {each.id if each.kind in TYPES else each.owner or "" for each in (*route, *made)} - {""}


def _was_supplied(codebase: Codebase, call: Call, route: Sequence[Symbol]) -> bool:
    """A utility calls whatever any of its users gives it. Only this route's function counts."""
    if call.rule != "callback" or len(codebase.users_of.get(call.caller, ())) <= _FEW_USERS:
        return True
    callee = codebase.symbols[call.callee]
    owner = callee.owner or ""
    # A function is had by naming it, by calling the one that makes it, or through its object.
    namers = [use.user for use in codebase.references_to.get(callee.id, ())]
    makers = [making.caller for making in codebase.calls_to.get(owner, ())]
    holders = set(codebase.users_of.get(owner, ())) - {route[0].file}
    files = {callee.file, *holders, *(codebase.symbols[each].file for each in namers + makers)}
    return any(symbol.file in files for symbol in route)
