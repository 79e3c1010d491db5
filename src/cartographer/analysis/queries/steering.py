"""Turns a map's path and first change toward a task."""

from msgspec.structs import replace

from cartographer.analysis.changes.impact import describe_impact
from cartographer.analysis.paths import trace_paths
from cartographer.analysis.paths.names import shown_name
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.locating import locate
from cartographer.errors import UsageError
from cartographer.records.map import FirstChange, MapData


def turn_toward(knowledge: Knowledge, data: MapData, task: str) -> MapData:
    codebase, words, bearings = knowledge.codebase, knowledge.words, knowledge.bearings
    places = locate(knowledge, task, 3).places
    if not places:
        raise UsageError("nothing in the source matches the task")
    symbol = knowledge.targets.at(places[0].file, places[0].line)
    change = FirstChange(
        words.say("Start your task in `{name}`", name=shown_name(symbol)),
        symbol.file,
        symbol.line,
        "task",
        impact=describe_impact(codebase, symbol, words),
    )
    paths = trace_paths(codebase, bearings.entries, bearings.ranking, words, {symbol.id})
    return replace(data, paths=paths, first_changes=(change, *data.first_changes))
