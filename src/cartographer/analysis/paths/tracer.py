"""Prunes the calls beneath one symbol to the few that tell its story."""

from collections.abc import Iterator, Mapping, Sequence, Set
from math import sqrt

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import likeness, name_words, short_name
from cartographer.analysis.paths.call_tree import Branch, grow
from cartographer.analysis.paths.endings import DECISIVE, NOTABLE, best_exit, is_write
from cartographer.analysis.paths.hops import Hop, Hops
from cartographer.analysis.paths.vocabulary import holds_settings, is_slight
from cartographer.records.graph import Exit, Symbol

# A reader holds about this many steps in mind. The last few must earn their place.
_MOST_STEPS = 12
_ENOUGH_STEPS = 10
_LEAST_GAIN = 0.15
# Nor is a path padded. Beyond this many steps, one that gains less than this is mere filling.
_FEW_STEPS = 5
_FILLING = 0.07
# Steps are chosen among this many of the branches that deserve the most attention.
_MOST_BRANCHES = 80

# A step gains 1 if it has this many lines, and less if it is a thin wrapper.
_FULL_LINES = 25
# What a step gains besides by entering the most central file, and by reaching the path's point.
_NEW_FILE = 1.5
_ENDING = 3.0
# Gains are scaled by these powers of the attention. Detail within a file is worth showing only on
# the main line, while another file is worth a short turn off it.
_DETAIL_FOCUS = 3.0
_FILE_FOCUS = 1.5
# Names that share this much of their words are variants of each other.
_ALIKE = 0.5

# A line counts by this power of its file's rank, and by a little in any file.
_RANK_POWER = 0.75
_LEAST_IMPORTANCE = 0.05
# A symbol that the caller asks for outweighs any amount of other code.
_WANTED = 1e5

# `drive` follows calls this deep and this strong, which is enough to see through a few wrappers.
_DRIVE_DEPTH = 4
_DRIVE_STRENGTH = 0.3

_Value = tuple[float, float]
"""What a step gains by itself, and what more if it is the first in its file."""


class Visit(Struct, frozen=True):
    symbol: Symbol
    hop: Hop | None  # None for the first visit.
    caller: int | None  # The index of the visit that makes the call.
    depth: int


class Trace(Struct, frozen=True):
    visits: tuple[Visit, ...]  # In the order of running.
    exit: Exit | None  # The call at which the trace leaves the repository.
    worth: float  # For comparing the traces of one tracer.


