"""Which calls carry the story on, and which only serve it."""

from collections.abc import Iterator, Sequence, Set
from itertools import compress, islice
from math import sqrt
from operator import attrgetter

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.names import name_words, short_name, stem, word_set
from cartographer.analysis.paths.demand import Demand
from cartographer.analysis.paths.endings import DECISIVE, best_exit, passes_on
from cartographer.analysis.paths.vocabulary import (
    ACTIONS,
    ASIDES,
    is_aside,
    is_command_file,
    is_preparation,
    theme_of,
)
from cartographer.records.graph import Call, Symbol

# A property or an operator reads as data, not as a step. A function that arrived as a value is less
# certain to be the one that runs.
_RULE_STRENGTHS: dict[str, float] = {
    "callback": 0.8,
    "handed": 0.8,
    "property": 0.15,
    "operator": 0.2,
    "decorator": 0.0,
}
# A call under a condition is often for a special case.
_CONDITIONAL = 0.6
# The path follows the value that came in, so a call that neither gets it nor yields the result
# counts for less.
_OTHER_DATA = 0.8
# Functions prepare first and deliver last. This is the strength of the first call among many.
_FIRST_CALL = 0.7
# A function that more files than this use is a utility, and more so with each.
_FEW_USERS = 2
_UTILITY_POWER = 0.8

# Work is handed on under a verb of action, or under the caller's own word, as from `install` to
# `install_wheel`. Other names count for less, and so does preparation.
_PLAIN_NAME = 0.5
_PREPARATION = 0.4

# A site with hundreds of callees is represented by the most important few.
_WIDEST_SITE = 8
# A less central callee of the same site is followed less readily, by this power of its rank.
_RIVAL_POWER = 0.35
_UNRANKED = 1e-6
# A method that makes this many calls is more than a placeholder for its overrides.
_REAL_WORK = 2
# Where the user's own function is called, the project may have a few stand-ins of its own for it.
_FEW_STAND_INS = 2
# This many callees of one site, or with names that begin alike, may be a menu of commands.
_SHORTEST_MENU = 5
_DIRECT = ("name", "receiver")


class Hop(Struct, frozen=True, gc=False):
    call: Call
    callee: Symbol
    strength: float  # From 0 to 1: how surely a reader should follow it.
    choices: int  # How many callees its site has.
    # Where a utility calls whatever it is given, the files that may have given it this callee.
    supplier_files: frozenset[str] = frozenset()


class _Traits(Struct, frozen=True, gc=False):
    appeal: float  # What a call to the function is worth, whoever makes it.
    words: frozenset[str]
    is_aside: bool


