"""Picks one of the copies in which a library ships its names: the current version's source."""

import re
from collections.abc import Sequence
from operator import attrgetter

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Start, Symbol

_VERSION_FOLDER = re.compile(r"((?:[^/]+/)*?)v(\d+)/")

_Export = tuple[Start, Symbol]


def current_exports(codebase: Codebase) -> list[_Export]:
    starts = (start for start in codebase.graph.starts if start.origin == "export")
    exports = [(start, codebase.symbols[start.symbol]) for start in starts]
    own = [pair for pair in _in_source(codebase, exports) if codebase.is_subject(pair[1])]
    return _of_current_version(own)


def _in_source(codebase: Codebase, exports: list[_Export]) -> list[_Export]:
    """A compiled name gives way to the only definition of that name in the source."""
    if not any(_is_compiled(symbol) for _, symbol in exports):
        return exports
    source = (each for each in codebase.subject_symbols if each.public and not _is_compiled(each))
    bearers = grouped(source, attrgetter("name"))

    def original(symbol: Symbol) -> Symbol:
        same = bearers.get(symbol.name, [])
        return same[0] if _is_compiled(symbol) and len(same) == 1 else symbol

    return [(start, original(symbol)) for start, symbol in exports]


def _is_compiled(symbol: Symbol) -> bool:
    return not lexicon("entry_points.compiled").isdisjoint(symbol.file.split("/")[:-1])


def _of_current_version(exports: Sequence[_Export]) -> list[_Export]:
    """Of folders such as `v1` and `v2`, the one that is exported from outside, or the highest."""
    folders = [_VERSION_FOLDER.match(symbol.file) for _, symbol in exports]
    current: dict[str, tuple[bool, int]] = {}
    for (start, _), folder in zip(exports, folders, strict=True):
        if folder:
            rank = (not start.file.startswith(folder[0]), int(folder[2]))
            current[folder[1]] = max(rank, current.get(folder[1], rank))
    return [
        export
        for export, folder in zip(exports, folders, strict=True)
        if not folder or int(folder[2]) == current[folder[1]][1]
    ]
