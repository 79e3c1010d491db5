"""The tests to run after changing a symbol: those close to its file, and those that name it."""

from collections import defaultdict
from string import punctuation

from msgspec import Struct

from cartographer.analysis.changes.suite import Suite
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import short_name
from cartographer.records.answers import CoveringTest
from cartographer.records.graph import Symbol
from cartographer.wording import Wording

_SEPARATORS = punctuation.replace("_", "").encode()
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
# On the scale of `Suite.closeness`, on which importing a file scores 2.
_NAMES_IT = 2.0


class TestMentions(Struct, frozen=True):
    files: tuple[str, ...]
    by_name: dict[str, list[int]]  # For each name of the source, the files that have it.


def collect_mentions(codebase: Codebase) -> TestMentions:
    suite = codebase.shared(Suite)
    names = {short_name(symbol) for symbol in codebase.graph.symbols if symbol.kind != "module"}
    by_name = defaultdict(list)
    for number, test in enumerate(suite.runnable):
        for name in names.intersection(_identifiers(suite.text(test))):
            by_name[name].append(number)
    return TestMentions(tuple(suite.runnable), by_name)


def _identifiers(text: str) -> list[str]:
    # This is several times faster than a pattern, or than translating the text itself.
    return text.encode(errors="replace").translate(_TO_SPACES).decode().split()


class TestFinder:
    def __init__(self, codebase: Codebase, mentions: TestMentions, words: Wording) -> None:
        self._codebase = codebase
        self._suite = codebase.shared(Suite)
        self._mentions = mentions
        self._words = words

    def covering(self, symbol: Symbol, most: int) -> tuple[tuple[CoveringTest, ...], int]:
        """The closest tests, and how many more there are."""
        closeness = self._suite.closeness(symbol.file)
        scores = {test: closeness[test] for test in self._suite.covering(symbol.file)}
        reasons = dict.fromkeys(scores, self._words.say("It imports the file or bears its name."))
        owner = self._codebase.symbols.get(symbol.owner or "")
        naming_owner = self._naming(owner) if owner else set()
        naming = self._naming(symbol)
        # A method's name alone may be anything's, so the test must also know its type or its file.
        certain = naming & (naming_owner | closeness.keys())
        for named, tests in ((owner or symbol, naming_owner), (symbol, certain)):
            for test in tests:
                scores[test] = scores.get(test, closeness.get(test, 0)) + _NAMES_IT
                reasons[test] = self._words.say("It mentions `{name}`.", name=short_name(named))
        if not scores:
            scores = dict(closeness)
            reasons = dict.fromkeys(scores, self._words.say("It tests code close to this."))
        ranked = sorted(scores, key=lambda test: (-scores[test], test))
        shown = tuple(
            CoveringTest(test, reasons[test], self._suite.command(test)) for test in ranked[:most]
        )
        return shown, len(ranked) - len(shown)

    def _naming(self, symbol: Symbol) -> set[str]:
        if symbol.kind == "module":
            return set()
        return {self._mentions.files[n] for n in self._mentions.by_name.get(short_name(symbol), ())}
