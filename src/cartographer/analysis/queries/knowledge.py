"""What queries share: the codebase, and the tables that are too costly to build for each."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Protocol, TypeVar

from msgspec import Struct

from cartographer.analysis.centrality import Ranking, code_driven, score_files, score_symbols
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry, find_entries
from cartographer.analysis.paths.tracer import Tracer
from cartographer.analysis.queries.search import SearchIndex, build_search_index
from cartographer.analysis.queries.targets import Targets
from cartographer.analysis.testing.finder import TestFinder
from cartographer.analysis.testing.mentions import TestMentions, collect_mentions
from cartographer.records.settings import Settings
from cartographer.wording import Wording

_Table = TypeVar("_Table")


class Recall(Protocol):
    def __call__(self, kind: type[_Table], compute: Callable[[], _Table], /) -> _Table:
        """The stored table of this kind, or else a new one."""


class _RankedSymbols(Struct, frozen=True):
    entries: tuple[Entry, ...]
    scores: Mapping[str, float]


class _RankedFiles(Struct, frozen=True):
    scores: Mapping[str, float]


class Knowledge:
    """The tables that queries read. Each is loaded from the cache, or built, on first use."""

    def __init__(
        self, codebase: Codebase, settings: Settings, words: Wording, recall: Recall
    ) -> None:
        self.codebase = codebase.focused_on(settings.focus)
        self.words = words
        self.targets = Targets(self.codebase, lambda: self.entries)
        self._settings = settings
        self._recall = recall

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self._ranked_symbols.entries

    @property
    def symbol_scores(self) -> Mapping[str, float]:
        """The part of the ranking that is quick to compute."""
        return self._ranked_symbols.scores

    @cached_property
    def ranking(self) -> Ranking:
        symbols = self.symbol_scores
        return Ranking(self._recall(_RankedFiles, self._rank_files).scores, symbols)

    @cached_property
    def search_index(self) -> SearchIndex:
        return self._recall(SearchIndex, lambda: build_search_index(self.codebase))

    @cached_property
    def tests(self) -> TestFinder:
        mentions = self._recall(TestMentions, lambda: collect_mentions(self.codebase))
        return TestFinder(self.codebase, mentions, self.words)

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.codebase, self.ranking)

    @cached_property
    def _ranked_symbols(self) -> _RankedSymbols:
        return self._recall(_RankedSymbols, self._rank_symbols)

    def _rank_symbols(self) -> _RankedSymbols:
        codebase = self.codebase
        entries = tuple(find_entries(codebase, self._settings.entrypoints))
        return _RankedSymbols(entries, score_symbols(codebase, entries, code_driven(codebase)))

    def _rank_files(self) -> _RankedFiles:
        return _RankedFiles(score_files(self.codebase, self.entries, code_driven(self.codebase)))
