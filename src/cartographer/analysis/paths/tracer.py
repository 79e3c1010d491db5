"""Prunes a call tree to the few steps that tell its story. The weights are the table `steps`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import exp, log, sqrt

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words, short_name, stem
from cartographer.analysis.paths.arms import exclude_each_other
from cartographer.analysis.paths.call_tree import Branch, grow
from cartographer.analysis.paths.hops import Hops, site_of
from cartographer.analysis.paths.trace import Trace, Visit, find_exit
from cartographer.analysis.paths.wordlists import checks_access, creates, is_slight, strays, theme
from cartographer.analysis.scoring import Features, Scorer, log_share, scorer
from cartographer.records.graph import Call, Symbol

# A reader holds about this many steps in mind.
MOST_STEPS = 12
# A step needs this chance of belonging to the story, and less while the path is short.
_LEAST_CHANCE = 0.25
_FEW_STEPS = 5
# A chain counts for this much more if it crosses a boundary, or first brings the data to rest.
_MILESTONE = 2
# An HTTP link is left out, since it may be only an address that the handler writes into its reply.
_HANDOVERS = ("rpc", "queue", "event", "socket")


class Tracer:
    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        served = [each for each in codebase.graph.endpoints if each.side == "serves"]
        self._served = {each.symbol for each in served}
        self._takes_any_method = {each.symbol for each in served if not each.method}
        self.hops = Hops(codebase, ranking)

    def trace(self, start: Symbol, lead: Sequence[Call] = (), *, posts: bool = False) -> Trace:
        """The path onward from a symbol, after the chain of calls that leads to it.

        If the request `posts`, a handler of any method is followed into the arm that creates.
        """
        candidates = self.candidates(start)
        before = {call.caller for call in lead}
        closed = {branch for branch in candidates if branch.symbol.id in before}
        if posts and start.id in self._takes_any_method:
            closed.update(self._other_arms(candidates))
        candidates = {b: own for b, own in candidates.items() if closed.isdisjoint(b.lineage())}
        room = max(MOST_STEPS - len(lead), _FEW_STEPS)
        chosen = self.select(candidates, scorer("steps"), room)
        visits = list(chain_of(self._codebase, start, lead))
        places: dict[Branch | None, int] = {chosen[0]: len(lead)}
        for branch in _in_running_order(chosen[0], chosen):
            places[branch] = len(visits)
            visits.append(Visit(branch.symbol, _call(branch), places[branch.parent]))
        end = find_exit(self._codebase, visits[len(lead) :], is_request=start.id in self._served)
        return Trace(tuple(visits), end)

    def candidates(self, start: Symbol) -> Mapping[Branch, Features]:
        """The branches beneath a symbol, the root first."""
        branches = grow(self._codebase, self.hops, start, MOST_STEPS - 1)
        return {branch: self._features(start, branch) for branch in branches}

    def select(
        self, candidates: Mapping[Branch, Features], weights: Scorer, room: int
    ) -> list[Branch]:
        """Adds the chain of calls whose steps are likeliest on average, until none is likely."""
        root, *others = candidates
        chances = {each: 1 / (1 + exp(-weights.score(candidates[each]))) for each in others}
        chains = [list(each.lineage())[-2::-1] for each in others if self._is_stop(each.symbol)]
        # A request is there to store or fetch data. A program only may be.
        is_request = root.symbol.id in self._served
        rests = {each: is_request and self._rest(each) for each in candidates}
        chosen = [root]

        def merit(chain: Sequence[Branch]) -> float:
            is_milestone = _call(chain[-1]).rule in _HANDOVERS or rests[chain[-1]] > rest
            mean = sum(map(chances.__getitem__, chain)) / len(chain)
            return mean * _MILESTONE if is_milestone else mean

        while chains := [chain for chain in chains if 0 < len(chain) <= room - len(chosen)]:
            rest = max(map(rests.__getitem__, chosen))
            ordered = sorted(chains, key=merit, reverse=True)
            best = next((chain for chain in ordered if self._fits(chain, chosen)), None)
            if not best or merit(best) < _LEAST_CHANCE * min(1, (len(chosen) - 1) / _FEW_STEPS):
                break
            chosen += best
            chains = [[step for step in chain if step not in best] for chain in chains]
        return chosen

    def _other_arms(self, branches: Iterable[Branch]) -> list[Branch]:
        """The root's calls that cannot run with the likeliest of those that are named to create."""
        calls = {branch: _call(branch) for branch in branches if branch.depth == 1}
        creating = next((call for branch, call in calls.items() if creates(branch.symbol)), None)
        return [
            branch
            for branch, call in calls.items()
            if creating and exclude_each_other(self._codebase, creating, call)
        ]

    def _features(self, root: Symbol, branch: Branch) -> Features:
        if not branch.hop or not branch.parent:
            return {}
        symbol, chain = branch.symbol, [each.symbol for each in branch.lineage() if each.hop]
        is_request = root.id in self._served
        subject = theme(f"{root.name} {stem(root.file)}")
        users = max(len(self._codebase.users_of.get(each.id, ())) for each in chain)
        return {
            **self.hops.traits(symbol),
            "any_step": 1,
            "slight": is_slight(symbol),
            "new_file": all(each.file != symbol.file for each in (*chain[1:], root)),
            "writes": self.hops.outlooks.of(symbol.id, 0).writes,
            "chance_in_request" if is_request else "chance": log(branch.chance) / 10,
            "depth_in_request": is_request * branch.depth / MOST_STEPS,
            "on_main_line": sqrt(branch.priority),
            "through_utility": log_share(users, 30),
            "through_housekeeping": any(strays(each.name, subject) for each in chain),
        }

    def _rest(self, branch: Branch) -> int:
        """How far a step brings the data to rest: 2 if it writes, 1 if it only queries."""
        own = self.hops.outlooks.of(branch.symbol.id, 0)
        return bool(own.writes) + bool(own.queries)

    def _is_stop(self, symbol: Symbol) -> bool:
        """Whether a branch may end here. An accessor can only be on the way."""
        return not is_slight(symbol) or bool(self.hops.outlooks.of(symbol.id, 0).queries)

    def _fits(self, chain: Sequence[Branch], chosen: Sequence[Branch]) -> bool:
        """Whether the steps can run with the chosen ones, and are no second check of access."""
        first = chain[0]
        siblings = (each for each in chosen if each.parent is first.parent)
        if any(self._are_alternatives(sibling, first) for sibling in siblings):
            return False
        checks = [checks_access(each.symbol) for each in (*chosen, chain[-1])]
        if not checks[0] and sum(checks) > 1:
            return False
        # A path that has met one implementation of an interface stays with it.
        met = {each.symbol.owner for each in chosen[1:] if _call(each).rule == "override"}
        return not any(
            step.symbol.owner not in met and any(rival.owner in met for rival in step.hop.rivals)
            for step in chain
            if met and step.hop and step.hop.call.rule == "override"
        )

    def _are_alternatives(self, one: Branch, other: Branch) -> bool:
        """Whether only one of them runs, or they are variants, as `newCmdAdd` and `newCmdList`."""
        first, second = _call(one), _call(other)
        names = (name_words(short_name(each.symbol))[:2] for each in (one, other))
        # A link and a call of one name are two legs of one step.
        is_variant = len(set(names)) == 1 and first.label == second.label
        is_same_site = site_of(first) == site_of(second)
        is_excluded = exclude_each_other(self._codebase, first, second)
        return is_variant or is_same_site or is_excluded or self._are_options(first, second)

    def _are_options(self, one: Call, other: Call) -> bool:
        """Whether one call is given both to choose from: `run({a: () => f(x), b: () => g(x)})`."""
        endings = {name_words(call.callee)[-1:] for call in (one, other)}
        if len(endings) > 1 or not one.arguments or one.arguments != other.arguments:
            return False
        first_line, last_site = min(one.line, other.line), max(one.site, other.site)
        calls = self._codebase.calls_from[one.caller]
        return any(call.line < first_line and call.site > last_site for call in calls)


def chain_of(codebase: Codebase, last: Symbol, calls: Sequence[Call]) -> Iterator[Visit]:
    """The visits of a chain of calls, which may be empty, that ends at `last`."""
    yield Visit(codebase.symbols[calls[0].caller] if calls else last)
    yield from (Visit(codebase.symbols[call.callee], call, at) for at, call in enumerate(calls))


def _call(branch: Branch) -> Call:
    assert branch.hop
    return branch.hop.call


def _in_running_order(branch: Branch, chosen: Sequence[Branch]) -> Iterator[Branch]:
    """The chosen branches beneath one."""
    children = (each for each in chosen if each.parent is branch)
    for child in sorted(children, key=lambda each: site_of(_call(each))):
        yield child
        yield from _in_running_order(child, chosen)
