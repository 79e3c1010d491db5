"""Which of a function's calls a path should follow. The weights are the table `calls`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import exp
from operator import attrgetter

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.names import folder_of, short_name, word_set
from cartographer.analysis.paths.commands import TypedCommands
from cartographer.analysis.paths.outlook import Outlooks
from cartographer.analysis.paths.wordlists import has_word, is_aside, is_question, theme
from cartographer.analysis.scoring import Features, lexicon, log_share, scorer
from cartographer.records.graph import Call, Symbol

_FEW_IMPLEMENTATIONS = 6


class Hop(Struct, eq=False, gc=False):
    call: Call
    callee: Symbol
    chance: float  # That the story goes on here, of all the caller's calls.
    rivals: tuple[Symbol, ...]  # All that its site may run, of which one does.
    is_aside: bool


class Hops:
    """The calls that a path may follow from each symbol, worked out on first use."""

    def __init__(self, codebase: Codebase, ranking: Ranking) -> None:
        self._codebase = codebase
        self._ranking = ranking
        self.outlooks = Outlooks(codebase, ranking)
        self._hops: dict[str, Sequence[Hop]] = {}
        self._as_callee: dict[str, Features] = {}

    def out_of(self, caller: str) -> Sequence[Hop]:
        """One for each callee, the likeliest first."""
        if caller not in self._hops:
            candidates = self.candidates(caller)
            scores = scorer("calls").rank(candidates)
            total = sum(map(exp, scores.values()))
            symbols = self._codebase.symbols
            rivals = {
                site: tuple(symbols[call.callee] for call in calls)
                for site, calls in grouped(scores, site_of).items()
            }
            best = (calls[0] for calls in grouped(scores, attrgetter("callee")).values())
            self._hops[caller] = [
                Hop(
                    call,
                    symbols[call.callee],
                    exp(scores[call]) / total,
                    rivals[site_of(call)],
                    bool(candidates[call]["aside"]),
                )
                for call in best
            ]
        return self._hops[caller]

    def candidates(self, key: str) -> Mapping[Call, Features]:
        caller = self._codebase.symbols[key]
        calls = self._codebase.shared(TypedCommands).commonest(list(self.followable(key)))
        calls = [c for own in grouped(calls, site_of).values() for c in self._by_default(own)]
        own_words = theme(short_name(caller))
        found = {}
        for call in calls:
            callee = self._codebase.symbols[call.callee]
            if callee.id not in self._as_callee:
                self._as_callee[callee.id] = self._describe_callee(callee.id)
            found[call] = {
                **self._as_callee[callee.id],
                "returned": call.returned,
                "late": (call.line - caller.line) / (1 + caller.end_line - caller.line),
                "callers": log_share(len(self._codebase.calls_to[callee.id]), 30),
                "constructs": call.rule == "constructor",
                "handed": call.rule == "handed",
                "conditional": call.guard == "branch",
                "arguments": log_share(len(call.arguments), 5),
                "same_folder": folder_of(callee.file) == folder_of(caller.file),
                "new_words": log_share(len(theme(short_name(callee)) - own_words), 4),
            }
        return found

    def _describe_callee(self, key: str) -> Features:
        """The features that all calls to a function share."""
        callee, outlook = self._codebase.symbols[key], self.outlooks.of(key)
        name = short_name(callee)
        return {
            **self.traits(callee),
            "heaviest_chain": log_share(outlook.chain, 5000),
            "action": has_word(name, "steps.actions"),
            "stores": has_word(name, "steps.writes"),
            "question": is_question(callee),
            "aside": is_aside(callee),
            "leads_to_query": outlook.queries,
            "leads_to_write": outlook.writes,
            "crosses": any(each.label for each in self._codebase.calls_from.get(key, ())),
        }

    def traits(self, symbol: Symbol) -> Features:
        """The features of a function that both calls and steps are weighed by."""
        return {
            "lines": log_share(self._codebase.own_lines[symbol.id], 200),
            "rank": self._ranking.symbols.get(symbol.id, 0) ** 0.25,
            "work": log_share(self.outlooks.of(symbol.id).work, 2000),
        }

    def followable(self, caller: str) -> Iterator[Call]:
        calls = self._codebase.calls_from.get(caller, ())
        twins = {f"{call.callee}_async" for call in calls}
        for call in (call for call in calls if call.callee not in twins):
            callee = self._codebase.symbols[call.callee]
            is_deferred = (caller, callee.id) in self.outlooks.deferred
            is_off_path = is_deferred or call.guard == "failure" or call.rule == "decorator"
            is_replaced = callee.abstract and callee.id in self._overridden
            has_body = call.label or not (callee.kind in TYPES or is_replaced)
            if has_body and not is_off_path and callee.id != caller and self._is_own(callee):
                yield call

    def _is_own(self, symbol: Symbol) -> bool:
        """A generated client is on the way to the server, so it counts."""
        if self._codebase.files[symbol.file].role == "generated":
            return any(call.label for call in self._codebase.calls_from.get(symbol.id, ()))
        return self._codebase.is_subject(symbol)

    def _by_default(self, calls: Sequence[Call]) -> Sequence[Call]:
        """Of a few implementations at one site, the one that a setting defaults to, if any does.

        Otherwise those for administration, logging in and the like give way to the others.
        """
        if not 1 < len(calls) <= _FEW_IMPLEMENTATIONS:
            return calls
        names = [word_set(call.callee.rpartition(".")[0]) for call in calls]
        telling = [own - frozenset.intersection(*names) for own in names]
        pairs = list(zip(calls, telling, strict=True))
        usual = lexicon("journeys.housekeeping") - word_set(calls[0].caller)
        preferred = [call for call, own in pairs if own & self._defaults]
        plain = [call for call, own in pairs if call.rule != "override" or usual.isdisjoint(own)]
        return preferred or plain or calls

    @cached_property
    def _overridden(self) -> set[str | None]:
        return {symbol.overrides for symbol in self._codebase.graph.symbols}

    @cached_property
    def _defaults(self) -> frozenset[str]:
        settings = self._codebase.graph.settings
        values = (each.default or "" for each in settings if has_word(each.name, "steps.choices"))
        return lexicon("steps.defaults") | {value.lower() for value in values if value.isalpha()}


def site_of(call: Call) -> tuple[int, int, bool]:
    """Sorts in the order of running. A link shares its number with the call that carries it."""
    return call.site, call.line, bool(call.label)
