"""Prunes the calls beneath one symbol to the few that tell its story."""

from collections.abc import Iterator, Sequence, Set
from math import pow, sqrt

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.hops import Hop, Hops
from cartographer.analysis.paths.reach import Branch, grow
from cartographer.records.graph import Exit, Symbol

# A reader holds about this many steps in mind.
_MOST_STEPS = 12
_ENOUGH_STEPS = 7
_LEAST_GAIN = 0.15
_MOST_BRANCHES = 300
_NEW_FILE = 1.0
_FULL_LINES = 25
_FILE_FLOOR = 0.05
_FILE_POWER = 0.5
_ENDING = 2.0
_EXIT_WORTH = {"callback": 1.0, "database": 1.0, "network": 1.0, "process": 0.7, "files": 0.4}
_WANTED = 100.0


class Visit(Struct, frozen=True):
    symbol: Symbol
    hop: Hop | None  # None for the first visit.
    caller: int | None  # The index of the visit that makes the call.


class Trace(Struct, frozen=True):
    visits: tuple[Visit, ...]  # In the order of running.
    exit: Exit | None  # The call at which the trace leaves the repository.
    worth: float


class Tracer:
    """Traces onward from any symbol. One tracer shares its work among its traces."""

    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self._hops = Hops(codebase, ranking)

    def trace(self, start: Symbol, toward: Set[str] = frozenset()) -> Trace:
        """The path from `start`, through the symbols in `toward` if it can reach them."""
        branches = grow(start.id, self._hops, self._substance, _MOST_STEPS - 1)
        root = branches[0]
        candidates = sorted(branches[1:], key=lambda branch: -branch.attention)[:_MOST_BRANCHES]
        chosen = [root]
        worth = 0.0
        while True:
            chains = [_chain(branch, chosen) for branch in candidates if branch not in chosen]
            gains = [(self._gain(chain, chosen), chain) for chain in chains if _fits(chain, chosen)]
            gain, chain = max(gains, key=lambda pair: pair[0] / len(pair[1]), default=(0, []))
            if not chain or (len(chosen) >= _ENOUGH_STEPS and gain / len(chain) < _LEAST_GAIN):
                break
            chosen += chain
            worth += gain
        ordered = list(_in_running_order(root, chosen))
        places: dict[Branch | None, int] = {branch: index for index, branch in enumerate(ordered)}
        visits = tuple(
            Visit(self._codebase.symbols[b.symbol], b.hop, places.get(b.parent)) for b in ordered
        )
        return Trace(visits, self._ending(ordered), worth)

    def _importance(self, file: str) -> float:
        return _FILE_FLOOR + pow(self._ranking.files.get(file, 0), _FILE_POWER)

    def _substance(self, symbol: str) -> float:
        found = self._codebase.symbols[symbol]
        lines = 1 if found.kind in ("class", "interface") else self._codebase.own_lines[symbol]
        return lines * self._importance(found.file)

    def _gain(self, chain: Sequence[Branch], chosen: Sequence[Branch]) -> float:
        symbols = self._codebase.symbols
        files = {symbols[branch.symbol].file for branch in chosen}
        gain = 0.0
        for branch in chain:
            file = symbols[branch.symbol].file
            prize = sqrt(min(1, self._codebase.own_lines[branch.symbol] / _FULL_LINES))
            if file not in files:
                files.add(file)
                prize += _NEW_FILE * self._importance(file)
            gain += prize * branch.attention
        reached = max(map(self._exit_worth, chosen))
        return gain + _ENDING * max(0, self._exit_worth(chain[-1]) - reached)

    def _exit_worth(self, branch: Branch) -> float:
        exits = self._codebase.exits_from.get(branch.symbol, ())
        return branch.standing * max(map(_worth, exits), default=0)

    def _ending(self, ordered: Sequence[Branch]) -> Exit | None:
        last = max(reversed(ordered), key=self._exit_worth)
        if not self._exit_worth(last):
            return None
        return max(reversed(self._codebase.exits_from[last.symbol]), key=_worth)


def _worth(leaving: Exit) -> float:
    if leaving.guard == "failure":
        return 0
    return _EXIT_WORTH[leaving.kind] * (1 if leaving.returned or leaving.guard == "always" else 0.6)


def _chain(branch: Branch, chosen: Sequence[Branch]) -> list[Branch]:
    """The steps that lead from those already chosen down to this branch."""
    chain = [branch]
    while (parent := chain[-1].parent) and parent not in chosen:
        chain.append(parent)
    return chain[::-1]


def _fits(chain: Sequence[Branch], chosen: Sequence[Branch]) -> bool:
    """Whether there is room, and the chain does not start with a rival of a chosen callee."""
    first = chain[0]
    rivalled = any(b.parent is first.parent and _site(b) == _site(first) for b in chosen)
    return len(chosen) + len(chain) <= _MOST_STEPS and not rivalled


def _site(branch: Branch) -> tuple[int, int]:
    return (branch.hop.call.site, branch.hop.call.line) if branch.hop else (0, 0)


def _in_running_order(branch: Branch, chosen: Sequence[Branch]) -> Iterator[Branch]:
    yield branch
    for child in sorted((child for child in chosen if child.parent is branch), key=_site):
        yield from _in_running_order(child, chosen)
