"""What a reader looks up beyond the four answers: every symbol, command and job."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.excerpts import definition, summary
from cartographer.analysis.listing import list_files
from cartographer.records.endpoints import label_of
from cartographer.records.layout import EntryKind
from cartographer.records.map import DataPath, Handler, IndexedSymbol, MapData, Step, SymbolLink

_Item = TypeVar("_Item", int, SymbolLink)


def with_details(
    codebase: Codebase, ranking: Ranking, area_of: Mapping[str, str], data: MapData
) -> MapData:
    """The map with its lists of files, symbols, commands and jobs, and with each step's code."""
    data = replace(
        data,
        paths=tuple(_with_code(codebase, path) for path in data.paths),
        other_paths=tuple(_with_code(codebase, path) for path in data.other_paths),
        commands=_handlers(codebase, _started(codebase, "commands")),
        jobs=_handlers(codebase, _jobs(codebase)),
    )
    data = replace(data, files=list_files(codebase, ranking, area_of, data))
    return replace(data, symbols=_index(codebase, data))


def _with_code(codebase: Codebase, path: DataPath) -> DataPath:
    def shown(step: Step) -> Step:
        for symbol in codebase.symbols_in[step.file]:
            if (symbol.name, symbol.line) == (step.symbol, step.line):
                return replace(step, code=definition(codebase, symbol))
        return step

    return replace(path, steps=tuple(map(shown, path.steps)))


def _started(codebase: Codebase, kind: EntryKind) -> list[tuple[str, str]]:
    """The name and symbol of each start of one kind, less those that only serve others."""
    starts = codebase.graph.starts
    servers = {start.server for index, start in enumerate(starts) if start.server != index}
    return [
        (start.name, start.symbol)
        for index, start in enumerate(starts)
        if start.kind == kind and index not in servers
    ]


def _jobs(codebase: Codebase) -> list[tuple[str, str]]:
    """What a queue runs goes by its topic, and a scheduled task by its name."""
    consumers = [
        (label_of(each.key), each.symbol)
        for each in codebase.graph.endpoints
        if (each.via, each.side) == ("queue", "serves")
    ]
    # A task may answer to several names, and the first stands for all.
    names = {symbol: name for name, symbol in reversed([*_started(codebase, "worker"), *consumers])}
    return [(name, symbol) for symbol, name in names.items()]


def _handlers(codebase: Codebase, named: Iterable[tuple[str, str]]) -> tuple[Handler, ...]:
    found = {
        (name or symbol.name, symbol.file, symbol.name, symbol.line)
        for name, key in named
        if codebase.is_subject(symbol := codebase.symbols[key])
    }
    return tuple(Handler(*row) for row in sorted(found))


def _index(codebase: Codebase, data: MapData) -> tuple[IndexedSymbol, ...]:
    graph = codebase.graph
    file_number = {listing.file: n for n, listing in enumerate(data.files)}
    symbols = [each for file in file_number for each in codebase.symbols_in[file] if not each.test]
    number = {symbol.id: n for n, symbol in enumerate(symbols)}
    entity_number = {index: n for n, index in enumerate(codebase.shared(Entities).weights)}
    setting_number = {setting.name: n for n, setting in enumerate(data.configuration)}

    uses = _sorted_by_symbol(
        (user, number[used]) for user, used in _uses(codebase) if used in number and used != user
    )
    links = _sorted_by_symbol(
        (link.caller, SymbolLink(number[link.callee], link.via, link.label))
        for link in graph.links
        if link.callee in number
    )
    accesses = [each for each in graph.accesses if each.entity in entity_number]
    writes, reads = (
        _sorted_by_symbol((a.symbol, entity_number[a.entity]) for a in accesses if a.kind == kind)
        for kind in ("write", "read")
    )
    settings = _sorted_by_symbol(
        (use.symbol, setting_number[use.name])
        for use in graph.settings
        if use.name in setting_number
    )
    return tuple(
        IndexedSymbol(
            file_number[symbol.file],
            symbol.name,
            symbol.kind,
            symbol.line,
            symbol.end_line,
            "" if symbol.kind == "module" else summary(symbol),
            uses.get(symbol.id, ()),
            links.get(symbol.id, ()),
            writes.get(symbol.id, ()),
            reads.get(symbol.id, ()),
            settings.get(symbol.id, ()),
        )
        for symbol in symbols
    )


def _uses(codebase: Codebase) -> Iterator[tuple[str, str]]:
    """Each symbol with one that it calls, names or extends."""
    return chain(
        ((call.caller, call.callee) for call in codebase.calls if not call.label),
        map(attrgetter("user", "used"), codebase.graph.references),
        ((symbol.id, base) for symbol in codebase.graph.symbols for base in symbol.bases),
    )


def _sorted_by_symbol(pairs: Iterable[tuple[str, _Item]]) -> dict[str, tuple[_Item, ...]]:
    items = defaultdict(list)
    for symbol, item in pairs:
        items[symbol].append(item)
    return {symbol: tuple(sorted(set(own))) for symbol, own in items.items()}
