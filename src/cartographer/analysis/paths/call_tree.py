"""The calls beneath one symbol as a tree, without those that cannot happen on the way there."""

from collections.abc import Iterator, Sequence, Set
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.paths.arms import call_for_message, exclude_each_other, is_switched_off
from cartographer.analysis.paths.hops import Hop, Hops, site_of
from cartographer.analysis.paths.wordlists import checks_access, is_aside
from cartographer.records.graph import Call, Symbol

# The likeliest branches decide the path. The bound keeps its cost the same in any repository.
_MOST_BRANCHES = 60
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
        total = sum(hop.chance for hop in onward)
        for rivals in grouped(onward, lambda hop: site_of(hop.call)).values():
            # One of a site's callees is sure to run, so the likeliest stands for them all.
            scale = sum(hop.chance for hop in rivals) / rivals[0].chance
            for hop in rivals:
                priority = branch.priority * hop.chance / onward[0].chance
                chance = branch.chance * scale * hop.chance / total
                child = Branch(hop.callee, hop, branch, branch.depth + 1, chance, priority)
                heappush(queue, (-priority * _DETOUR**child.depth, next(order), child))
    return list(branches.values())


def _possible(codebase: Codebase, parent: Branch, onward: Sequence[Hop]) -> Iterator[Hop]:
    """The hops that the route so far does not speak against."""
    route = [branch.symbol for branch in parent.lineage()]
    choices = [hop for hop in onward if len(hop.rivals) > 1]
    in_hand = _in_hand(codebase, route) if choices else set()
    known = {hop for hop in choices if _is_among(codebase, hop, in_hand)}
    settled = {hop.call.site for hop in known}
    meant = parent.hop and call_for_message(codebase, parent.hop.call)
    for hop in onward:
        call = hop.call
        if meant and exclude_each_other(codebase, meant, call):
            continue
        is_other = call.site in settled and hop not in known and not call.label
        is_detour = hop.callee in route or (hop.is_aside and not is_aside(parent.symbol))
        is_off = parent.hop and is_switched_off(codebase, call, parent.hop.call)
        if not (is_other or is_detour or is_off) and _was_supplied(codebase, call, route):
            yield hop


def _in_hand(codebase: Codebase, route: Sequence[Symbol]) -> set[str]:
    """The functions on the route, their types and bases, and the types that they build."""
    calls = (call for symbol in route for call in codebase.calls_from.get(symbol.id, ()))
    made = (codebase.symbols[call.callee] for call in calls if call.rule == "constructor")
    types = [each.owner for each in route if each.owner]
    for key in types:
        types += [base for base in codebase.symbols[key].bases if base not in types]
    return {*types, *(key for each in (*route, *made) for key in (each.id, each.owner) if key)}


def _is_among(codebase: Codebase, hop: Hop, in_hand: Set[str]) -> bool:
    """A node calls back the visitor that is at work, and a wrapper the function it was given."""
    if hop.call.rule != "callback":
        return hop.callee.owner in in_hand
    return any(use.user in in_hand for use in codebase.references_to.get(hop.callee.id, ()))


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
