"""Which calls carry the story on, and which only serve it."""

from collections.abc import Sequence
from math import sqrt

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.names import name_words, word_set
from cartographer.records.graph import Call, Rule, Symbol

# A property or an operator reads as data, not as a step. Decorators run long before the path does.
_RULE_STRENGTHS: dict[Rule, float] = {
    "constructor": 0.5,
    "handed": 0.8,
    "property": 0.2,
    "operator": 0.3,
    "decorator": 0.0,
}
_BRANCH = 0.8
# A call that is given none of its caller's data, and whose result is not the caller's, is often
# set-up or housekeeping.
_CARRIES_NOTHING = 0.7
# Logging, errors, help and clean-up have the same names in every language.
_ASIDE = 0.1
_ASIDE_WORDS = word_set("""
    abort cleanup close completion debug deprecated deprecation error errors exception exit fail
    fatal help log logger logging panic repr shutdown stop usage warn warning
""")
# A site with hundreds of callees is represented by the most important few.
_WIDEST_SITE = 8


class Hop(Struct, frozen=True, gc=False):
    call: Call
    strength: float  # From 0 to 1: how surely a reader should follow it.
    choices: int  # How many callees its site has.


class Hops:
    """The calls worth following from each symbol, one for each callee, worked out on first use."""

    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self._known: dict[str, Sequence[Hop]] = {}
        self._appeals: dict[str, float] = {}

    def out_of(self, caller: str) -> Sequence[Hop]:
        if caller not in self._known:
            self._known[caller] = self._find(self._codebase.symbols[caller])
        return self._known[caller]

    def _find(self, caller: Symbol) -> list[Hop]:
        sites: dict[tuple[int, int], list[Call]] = {}
        for call in self._codebase.calls_from.get(caller.id, ()):
            if call.guard != "failure" and call.callee != caller.id and self._appeal(call.callee):
                sites.setdefault((call.site, call.line), []).append(call)
        best: dict[str, Hop] = {}
        for calls in sites.values():
            choices = len(calls)
            if choices > _WIDEST_SITE:
                calls.sort(key=lambda call: -self._ranking.symbols.get(call.callee, 0))
            for call in calls[:_WIDEST_SITE]:
                strength = _strength(call, caller) * self._appeal(call.callee)
                if strength > (best[call.callee].strength if call.callee in best else 0):
                    best[call.callee] = Hop(call, strength, choices)
        return list(best.values())

    def _appeal(self, callee: str) -> float:
        if callee not in self._appeals:
            symbol = self._codebase.symbols[callee]
            appeal = 0.0
            if self._codebase.is_subject(symbol):
                # What is called from everywhere is a utility.
                callers = {call.caller for call in self._codebase.calls_to[callee]}
                appeal = min(1.0, sqrt(3 / len(callers))) * (_ASIDE if is_aside(symbol) else 1)
            self._appeals[callee] = appeal
        return self._appeals[callee]


def is_aside(symbol: Symbol) -> bool:
    """Whether the name says that this is logging, an error, help or clean-up."""
    return not _ASIDE_WORDS.isdisjoint(name_words(symbol.name))


def _strength(call: Call, caller: Symbol) -> float:
    strength = _RULE_STRENGTHS.get(call.rule, 1.0)
    if call.guard == "branch":
        strength *= _BRANCH
    if not call.returned and not call.arguments:
        strength *= _CARRIES_NOTHING
    return strength
