"""Puts the areas together, each with its name, its summary and what it uses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cartographer.analysis.areas.clusters import cluster
from cartographer.analysis.areas.dependencies import file_dependencies
from cartographer.analysis.areas.layers import assign_layers
from cartographer.analysis.areas.names import name_areas
from cartographer.analysis.areas.parts import find_parts
from cartographer.analysis.areas.summaries import summarise
from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.running.services import find_services
from cartographer.records.files import folders_above
from cartographer.records.map import Area, DataPath, Dependency
from cartographer.wording import Wording


def describe_areas(
    codebase: Codebase,
    ranking: Ranking,
    entries: Sequence[Entry],
    paths: Sequence[DataPath],
    words: Wording,
) -> tuple[tuple[Area, ...], dict[str, str]]:
    """The areas from the top layer down, and the name of each file's area."""
    services = _services(codebase, entries)
    home_of = {
        file: next(filter(services.__contains__, folders_above(file)), "")
        for file in codebase.subject
    }
    dependencies = file_dependencies(codebase, home_of)
    divided = cluster(find_parts(codebase, ranking, home_of), home_of, dependencies)
    groups = dict(zip(name_areas(divided, words), divided, strict=True))
    files = {name: [f for part in group for f in part.files] for name, group in groups.items()}
    area_of = {file: name for name, members in files.items() for file in members}
    uses: dict[str, Counter[str]] = {name: Counter() for name in files}
    for user, used in dependencies:
        if user in area_of and area_of.get(used, area_of[user]) != area_of[user]:
            uses[area_of[user]][area_of[used]] += 1
    homes = {name: {home_of[file] for file in members} for name, members in files.items()}
    layers = assign_layers(uses, _entered_from(entries, paths, area_of))
    areas = [
        Area(
            name=name,
            summary=summarise(codebase, ranking, group, words),
            layer=layers[name],
            folders=tuple(place for part in group for place in part.places),
            files=len(files[name]),
            lines=sum(codebase.files[file].lines for file in files[name]),
            uses=tuple(
                Dependency(other, weight)
                for other, weight in sorted(uses[name].items(), key=lambda use: (-use[1], use[0]))
            ),
            service=services.get(min(homes[name]), "") if len(homes[name]) == 1 else "",
        )
        for name, group in groups.items()
    ]
    return tuple(sorted(areas, key=lambda area: (area.layer, -area.lines, area.name))), area_of


def _services(codebase: Codebase, entries: Sequence[Entry]) -> dict[str, str]:
    """The name of the service in each folder. A server's worker shares its code."""
    programs = sorted(find_services(codebase, entries), key=lambda each: each.kind != "service")
    return {program.folder: program.name for program in reversed(programs)}


def _entered_from(
    entries: Sequence[Entry], paths: Sequence[DataPath], area_of: Mapping[str, str]
) -> dict[str, str | None]:
    """The areas that the main path meets, each with the area whose call leads into it."""
    start = entries[0].symbol.file if entries else ""
    hops = [("", start)]
    for path in paths[:1]:
        hops += [
            (start if step.caller is None else path.steps[step.caller].file, step.file)
            for step in path.steps
        ]
    entered: dict[str, str | None] = {}
    for caller, callee in hops:
        if callee in area_of:
            entered.setdefault(area_of[callee], area_of.get(caller))
    return entered
