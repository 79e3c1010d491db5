"""The signs that a test exercises one symbol: it names it, requests it, or is named after it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from math import log
from typing import Literal, NamedTuple

from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.names import name_words
from cartographer.analysis.testing.mentions import TestMentions, has_identifier, spelling
from cartographer.analysis.testing.suite import Suite
from cartographer.records.endpoints import shown
from cartographer.records.graph import Symbol

SignKind = Literal["mention", "request", "namesake", "import"]

_IMPORT = 0.3  # Tests import much that they only use.
_REPEATS = 0.2  # The gain for each e-fold of mentions.
# In a file with more types, its namesake may well test only the others.
_FEW_TYPES = 5


class Sign(NamedTuple):
    test: str
    kind: SignKind
    strength: float
    symbol: Symbol
    name: str = ""  # What the test mentions or requests.


class Signs:
    def __init__(self, codebase: Codebase, mentions: TestMentions) -> None:
        self._codebase = codebase
        self._suite = codebase.shared(Suite)
        self._mentions = mentions
        self._found: dict[str, list[Sign]] = {}
        self._spelt_in = cache(lambda file: grouped(codebase.symbols_in[file], spelling))

    def of(self, symbol: Symbol) -> list[Sign]:
        if symbol.id not in self._found:
            namesakes = self._namesakes(symbol)
            signs = [Sign(test, "namesake", 1, symbol) for test in namesakes]
            signs += self._requests(symbol)
            if symbol.kind == "module":
                tests = sorted(self._suite.importers(symbol.file))
                signs += (Sign(test, "import", _IMPORT, symbol) for test in tests)
            elif not symbol.test:
                signs += self._naming(symbol, namesakes)
            self._found[symbol.id] = signs
        return self._found[symbol.id]

    def naming_type(self, symbol: Symbol) -> set[str]:
        """The tests that mention a type, or the type of a member."""
        holder = self._codebase.symbols.get(symbol.owner or "", symbol)
        counts = self._mentions.by_name.get(spelling(holder), ()) if holder.kind in TYPES else ()
        return {self._mentions.files[number] for number in counts}

    def _namesakes(self, symbol: Symbol) -> list[str]:
        """The tests named after its file, or after its type where the file has many."""
        codebase, tests = self._codebase, self._suite.namesakes(symbol.file)
        holder = codebase.symbols.get(symbol.owner or "", symbol)
        if holder.kind not in TYPES:
            return tests
        if sum(each.kind in TYPES for each in codebase.symbols_in[symbol.file]) <= _FEW_TYPES:
            return tests
        topic = "".join(name_words(spelling(holder))).removesuffix("s")
        naming = self.naming_type(holder)
        return sorted(t for t in naming if t in tests or self._suite.runnable[t] == topic)

    def _requests(self, symbol: Symbol) -> Iterator[Sign]:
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

    def _naming(self, symbol: Symbol, namesakes: Collection[str]) -> Iterator[Sign]:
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
        is_plain = all(each.owner == named.owner for each in self._spelt_in(symbol.file)[name])
        knowing = (
            {*namesakes, *self._suite.importers(symbol.file)} if is_plain or not named.owner else ()
        )
        naming_owner = self._mentions.by_name.get(spelling(owner), {}) if owner else {}
        is_unique = self._files_defining[name] == 1
        is_distinctive = is_unique and (len(name_words(name)) > 1 or named.kind in TYPES)
        # A common name may be anything's, so the test must also know the symbol's type or its file.
        certain = {
            number: count
            for number, count in counts.items()
            if (
                (test := self._mentions.files[number]) in knowing
                or number in naming_owner
                or (is_distinctive and not self._may_mean_a_helper(test, name))
            )
            and self._suite.are_kin(symbol.file, test)
        }
        yield from self._counted("mention", symbol, name, certain)

    def _may_mean_a_helper(self, test: str, name: str) -> bool:
        """Whether the test imports the name from other test code, as a `createUser` of its own."""
        codebase = self._codebase
        return any(
            has_identifier(name, codebase.lines(test)[edge.line - 1])
            for edge in codebase.imports_from.get(test, ())
            if codebase.files[edge.imported].role == "test"
        )

    def _counted(
        self, kind: SignKind, symbol: Symbol, name: str, counts: Mapping[int, int]
    ) -> Iterator[Sign]:
        """What many tests use is what they set up with, and not what they test."""
        for number, count in counts.items():
            strength = (1 + _REPEATS * log(count)) / (1 + log(len(counts)) / 2)
            yield Sign(self._mentions.files[number], kind, strength, symbol, name)

    @cached_property
    def _routes_of(self) -> Mapping[str, Sequence[int]]:
        endpoints = self._codebase.graph.endpoints
        return grouped(sorted(self._mentions.by_route), lambda index: endpoints[index].symbol)

    @cached_property
    def _files_defining(self) -> Counter[str]:
        symbols = (each for each in self._codebase.graph.symbols if each.kind != "module")
        return Counter(name for name, _ in {(spelling(each), each.file) for each in symbols})
