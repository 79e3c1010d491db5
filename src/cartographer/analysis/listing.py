"""The files that a reader can search and browse in the map."""

from collections.abc import Iterator, Mapping

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import file_summary, key_symbol
from cartographer.analysis.highlights import key_symbols
from cartographer.records.map import KeySymbol, Listing, MapData

# These keep the page of a huge repository small enough to open at once.
_MOST_FILES = 5000
_MOST_SYMBOLS = 8
# Past this many files, only the leading symbol of each is listed.
_FILES_IN_FULL = 250


def list_files(
    codebase: Codebase, ranking: Ranking, area_of: Mapping[str, str], data: MapData
) -> tuple[Listing, ...]:
    """The most central files, and every other that the map names."""
    wanted = dict.fromkeys([*list(ranking.files)[:_MOST_FILES], *_named_files(data)])
    number = {file: n for n, file in enumerate(f for f in wanted if f in codebase.files)}

    def symbols_of(file: str) -> tuple[KeySymbol, ...]:
        most = _MOST_SYMBOLS if number[file] < _FILES_IN_FULL else 1
        return tuple(map(key_symbol, key_symbols(codebase, ranking, file)[:most]))

    return tuple(
        Listing(
            file=file,
            area=area_of.get(file, ""),
            lines=codebase.files[file].lines,
            summary=file_summary(codebase, file),
            symbols=symbols_of(file),
            uses=tuple(sorted(number[f] for f in codebase.files_used_by[file] if f in number)),
        )
        for file in number
    )


def _named_files(data: MapData) -> Iterator[str]:
    for entry in data.entrypoints:
        yield entry.file
        yield from (handler.file for handler in entry.handlers)
    yield from (core.file for core in data.core_files)
    yield from (symbol.file for symbol in data.key_types)
    yield from (step.file for path in data.paths for step in path.steps)
    for change in data.first_changes:
        yield change.file
        yield from (move.at.file for move in change.moves if move.at)
        yield change.test_file