class Hops:
    """The calls worth following from each symbol, one for each callee, worked out on first use."""

    def __init__(self, codebase: Codebase, ranking: Ranking, wanted: Set[str]) -> None:
        self._codebase = codebase
        self._demand = codebase.shared(Demand)
        self._routes = {s.symbol for s in codebase.graph.starts if s.kind == "routes"} - set(wanted)
        self._ranking = ranking
        self._wanted = wanted
        # If the most central file is named for a side matter, the project is about it.
        central = islice(ranking.files, 1)
        self._exempt = {path for path in central if word_set(stem(path)) & ASIDES}
        self._known: dict[str, Sequence[Hop]] = {}
        self._made: dict[str, Set[str | None]] = {}
        self._traits: dict[str, _Traits] = {}

    def out_of(self, caller: str) -> Sequence[Hop]:
        if caller not in self._known:
            self._known[caller] = self._find(self._codebase.symbols[caller])
        return self._known[caller]

    def made_by(self, caller: str) -> Set[str | None]:
        """The types of the objects that a function builds."""
        if caller not in self._made:
            calls, symbols = self._codebase.calls_from.get(caller, ()), self._codebase.symbols
            made = (symbols[call.callee] for call in calls if call.rule == "constructor")
            self._made[caller] = {s.id if s.kind in TYPES else s.owner for s in made}
        return self._made[caller]

    def _find(self, caller: Symbol) -> list[Hop]:
        made = self._codebase.calls_from.get(caller.id, ())
        calls = [call for call in made if call.guard != "failure" and not self._mounts(call)]
        if not calls:
            return []
        sites = sorted(grouped(self._commonest(caller, calls), attrgetter("site")).items())
        theme = ACTIONS | theme_of(caller)
        is_on_aside = self._traits_of(caller).is_aside
        best: dict[str, Hop] = {}
        for place, (_, calls_here) in enumerate(sites, 1):
            lateness = _FIRST_CALL + (1 - _FIRST_CALL) * place / len(sites)
            rivals = self._rivals(caller, calls_here)
            for call, chance in self._shortlist(rivals):
                callee = self._codebase.symbols[call.callee]
                traits = self._traits_of(callee)
                strength = _strength(call, caller) * traits.appeal * lateness * chance
                if callee.id in self._wanted:
                    strength = 1
                elif traits.is_aside and not is_on_aside:
                    continue
                elif traits.words.isdisjoint(theme):
                    strength *= _PLAIN_NAME
                if strength > (best[callee.id].strength if callee.id in best else 0):
                    best[callee.id] = Hop(
                        call, callee, strength, len(rivals), self._supplier_files(call)
                    )
        best.pop(caller.id, None)
        return list(best.values())

    def _mounts(self, call: Call) -> bool:
        """Whether a route is handed to its server. It runs later, on a path of its own."""
        return call.rule == "handed" and call.callee in self._routes

    def _commonest(self, caller: Symbol, calls: list[Call]) -> list[Call]:
        """The calls, with each menu of commands cut down to the one that users type most."""
        if len(calls) < _SHORTEST_MENU or self._wanted:
            return calls
        passed_over: set[str] = set()
        for menu in self._menus(caller, calls):
            demands = self._demand.among(menu)
            if sum(map(bool, demands)) > 1:
                commonest = menu[demands.index(max(demands))]
                passed_over.update(command.id for command in menu if command is not commonest)
        return [call for call in calls if call.callee not in passed_over]

    def _menus(self, caller: Symbol, calls: Sequence[Call]) -> Iterator[list[Symbol]]:
        """Callees among which a program chooses by the command that it was given."""
        symbols = self._codebase.symbols
        commands = [call for call in calls if is_command_file(symbols[call.callee].file)]
        by_site = grouped(commands, attrgetter("site"))
        by_name = grouped(commands, lambda call: name_words(symbols[call.callee].name)[:2])
        for group in (*by_site.values(), *by_name.values()):
            if len(group) >= _SHORTEST_MENU:
                menu = list(dict.fromkeys(symbols[call.callee] for call in group))
                if len({command.file for command in menu}) >= _SHORTEST_MENU:
                    yield menu
        if is_command_file(caller.file):
            # A chain of conditions has other branches too. The documents tell which are commands.
            branches = (call for call in calls if call.guard == "branch" and call.rule in _DIRECT)
            chain = list(dict.fromkeys(symbols[call.callee] for call in branches))
            if len(menu := list(compress(chain, self._demand.among(chain)))) >= _SHORTEST_MENU:
                yield menu

    def _rivals(self, caller: Symbol, calls: Sequence[Call]) -> Sequence[Call]:
        """The callees of one site that show what usually happens there."""
        if self._wanted and (wanted := [call for call in calls if call.callee in self._wanted]):
            return wanted
        if calls[0].rule == "callback" and len(calls) <= _FEW_STAND_INS:
            worth, leaving = best_exit(self._codebase, caller)
            if leaving and leaving.site == calls[0].site and worth >= DECISIVE:
                return []
        if len(calls) == 1:
            return calls
        symbols = self._codebase.symbols
        # A class among a site's functions is there by chance more often than by design.
        functions = [call for call in calls if symbols[call.callee].kind != "constructor"]
        return list(filter(self._is_default, calls)) or functions or calls

    def _is_default(self, call: Call) -> bool:
        """Whether the named method does real work, which makes its overrides special cases."""
        if call.rule != "receiver":
            return False
        return sum(self._codebase.call_weights[call.callee].values()) >= _REAL_WORK

    def _shortlist(self, rivals: Sequence[Call]) -> list[tuple[Call, float]]:
        """The most central callees of one site, each with its chance beside the best one's."""
        if len(rivals) <= 1:
            return [(call, 1.0) for call in rivals]
        scored = [(call, self._ranking.symbols.get(call.callee, 0) + _UNRANKED) for call in rivals]
        scored.sort(key=lambda pair: -pair[1])
        top = scored[0][1]
        return [(call, (score / top) ** _RIVAL_POWER) for call, score in scored[:_WIDEST_SITE]]

    def _supplier_files(self, call: Call) -> frozenset[str]:
        codebase = self._codebase
        if call.rule != "callback" or len(codebase.users_of.get(call.caller, ())) <= _FEW_USERS:
            return frozenset()
        callee, utility = codebase.symbols[call.callee], codebase.symbols[call.caller]
        owner = callee.owner or ""
        # A function is had by naming it, by calling the one that makes it, or through its object.
        namers = [use.user for use in codebase.references_to[callee.id]]
        makers = [making.caller for making in codebase.calls_to[owner]]
        holders = set(codebase.users_of[owner]) - {utility.file}
        files = (codebase.symbols[supplier].file for supplier in namers + makers)
        return frozenset({callee.file, *files, *holders})

    def _traits_of(self, symbol: Symbol) -> _Traits:
        if symbol.id not in self._traits:
            appeal = 0.0
            if self._codebase.is_subject(symbol) and symbol.kind not in TYPES:
                users = len(self._codebase.users_of.get(symbol.id, ()))
                appeal = (_FEW_USERS / max(users, _FEW_USERS)) ** _UTILITY_POWER
                # The heart of a program has many users too, but unlike a utility it drives much.
                appeal = max(appeal, sqrt(self._ranking.symbols.get(symbol.id, 0)))
                appeal *= _PREPARATION if is_preparation(symbol) else 1
            # A nested function is often nameless, and goes by the name of the one around it.
            words = word_set(symbol.name if symbol.kind == "function" else short_name(symbol))
            aside = symbol.file not in self._exempt and is_aside(symbol)
            self._traits[symbol.id] = _Traits(appeal, words, aside)
        return self._traits[symbol.id]


def _strength(call: Call, caller: Symbol) -> float:
    strength = _RULE_STRENGTHS.get(call.rule, 1.0)
    if call.guard == "branch":
        strength *= _CONDITIONAL
    if not call.returned and not passes_on(call.arguments, caller):
        strength *= _OTHER_DATA
    return strength
