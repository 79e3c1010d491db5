"""The tests to run after changing some symbols: one ranking for `diff`, `where` and `explain`.

A test counts if it has a sign of one of the symbols, or of something that leads to one. Importing
the file is not enough. docs/diff.md has the method and the figures.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import log1p
from typing import NamedTuple

from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.dependents import Dependent, Dependents
from cartographer.analysis.impact import files_using
from cartographer.analysis.names import folder_of, shown_name
from cartographer.analysis.scoring import Features, log_share, scorer
from cartographer.analysis.testing.mentions import TestMentions, spelling
from cartographer.analysis.testing.signs import Sign, Signs
from cartographer.analysis.testing.suite import Suite
from cartographer.records.answers import CoveringTest
from cartographer.records.graph import Symbol
from cartographer.wording import Wording

_DECAY = 0.6  # What a sign keeps of its strength for each call between it and the change.
_FURTHER_SIGNS = 0.3  # The share that a test's second strongest sign of a kind adds.
_FAINT = 0.02  # Signs that are weaker in all count for next to nothing.
# A test with no sign must share words with the change, worth one word that no other test has. It
# must also import one of the files, lie beside one, or have this share of its name spelt by them.
_RARE_WORD = log1p(1)
_SPELT = 0.3
_MOST_BY_WORDS = 2  # It is offered only in these first places.
# A test this far behind the best is padding, unless it reaches the change and few others do.
_FARTHEST_BEHIND = 3.0
_ALWAYS_KEPT = 3
# The nearest dependents decide. This keeps a much-used helper from costing more than others.
_MOST_DEPENDENTS = 400


class _Lead(NamedTuple):
    """A sign of a symbol, and how that symbol leads to one of those in question."""

    sign: Sign
    distance: int
    target: Symbol


class TestFinder:
    def __init__(self, codebase: Codebase, mentions: TestMentions, words: Wording) -> None:
        self._codebase = codebase
        self._suite = codebase.shared(Suite)
        self._mentions = mentions
        self._signs = Signs(codebase, mentions)
        self._words = words

    def covering(self, symbol: Symbol, most: int) -> tuple[tuple[CoveringTest, ...], int]:
        """The best tests of one symbol, and how many more there are."""
        parts = self._codebase.symbols_in[symbol.file] if symbol.kind == "module" else [symbol]
        ranked = self._ranked([part for part in parts if not part.test], ())
        return tuple(self._described(*each) for each in ranked[:most]), len(ranked[most:])

    def for_change(self, symbols: Sequence[Symbol], edited: Collection[str]) -> list[CoveringTest]:
        """The best first. `edited` has the changed code's words, which the mentions must cover."""
        return [self._described(*each) for each in self._ranked(symbols, edited)]

    def unreached(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Those to which no test leads, however long the way."""
        dependents = self._codebase.shared(Dependents)
        users = {key: self._codebase.symbols[key] for key in dependents.of(s.id for s in symbols)}
        leads_to = defaultdict(list)
        for key, user in users.items():
            for other in dependents.direct(user, is_target=user.kind in TYPES):
                leads_to[other].append(key)
        pending = [
            key
            for key, user in users.items()
            if user.test
            or any(sign.kind in ("mention", "request") for sign in self._signs.of(user))
        ]
        reached = set(pending)
        while pending:
            following = set(leads_to[pending.pop()]) - reached
            reached |= following
            pending += following
        return [symbol for symbol in symbols if symbol.id not in reached]

    def candidates(
        self, symbols: Sequence[Symbol], edited: Collection[str]
    ) -> Mapping[str, Features]:
        """The tests that may be offered, as the scorer sees them."""
        return self._features(symbols, self._leads(symbols), edited)

    def _ranked(
        self, symbols: Sequence[Symbol], edited: Collection[str]
    ) -> list[tuple[str, Sequence[_Lead]]]:
        leads = self._leads(symbols)
        scores = scorer("tests").rank(self._features(symbols, leads, edited))
        least = max(scores.values(), default=0) - _FARTHEST_BEHIND
        return [
            (test, leads[test])
            for place, (test, score) in enumerate(scores.items())
            if (score >= least and (leads[test] or place < _MOST_BY_WORDS))
            or (place < _ALWAYS_KEPT and any(lead.sign.kind != "namesake" for lead in leads[test]))
        ]

    def _dependents(self, symbols: Sequence[Symbol]) -> dict[str, Dependent]:
        codebase, most = self._codebase, len(symbols) + _MOST_DEPENDENTS
        found = codebase.shared(Dependents).of((symbol.id for symbol in symbols), most)
        # The graph lacks the uses of constants, so a file's top level concerns its importers.
        found |= {
            symbol.id: Dependent(1 if path == top.file else 2, top.id)
            for top in symbols
            if top.kind == "module"
            for path in (top.file, *files_using(codebase, top.file))
            for symbol in codebase.symbols_in[path]
            if symbol.id not in found and not symbol.owner
        }
        return dict(sorted(found.items(), key=lambda pair: pair[1].distance)[:most])

    def _leads(self, symbols: Sequence[Symbol]) -> Mapping[str, Sequence[_Lead]]:
        """Each test's, the nearest first."""
        by_id = self._codebase.symbols
        targets: dict[str, Symbol] = {}
        nearest: dict[tuple[str, str, str], _Lead] = {}
        for key, (distance, toward) in self._dependents(symbols).items():
            targets[key] = targets[toward] if toward else by_id[key]
            for sign in self._signs.of(by_id[key]):
                # The nearest symbol stands for all that share its name, or else its file.
                identity = sign.test, sign.kind, sign.name or sign.symbol.file
                nearest.setdefault(identity, _Lead(sign, distance, targets[key]))
        return grouped(nearest.values(), lambda lead: lead.sign.test)

    def _features(
        self,
        symbols: Sequence[Symbol],
        leads: Mapping[str, Sequence[_Lead]],
        edited: Collection[str],
    ) -> dict[str, Features]:
        suite, files = self._suite, {symbol.file for symbol in symbols}
        importers = {test for file in files for test in suite.importers(file)}
        beside = {test for file in files for test in suite.kept_by(folder_of(file))}
        # A call of a base's method reaches a changed override only if the test has that type.
        naming_type = {test for symbol in symbols for test in self._signs.naming_type(symbol)}
        names = " ".join([*files, *(symbol.name for symbol in symbols)])
        shared = self._shared_words(edited)
        found: dict[str, Features] = {}
        for test in sorted({*leads, *(t for t in shared if shared[t] >= _RARE_WORD)}):
            spelt = suite.share_spelt(test, names)
            if leads[test] or test in importers or test in beside or spelt >= _SPELT:
                found[test] = {
                    "signs": log_share(_strength(leads[test]) / _FAINT, 1 / _FAINT),
                    "name_spelt": spelt,
                    "shared_words": shared.get(test, 0),
                    "imports": test in importers,
                    "beside": test in beside,
                    "names_type": test in naming_type,
                }
        return found

    def _shared_words(self, edited: Collection[str]) -> dict[str, float]:
        """How much of the changed code's vocabulary each test has. Rare words count most."""
        sums: dict[int, float] = defaultdict(float)
        for word in sorted(edited):
            holders = self._mentions.by_name.get(word, ())
            for number in holders:
                sums[number] += 1 / len(holders)
        return {self._mentions.files[number]: log1p(total) for number, total in sums.items()}

    def _described(self, test: str, leads: Sequence[_Lead]) -> CoveringTest:
        if leads:
            best = min(
                leads, key=lambda each: (each.distance, not each.sign.name, -each.sign.strength)
            )
            reason = self._reason(best.sign, best.target)
        else:  # The words are not quoted, since they may be pieces of a secret.
            reason = self._words.say("It shares rare words with the change.")
        return CoveringTest(test, reason, self._suite.command(test))

    def _reason(self, sign: Sign, target: Symbol) -> str:
        say, through = self._words.say, sign.symbol
        names = {"name": sign.name or through.file, "target": shown_name(target)}
        is_direct = through is target or sign.name == spelling(target)
        match sign.kind, is_direct if sign.name else through.file == target.file:
            case "mention", True:
                return say("It mentions `{name}`.", **names)
            case "mention", False:
                return say("It mentions `{name}`, which leads to `{target}`.", **names)
            case "request", True:
                return say("It has the address of `{name}`.", **names)
            case "request", False:
                return say("It has the address of `{name}`, which leads to `{target}`.", **names)
            case "import", True:
                return say("It imports `{name}`.", **names)
            case "import", False:
                return say("It imports `{name}`, which leads to `{target}`.", **names)
        if sign.test not in self._suite.namesakes(through.file):
            names["name"] = self._codebase.symbols.get(through.owner or "", through).name
        if sign.test == through.file:
            return say("The file holds its own tests.")
        if through.file == target.file:
            return say("It is named after `{name}`.", **names)
        return say("It is named after `{name}`, which leads to `{target}`.", **names)


def _strength(leads: Iterable[_Lead]) -> float:
    total = 0.0
    for own in grouped(leads, lambda lead: lead.sign.kind).values():
        strengths = sorted((e.sign.strength * _DECAY**e.distance for e in own), reverse=True)
        total += sum(each * _FURTHER_SIGNS**place for place, each in enumerate(strengths))
    return total
