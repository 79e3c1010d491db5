"""The graph with its lookup tables, and the text behind it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from cartographer.records.files import File, Tree
from cartographer.records.graph import Call, Exit, Graph, Import, Reference, Symbol

_Key = TypeVar("_Key", bound=Hashable)
_Item = TypeVar("_Item")


class Codebase:
    """What every analysis reads. Each table is built on first use, and a missing key is empty."""

    def __init__(self, graph: Graph, tree: Tree) -> None:
        self.graph = graph
        self.tree = tree

    @cached_property
    def files(self) -> Mapping[str, File]:
        return {file.path: file for file in self.graph.files}

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        return {symbol.id: symbol for symbol in self.graph.symbols}

    @cached_property
    def symbols_in(self) -> Mapping[str, Sequence[Symbol]]:
        return grouped(self.graph.symbols, lambda symbol: symbol.file)

    @cached_property
    def members_of(self) -> Mapping[str | None, Sequence[Symbol]]:
        return grouped(self.graph.symbols, lambda symbol: symbol.owner)

    @cached_property
    def calls_from(self) -> Mapping[str, Sequence[Call]]:
        return grouped(self.graph.calls, lambda call: call.caller)

    @cached_property
    def calls_to(self) -> Mapping[str, Sequence[Call]]:
        return grouped(self.graph.calls, lambda call: call.callee)

    @cached_property
    def exits_from(self) -> Mapping[str, Sequence[Exit]]:
        return grouped(self.graph.exits, lambda leaving: leaving.caller)

    @cached_property
    def references_to(self) -> Mapping[str, Sequence[Reference]]:
        return grouped(self.graph.references, lambda reference: reference.used)

    @cached_property
    def imports_from(self) -> Mapping[str, Sequence[Import]]:
        return grouped(self.graph.imports, lambda edge: edge.importer)

    @cached_property
    def imports_to(self) -> Mapping[str, Sequence[Import]]:
        return grouped(self.graph.imports, lambda edge: edge.imported)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