class Tracer:
    """Traces onward from any symbol, through those in `toward` where it can reach them."""

    def __init__(
        self, codebase: Codebase, ranking: Ranking, toward: Set[str] = frozenset()
    ) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self._toward = toward
        self._hops = Hops(codebase, ranking, toward)
        self._drives: dict[tuple[str, int], float] = {}

    def trace(self, start: Symbol) -> Trace:
        branches = grow(start, self._hops, self._substance, _MOST_STEPS - 1)
        chosen, worth = self._choose(branches)
        ordered = list(_in_running_order(branches[0], chosen))
        places: dict[Branch | None, int] = {branch: index for index, branch in enumerate(ordered)}
        visits = tuple(
            Visit(branch.symbol, branch.hop, places.get(branch.parent), branch.depth)
            for branch in ordered
        )
        return Trace(visits, self._ending(ordered), worth)

    def drive(self, symbol: str, depth: int = _DRIVE_DEPTH) -> float:
        """A quick estimate of how much central code a symbol sets going."""
        if (symbol, depth) not in self._drives:
            hops = self._hops.out_of(symbol) if depth else ()
            beneath = (
                self.drive(hop.call.callee, depth - 1) * sqrt(hop.strength) / hop.choices
                for hop in hops
                if hop.strength > _DRIVE_STRENGTH
            )
            self._drives[symbol, depth] = self._substance(symbol) + sum(beneath)
        return self._drives[symbol, depth]

    def _choose(self, branches: Sequence[Branch]) -> tuple[list[Branch], float]:
        """Adds the chain of calls that gains most for each of its steps, until the path is full."""
        exits = {branch: self._exit_worth(branch) for branch in branches}
        stops = (b for b in branches[1:] if exits[b] or not self._is_no_stop(b.symbol))
        candidates = sorted(stops, key=lambda b: -b.attention - exits[b])[:_MOST_BRANCHES]
        # Each chain leads from a chosen step down to a candidate.
        chains = [list(branch.lineage())[-2::-1] for branch in candidates]
        values = {step: self._value(step) for step in {step for chain in chains for step in chain}}
        chosen = [branches[0]]
        worth = _ENDING * exits[branches[0]]
        while True:
            fitting = {first for first in {chain[0] for chain in chains} if _fits(first, chosen)}
            room = _MOST_STEPS - len(chosen)
            chains = [chain for chain in chains if chain[0] in fitting and len(chain) <= room]
            files = {branch.symbol.file for branch in chosen}
            reached = max(exits[branch] for branch in chosen)
            gains = (
                (_gain(chain, values, files) + _ENDING * max(0, exits[chain[-1]] - reached), chain)
                for chain in chains
            )
            gain, best = max(gains, key=lambda pair: pair[0] / len(pair[1]), default=(0, []))
            if not best or gain / len(best) < _least_gain(len(chosen)):
                return chosen, worth
            chosen += best
            worth += gain
            chains = [
                [step for step in chain if step not in best] if chain[0] is best[0] else chain
                for chain in chains
                if chain[-1] not in best
            ]

    def _is_no_stop(self, symbol: Symbol) -> bool:
        return is_slight(symbol) and symbol.id not in self._toward

    def _value(self, branch: Branch) -> _Value:
        symbol = branch.symbol
        body = sqrt(min(1, self._codebase.own_lines[symbol.id] / _FULL_LINES))
        wanted = _MOST_STEPS if symbol.id in self._toward else 0
        entering = _NEW_FILE * sqrt(self._importance(symbol)) * branch.attention**_FILE_FOCUS
        return body * branch.attention**_DETAIL_FOCUS + wanted, entering

    def _substance(self, symbol: str) -> float:
        if symbol in self._toward:
            return _WANTED
        return self._codebase.own_lines[symbol] * self._importance(self._codebase.symbols[symbol])

    def _importance(self, symbol: Symbol) -> float:
        # However central the settings are, reading them is not what a program is for.
        rank = 0 if holds_settings(symbol) else self._ranking.files.get(symbol.file, 0)
        return _LEAST_IMPORTANCE + float(rank**_RANK_POWER)

    def _exit_worth(self, branch: Branch) -> float:
        if not self._codebase.exits_from.get(branch.symbol.id):
            return 0
        worth, _ = best_exit(self._codebase, branch.symbol)
        return worth * worth * branch.certainty * branch.attention

    def _ending(self, ordered: Sequence[Branch]) -> Exit | None:
        """The last decisive exit, or the main query among several, or else the last step's exit."""
        exits = [
            best_exit(
                self._codebase,
                branch.symbol,
                followed=[_site(child) for child in ordered if child.parent is branch],
            )
            for branch in reversed(ordered)
        ]
        attention = {branch.symbol.id: branch.attention for branch in ordered}
        decisive = [leaving for worth, leaving in exits if leaving and worth >= DECISIVE]
        if not decisive:
            return exits[0][1] if exits[0][0] >= NOTABLE else None
        if decisive[0].kind != "database":
            return decisive[0]
        queries = (leaving for leaving in decisive if leaving.kind == "database")
        return max(queries, key=lambda query: (is_write(query), attention[query.caller]))


def _least_gain(steps: int) -> float:
    if steps < _FEW_STEPS:
        return 0
    return _FILLING if steps < _ENOUGH_STEPS else _LEAST_GAIN


def _gain(chain: Sequence[Branch], values: Mapping[Branch, _Value], shown: Set[str]) -> float:
    files = set(shown)
    gain = 0.0
    for branch in chain:
        own, entering = values[branch]
        gain += own if branch.symbol.file in files else own + entering
        files.add(branch.symbol.file)
    # A weak call may lead to something better, but is no place to stop.
    assert chain[-1].hop
    return gain * sqrt(chain[-1].hop.strength)


def _fits(step: Branch, chosen: Sequence[Branch]) -> bool:
    """Whether a step is more than an alternative to a chosen one."""
    siblings = (branch for branch in chosen if branch.parent is step.parent)
    return not any(
        _site(sibling) == _site(step)
        or _are_variants(short_name(sibling.symbol), short_name(step.symbol))
        for sibling in siblings
    )


def _are_variants(one: str, other: str) -> bool:
    """Whether two calls tell one story, as `newCommandAdd` and `newCommandRemove` do."""
    return name_words(one)[:2] == name_words(other)[:2] or likeness(one, other) >= _ALIKE


def _site(branch: Branch) -> int:
    assert branch.hop
    return branch.hop.call.site


def _in_running_order(branch: Branch, chosen: Sequence[Branch]) -> Iterator[Branch]:
    yield branch
    for child in sorted((child for child in chosen if child.parent is branch), key=_site):
        yield from _in_running_order(child, chosen)
