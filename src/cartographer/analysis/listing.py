"""The files that a reader can search and browse in the map."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.excerpts import file_summary, key_symbol
from cartographer.analysis.highlights import key_symbols
from cartographer.records.graph import Symbol
from cartographer.records.map import Listing, MapData, Neighbour, Neighbours

# These keep the page of a huge repository small enough to open at once.
_MOST_FILES = 5000
_MOST_SYMBOLS = 8
_MOST_NEIGHBOURS = 5
# Past this many files, only the leading symbol of each is listed, without its neighbours.
_FILES_IN_FULL = 250


def list_files(
    codebase: Codebase, ranking: Ranking, area_of: Mapping[str, str], data: MapData
) -> tuple[Listing, ...]:
    """The most central files, and every other that the map names, after those it already lists."""
    listed = [listing.file for listing in data.files]
    wanted = dict.fromkeys([*listed, *islice(ranking.files, _MOST_FILES), *_named_files(data)])
    wanted |= dict.fromkeys(_generated_ends(codebase))
    number = {file: n for n, file in enumerate(f for f in wanted if f in codebase.files)}

    symbols = {
        file: key_symbols(codebase, ranking, file)[: _MOST_SYMBOLS if n < _FILES_IN_FULL else 1]
        for file, n in islice(number.items(), len(listed), None)
    }
    in_full = [
        symbol for file in symbols if number[file] < _FILES_IN_FULL for symbol in symbols[file]
    ]
    neighbours = _neighbours(codebase, ranking, in_full, number)
    return data.files + tuple(
        Listing(
            file=file,
            area=area_of.get(file, ""),
            lines=codebase.files[file].lines,
            summary=file_summary(codebase, file),
            symbols=tuple(map(key_symbol, symbols[file])),
            uses=tuple(sorted(number[f] for f in codebase.files_used_by[file] if f in number)),
            neighbours=tuple(neighbours[s.id] for s in symbols[file] if s.id in neighbours),
        )
        for file in symbols
    )


def _neighbours(
    codebase: Codebase, ranking: Ranking, symbols: Sequence[Symbol], number: Mapping[str, int]
) -> dict[str, Neighbours]:
    """The users and the uses of each symbol. A type's include those of its members."""
    holders = defaultdict(list)
    for symbol in symbols:
        for member in (symbol, *codebase.members_of.get(symbol.id, ())):
            holders[member.id].append(symbol.id)
    users: dict[str, set[str]] = defaultdict(set)
    uses: dict[str, set[str]] = defaultdict(set)
    for user, used in codebase.used_by.items():
        near = holders.get(user, ())
        for key in near:
            uses[key] |= used
        for part in filter(holders.__contains__, used):
            for key in holders[part]:
                if key not in near:
                    users[key].add(user)
    # A type's own members are not its neighbours.
    for part, keys in holders.items():
        for key in keys:
            uses[key].discard(part)

    mentioned = map(codebase.symbols.__getitem__, set().union(*users.values(), *uses.values()))
    others = [other for other in mentioned if other.file in number and codebase.is_source(other)]
    others.sort(key=lambda other: (-ranking.symbols.get(other.id, 0), other.id))
    rank = {other.id: n for n, other in enumerate(others)}

    def leading(keys: Set[str]) -> tuple[tuple[Neighbour, ...], int]:
        ranks = sorted([rank[key] for key in keys if key in rank])
        shown = map(others.__getitem__, ranks[:_MOST_NEIGHBOURS])
        return tuple([Neighbour(number[s.file], s.name, s.line) for s in shown]), len(ranks)

    return {s.id: Neighbours(*leading(users[s.id]), *leading(uses[s.id])) for s in symbols}


def _generated_ends(codebase: Codebase) -> Iterator[str]:
    """Generated clients, which lie on the way from a page to its route."""
    for link in codebase.graph.links:
        file = codebase.symbols[link.caller].file
        if codebase.files[file].role == "generated" and is_within(file, codebase.focus):
            yield file


def _named_files(data: MapData) -> Iterator[str]:
    for entry in data.entrypoints:
        yield entry.file
        yield from (handler.file for handler in entry.handlers)
    yield from (core.file for core in data.core_files)
    yield from (symbol.file for symbol in data.key_types)
    yield from (step.file for path in (*data.paths, *data.other_paths) for step in path.steps)
    yield from (route.file for route in data.routes)
    yield from (handler.file for handler in (*data.commands, *data.jobs))
    for change in data.first_changes:
        yield change.file
        yield from (move.at.file for move in change.moves if move.at)
        yield change.test_file
