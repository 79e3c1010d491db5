"""Puts the map together from its parts."""

from cartographer.analysis.areas import describe_areas
from cartographer.analysis.browsing import with_details
from cartographer.analysis.centrality import rank
from cartographer.analysis.changes import suggest_changes
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.core import choose_core_files
from cartographer.analysis.coverage import report_coverage
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries import describe_entry, find_entries
from cartographer.analysis.highlights import key_types
from cartographer.analysis.overview import describe_project
from cartographer.analysis.paths import MAIN_PATHS, trace_paths
from cartographer.analysis.routes import Routes
from cartographer.analysis.running import describe_running
from cartographer.records.map import FORMAT, MapData
from cartographer.records.settings import Settings
from cartographer.wording import Wording


def build_map(
    codebase: Codebase, settings: Settings, words: Wording, remote_name: str = ""
) -> MapData:
    codebase = codebase.focused_on(settings.focus)
    entries = find_entries(codebase, settings.entrypoints)
    ranking = rank(codebase, entries)
    journeys = trace_paths(codebase, entries, ranking, words, settings.journeys)
    paths = journeys[:MAIN_PATHS]
    areas, area_of = describe_areas(codebase, ranking, entries, paths, words)
    routes = codebase.shared(Routes)
    entities = codebase.shared(Entities)
    running = describe_running(codebase, entries, words)
    # However many services there are, each has its entry point.
    listed = {entry.symbol.id: entry for entry in entries}
    listed |= {each.symbol.id: each for each in running.entries if each.symbol.id not in listed}
    data = MapData(
        format=FORMAT,
        language=words.language,
        project=describe_project(codebase, remote_name, running.commands),
        entrypoints=tuple(describe_entry(codebase, entry, words) for entry in listed.values()),
        core_files=choose_core_files(codebase, ranking, entries, journeys, words),
        paths=paths,
        other_paths=journeys[MAIN_PATHS:],
        first_changes=suggest_changes(codebase, ranking, paths, words),
        areas=areas,
        key_types=key_types(codebase, ranking),
        routes=tuple(routes.served),
        requests=routes.requests(),
        entities=tuple(map(entities.described, entities.weights)),
        services=running.services,
        needs=running.needs,
        configuration=running.configuration,
        guides=running.guides,
        coverage=report_coverage(codebase, words),
    )
    return with_details(codebase, ranking, area_of, data)
