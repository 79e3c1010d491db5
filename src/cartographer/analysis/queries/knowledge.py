"""What queries share: the codebase, and the tables that are too costly to build for each."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol, TypeVar

from msgspec import Struct

from cartographer.analysis.centrality import Ranking, rank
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


class _Ranked(Struct, frozen=True):
    entries: tuple[Entry, ...]
    ranking: Ranking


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
        return self._ranked.entries

    @property
    def ranking(self) -> Ranking:
        return self._ranked.ranking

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
    def _ranked(self) -> _Ranked:
        return self._recall(_Ranked, self._rank)

    def _rank(self) -> _Ranked:
        entries = find_entries(self.codebase, self._settings.entrypoints)
        return _Ranked(tuple(entries), rank(self.codebase, entries))
