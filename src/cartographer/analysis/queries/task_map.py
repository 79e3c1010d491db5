"""Adapts a map's first path and first change to a task."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.analysis.areas import describe_areas
from cartographer.analysis.browsing import with_details
from cartographer.analysis.excerpts import code
from cartographer.analysis.impact import describe_impact
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.locating import locate
from cartographer.analysis.queries.tracing import path_through
from cartographer.errors import UsageError
from cartographer.records.answers import Match
from cartographer.records.graph import Symbol
from cartographer.records.map import FirstChange, MapData, Move, Place

# The best place and two runners-up, which together are right far more often than the best alone.
_PLACES = 3
_SEARCHED = 18
# The same number of paths and changes as any map has.
_MOST_SHOWN = 3


def map_for_task(knowledge: Knowledge, data: MapData, task: str) -> MapData:
    codebase, words = knowledge.codebase, knowledge.words
    entries, ranking = knowledge.entries, knowledge.ranking
    # A path can pass only through code.
    found = locate(knowledge, task, _SEARCHED).places
    places = [place for place in found if place.file in codebase.subject][:_PLACES]
    if not places:
        raise UsageError("nothing in the source matches the task: name a file or a symbol in it")
    symbol = next(
        symbol
        for symbol in codebase.symbols_in[places[0].file]
        if symbol.name == places[0].symbol and symbol.line <= places[0].line <= symbol.end_line
    )
    path = path_through(knowledge, symbol)
    known = (*data.paths, *data.other_paths)
    paths = (path, *(p for p in known if (p.title, p.address) != (path.title, path.address)))
    adapted = replace(
        data,
        paths=paths[:_MOST_SHOWN],
        other_paths=paths[_MOST_SHOWN : len(known)],
        first_changes=(_change(knowledge, symbol, places), *data.first_changes)[:_MOST_SHOWN],
    )
    _, area_of = describe_areas(codebase, ranking, entries, data.paths, words)
    return with_details(codebase, ranking, area_of, adapted)


def _change(knowledge: Knowledge, symbol: Symbol, places: Sequence[Match]) -> FirstChange:
    best, words = places[0], knowledge.words
    test = next(iter(best.tests), None)
    return FirstChange(
        title=words.say("Start your task in {place}", place=code(symbol)),
        file=best.file,
        line=best.line,
        kind="task",
        why=" ".join(best.reasons),
        moves=tuple(_moves(knowledge, symbol, places)),
        impact=describe_impact(knowledge.codebase, symbol, words),
        test_file=test.file if test else "",
        test_command=test.command if test else "",
        excerpt=best.excerpt,
    )


def _moves(knowledge: Knowledge, symbol: Symbol, places: Sequence[Match]) -> Iterator[Move]:
    say = knowledge.words.say
    best, *rest = places
    yield Move(say("Read {place}.", place=code(symbol)), Place(best.file, best.line))
    for place in rest:
        other = code(knowledge.targets.at(place.file, place.line))
        text = say("See whether {place} has a part in it too.", place=other)
        yield Move(text, Place(place.file, place.line))
    for test in best.tests[:1]:
        yield Move(say("Add a test that fails until the task is done."), Place(test.file, 1))
