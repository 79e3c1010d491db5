"""The graph's entities, as the map and the queries show them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import attrgetter

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.entities.definitions import definitions_in_docs, is_definition
from cartographer.analysis.entities.importance import EntityNames, weigh
from cartographer.analysis.excerpts import first_sentence, summary
from cartographer.analysis.names import name_words
from cartographer.records.entities import Access, Entity


class Entities:
    """The stored entities, each known by its index in the graph. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase, self._graph = codebase, codebase.graph

    @cached_property
    def weights(self) -> Mapping[int, float]:
        """Each entity within the focus, the most important first. The first weighs 1."""
        focus = self._codebase.focus
        used = {each.entity for each in self._graph.accesses if is_within(each.file, focus)}
        own = {
            index: entity
            for index, entity in enumerate(self._graph.entities)
            if index in used or is_within(entity.file, focus)
        }
        return weigh(self._codebase, own) if own else {}

    @cached_property
    def accesses_by(self) -> Mapping[str, Sequence[Access]]:
        """By symbol."""
        return grouped(self._graph.accesses, attrgetter("symbol"))

    @cached_property
    def accesses_to(self) -> Mapping[int, Sequence[Access]]:
        return grouped(self._graph.accesses, attrgetter("entity"))

    def weight_of(self, name: str) -> float:
        """The weight of the most important entity that an identifier names."""
        return max((self.weights[each] for each in self._names.among(name_words(name))), default=0)

    def described(self, index: int) -> Entity:
        """With the definition that its comment gives, or else the project's docs."""
        entity = self._graph.entities[index]
        symbol = self._codebase.symbols.get(entity.symbol)
        comment = summary(symbol) if symbol else first_sentence(entity.summary)
        if not is_definition(comment, entity.name):
            comment = self._definitions.get(entity.name, "")
        return replace(entity, summary=comment)

    @cached_property
    def _names(self) -> EntityNames:
        return EntityNames({index: self._graph.entities[index] for index in self.weights})

    @cached_property
    def _definitions(self) -> Mapping[str, str]:
        return definitions_in_docs(self._codebase, [each.name for each in self._graph.entities])
