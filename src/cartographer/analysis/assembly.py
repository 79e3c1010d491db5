"""Puts the map together from its parts."""

from cartographer.analysis.centrality import rank
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import find_entries
from cartographer.records.map import FORMAT, CoreFile, EntryPoint, MapData, Project
from cartographer.records.settings import Settings
from cartographer.wording import Wording


def build_map(codebase: Codebase, settings: Settings, words: Wording) -> MapData:
    entries = find_entries(codebase, settings.entrypoints)
    ranking = rank(codebase, [entry.symbol for entry in entries])
    files = codebase.subject.values()
    return MapData(
        format=FORMAT,
        language=words.language,
        project=Project("", "", len(files), sum(file.lines for file in files), 0, ()),
        entrypoints=tuple(
            EntryPoint(entry.symbol.file, entry.symbol.name, entry.symbol.line, entry.kind, "")
            for entry in entries
        ),
        core_files=tuple(CoreFile(path, ()) for path in list(ranking.files)[:10]),
        paths=(),
        first_changes=(),
    )
