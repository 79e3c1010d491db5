"""The tests to run after changing some symbols: one ranking for `diff`, `where` and `explain`.

A test counts if it names a symbol or something that leads to it, if it requests a route that does,
or if it is named after the file. Importing the file is not enough.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import log
from typing import Literal, NamedTuple

from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.dependents import Dependent, Dependents, way_from
from cartographer.analysis.impact import files_using
from cartographer.analysis.names import likeness, name_words, shown_name, stem
from cartographer.analysis.testing.mentions import TestMentions, identifiers, spelling
from cartographer.analysis.testing.suite import Suite, subject_of
from cartographer.records.answers import CoveringTest
from cartographer.records.endpoints import shown
from cartographer.records.graph import Symbol
from cartographer.wording import Wording

_Kind = Literal["mention", "request", "namesake", "import"]

_WEIGHTS: dict[_Kind, float] = {"mention": 1.0, "request": 1.0, "namesake": 1.0, "import": 0.3}
# What a sign keeps of its weight for each call between it and the change.
_DECAY = 0.6
_REPEATS = 0.2  # The gain for each e-fold of mentions.
_FURTHER_SIGNS = 0.3  # The share that a test's second strongest sign of a kind adds.
_KNOWS_TYPE = 1.0
_SHARED_PATH = 1.0
_SHARED_WORDS = 1.0
# A test this far behind the best is padding, unless it reaches the change and few others do.
_LEAST_SHARE_OF_BEST = 0.2
_ALWAYS_KEPT = 3
# The nearest dependents decide. These bounds keep a much-used helper from costing more than others.
_MOST_DEPENDENTS = 400
_MOST_READ = 30
# In a file with more types, its namesake may well test only the others.
_FEW_TYPES = 5
_OF_ANOTHER_TYPE = 0.1


class _Sign(NamedTuple):
    test: str
    kind: _Kind
    strength: float
    symbol: str  # Through which it reaches the change.
    name: str = ""  # What it mentions or requests.
    times: int = 1


class TestFinder:
    def __init__(self, codebase: Codebase, mentions: TestMentions, words: Wording) -> None:
        self._codebase = codebase
        self._suite = codebase.shared(Suite)
        self._mentions = mentions
        self._words = words
        self._signs: dict[str, list[_Sign]] = {}

    def covering(self, symbol: Symbol, most: int) -> tuple[tuple[CoveringTest, ...], int]:
        """The best tests of one symbol, and how many more there are."""
        parts = self._codebase.symbols_in[symbol.file] if symbol.kind == "module" else [symbol]
        ranked = self._ranked([part for part in parts if not part.test], ())
        return tuple(self._described(*each) for each in ranked[:most]), len(ranked[most:])

    def for_change(self, symbols: Sequence[Symbol], edited: Collection[str]) -> list[CoveringTest]:
        """The best first. `edited` has the tokens that the change adds or removes."""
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
            or any(sign.kind in ("mention", "request") for sign in self._signs_of(user))
        ]
        reached = set(pending)
        while pending:
            following = set(leads_to[pending.pop()]) - reached
            reached |= following
            pending += following
        return [symbol for symbol in symbols if symbol.id not in reached]

    def _ranked(
        self, symbols: Sequence[Symbol], edited: Collection[str]
    ) -> list[tuple[_Sign, Symbol]]:
        """Each test's most telling sign, and the symbol that it leads to."""
        codebase = self._codebase
        most = len(symbols) + _MOST_DEPENDENTS
        dependents = codebase.shared(Dependents).of((symbol.id for symbol in symbols), most)
        dependents = self._with_readers(dependents, most)
        signs = grouped(self._all_signs(dependents), lambda sign: sign.test)
        files = sorted({symbol.file for symbol in symbols})
        scores = {
            test: _score(found) * (1 + _SHARED_PATH * max(_likeness(f, test) for f in files))
            for test, found in signs.items()
        }
        # A call of a base's method reaches a changed override only if the test has that type.
        for test in scores.keys() & {t for symbol in symbols for t in self._naming_type(symbol)}:
            scores[test] *= 1 + _KNOWS_TYPE
        for test, share in self._shared_words(_best_first(scores)[:_MOST_READ], edited).items():
            scores[test] *= 1 + _SHARED_WORDS * share
        least = _LEAST_SHARE_OF_BEST * max(scores.values(), default=0)
        telling = (
            max(
                signs[test],
                key=lambda s: (-dependents[s.symbol].distance, bool(s.name), s.strength),
            )
            for place, test in enumerate(_best_first(scores))
            if scores[test] >= least
            or (place < _ALWAYS_KEPT and any(sign.kind != "namesake" for sign in signs[test]))
        )
        return [(s, codebase.symbols[way_from(s.symbol, dependents)[-1]]) for s in telling]

    def _with_readers(self, dependents: dict[str, Dependent], most: int) -> dict[str, Dependent]:
        """The graph lacks the uses of constants, so a file's top level concerns its importers."""
        codebase = self._codebase
        tops = [codebase.symbols[key] for key, each in dependents.items() if not each.distance]
        readers = {
            symbol.id: Dependent(1 if path == top.file else 2, top.id)
            for top in tops
            if top.kind == "module"
            for path in (top.file, *files_using(codebase, top.file))
            for symbol in codebase.symbols_in[path]
            if symbol.id not in dependents and not symbol.owner
        }
        return dict(
            sorted((dependents | readers).items(), key=lambda pair: pair[1].distance)[:most]
        )

    def _all_signs(self, dependents: Mapping[str, Dependent]) -> Iterator[_Sign]:
        seen: set[tuple[str, _Kind, str]] = set()
        for key, (distance, _) in dependents.items():
            symbol = self._codebase.symbols[key]
            for sign in self._signs_of(symbol):
                # The nearest symbol stands for all that share its name, or else its file.
                identity = sign.test, sign.kind, sign.name or symbol.file
                if identity not in seen:
                    seen.add(identity)
                    yield sign._replace(strength=sign.strength * _DECAY**distance)

    def _signs_of(self, symbol: Symbol) -> list[_Sign]:
        if symbol.id not in self._signs:
            namesakes = self._namesakes(symbol)
            signs = [_Sign(test, "namesake", 1, symbol.id) for test in namesakes]
            others = (t for t in self._suite.namesakes(symbol.file) if t not in namesakes)
            signs += (_Sign(test, "namesake", _OF_ANOTHER_TYPE, symbol.id) for test in others)
            signs += self._requests(symbol)
            if symbol.kind == "module":
                tests = sorted(self._importers(symbol.file))
                signs += (_Sign(test, "import", 1, symbol.id) for test in tests)
            elif not symbol.test:
                signs += self._naming(symbol, namesakes)
            self._signs[symbol.id] = signs
        return self._signs[symbol.id]

    def _namesakes(self, symbol: Symbol) -> list[str]:
        """The tests named after its file, or after its type where the file has many."""
        codebase, tests = self._codebase, self._suite.namesakes(symbol.file)
        holder = codebase.symbols.get(symbol.owner or "", symbol)
        if holder.kind not in TYPES:
            return tests
        if sum(each.kind in TYPES for each in codebase.symbols_in[symbol.file]) <= _FEW_TYPES:
            return tests
        topic = "".join(name_words(spelling(holder))).removesuffix("s")
        naming = self._naming_type(holder)
        return sorted(t for t in naming if t in tests or self._suite.runnable[t] == topic)

    def _naming_type(self, symbol: Symbol) -> set[str]:
        """The tests that mention a type, or the type of a member."""
        holder = self._codebase.symbols.get(symbol.owner or "", symbol)
        counts = self._mentions.by_name.get(spelling(holder), ()) if holder.kind in TYPES else ()
        return {self._mentions.files[number] for number in counts}

    def _requests(self, symbol: Symbol) -> Iterator[_Sign]:
        for index in self._routes_of.get(symbol.id, ()):
            route = self._codebase.graph.endpoints[index]
            name = f"{route.method} {shown(route.key)}".strip()
            counts = {
                number: count
                for number, count in self._mentions.by_route[index].items()
                if not self._tests_a_client(self._mentions.files[number], symbol)
            }
            yield from self._counted("request", symbol, name, counts)

    def _tests_a_client(self, test: str, handler: Symbol) -> bool:
        """Such a test holds the address only to mock it."""
        imported = (edge.imported for edge in self._codebase.imports_from.get(test, ()))
        is_unit_test = any(self._codebase.files[path].role == "source" for path in imported)
        return is_unit_test and not self._suite.are_kin(handler.file, test)

    def _naming(self, symbol: Symbol, namesakes: Collection[str]) -> Iterator[_Sign]:
        owner = self._codebase.symbols.get(symbol.owner or "")
        if owner and owner.kind not in TYPES:
            return  # No test can call a local function by its name.
        # A constructor or an operator is used through its type's name.
        is_implicit = symbol.kind == "constructor" or spelling(symbol).endswith("__")
        named = owner if owner and is_implicit else symbol
        name = spelling(named)
        counts = self._mentions.by_name.get(name, {})
        if not counts:
            return
        neighbours = self._codebase.symbols_in[symbol.file]
        is_plain = all(spelling(each) != name or each.owner == named.owner for each in neighbours)
        knowing = {*namesakes, *self._importers(symbol.file)} if is_plain or not named.owner else ()
        naming_owner = self._mentions.by_name.get(spelling(owner), {}) if owner else {}
        is_unique = self._files_defining[name] == 1
        is_distinctive = is_unique and (len(name_words(name)) > 1 or named.kind in TYPES)
        # A common name may be anything's, so the test must also know the symbol's type or its file.
        certain = {
            number: count
            for number, count in counts.items()
            if self._suite.are_kin(symbol.file, test := self._mentions.files[number])
            and (
                (is_distinctive and not self._may_mean_a_helper(test, name))
                or test in knowing
                or number in naming_owner
                or (is_unique and not named.owner and test in self._suite.closeness(symbol.file))
            )
        }
        yield from self._counted("mention", symbol, name, certain)

    def _may_mean_a_helper(self, test: str, name: str) -> bool:
        """Whether the test imports the name from other test code, as a `createUser` of its own."""
        codebase = self._codebase
        return any(
            name in identifiers(codebase.lines(test)[edge.line - 1])
            for edge in codebase.imports_from.get(test, ())
            if codebase.files[edge.imported].role == "test"
        )

    def _counted(
        self, kind: _Kind, symbol: Symbol, name: str, counts: Mapping[int, int]
    ) -> Iterator[_Sign]:
        """What many tests use is what they set up with, and not what they test."""
        for number, count in counts.items():
            strength = (1 + _REPEATS * log(count)) / (1 + log(len(counts)) / 2)
            yield _Sign(self._mentions.files[number], kind, strength, symbol.id, name, count)

    def _shared_words(self, tests: Sequence[str], edited: Collection[str]) -> dict[str, float]:
        """How much of the edit's vocabulary each test has, from 0 to 1. Rare words count most."""
        wanted = set(identifiers(" ".join(edited)))
        if not wanted:
            return {}
        held = {test: wanted.intersection(identifiers(self._suite.text(test))) for test in tests}
        holders = Counter(word for words in held.values() for word in words)
        sums = {test: sum(1 / holders[word] for word in sorted(held[test])) for test in tests}
        return {test: total / max(sums.values()) for test, total in sums.items() if total}

    def _described(self, sign: _Sign, target: Symbol) -> CoveringTest:
        return CoveringTest(sign.test, self._reason(sign, target), self._suite.command(sign.test))

    def _reason(self, sign: _Sign, target: Symbol) -> str:
        say, through = self._words.say, self._codebase.symbols[sign.symbol]
        names = {"name": sign.name or through.file, "target": shown_name(target)}
        is_direct = through is target or sign.name == spelling(target)
        match sign.kind, is_direct if sign.name else through.file == target.file:
            case "mention", True:
                return say("It mentions `{name}`.", **names)
            case "mention", False:
                return say("It mentions `{name}`, which leads to `{target}`.", **names)
            case "request", True:
                return say("It requests `{name}`.", **names)
            case "request", False:
                return say("It requests `{name}`, which leads to `{target}`.", **names)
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

    def _importers(self, path: str) -> set[str]:
        importers = (edge.importer for edge in self._codebase.imports_to.get(path, ()))
        return {test for test in importers if test in self._suite.runnable}

    @cached_property
    def _routes_of(self) -> Mapping[str, Sequence[int]]:
        endpoints = self._codebase.graph.endpoints
        return grouped(sorted(self._mentions.by_route), lambda index: endpoints[index].symbol)

    @cached_property
    def _files_defining(self) -> Counter[str]:
        symbols = (each for each in self._codebase.graph.symbols if each.kind != "module")
        return Counter(name for name, _ in {(spelling(each), each.file) for each in symbols})


def _score(signs: Sequence[_Sign]) -> float:
    total = 0.0
    for kind, own in grouped(signs, lambda sign: sign.kind).items():
        strengths = sorted((sign.strength for sign in own), reverse=True)
        total += _WEIGHTS[kind] * sum(each * _FURTHER_SIGNS**n for n, each in enumerate(strengths))
    return total


def _likeness(path: str, test: str) -> float:
    """How alike two files' names and paths are, from 0 to 1."""
    one, other = (
        {w.removesuffix("s") for w in name_words(n)} for n in (stem(path), subject_of(test))
    )
    return (likeness(path, test) + len(one & other) / (len(one | other) or 1)) / 2


def _best_first(scores: Mapping[str, float]) -> list[str]:
    return sorted(scores, key=lambda test: (-scores[test], test))
