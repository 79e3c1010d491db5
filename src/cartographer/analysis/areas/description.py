"""Says what each area's job is, and what it uses."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from cartographer.analysis.areas.dependencies import file_dependencies
from cartographer.analysis.areas.division import Group, Piece, divide
from cartographer.analysis.areas.layers import assign_layers
from cartographer.analysis.areas.names import CONTAINERS, name_areas
from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import INDEX_STEMS, Codebase
from cartographer.analysis.documents import plain_sentence, read_introduction
from cartographer.analysis.entries import Entry
from cartographer.analysis.excerpts import code, file_summary, listed, summary
from cartographer.analysis.highlights import key_symbols
from cartographer.analysis.running.services import find_services
from cartographer.records.files import folders_above
from cartographer.records.map import Area, DataPath, Dependency
from cartographer.wording import Wording

# These keep an area's summary to one line.
_NAMES_IN_SUMMARY = 3
_TOPICS_IN_SUMMARY = 5
_LONGEST_LINE = 140
_REMARK = re.compile(r"(?:caution|warning|note|todo|fixme)\b", re.IGNORECASE)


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
    divided = divide(codebase, ranking, home_of)
    groups = dict(zip(name_areas(codebase, divided, words), divided, strict=True))
    files = {name: [f for piece in group for f in piece.files] for name, group in groups.items()}
    area_of = {file: name for name, members in files.items() for file in members}
    uses: dict[str, Counter[str]] = {name: Counter() for name in files}
    for user, used in file_dependencies(codebase, home_of):
        if user in area_of and area_of.get(used, area_of[user]) != area_of[user]:
            uses[area_of[user]][area_of[used]] += 1
    homes = {name: {home_of[file] for file in members} for name, members in files.items()}
    layers = assign_layers(uses, _entered_from(entries, paths, area_of))
    areas = [
        Area(
            name=name,
            summary=_summary(codebase, ranking, group, words),
            layer=layers[name],
            folders=tuple(dict.fromkeys(piece.path or "." for piece in group)),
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


def _summary(codebase: Codebase, ranking: Ranking, group: Group, words: Wording) -> str:
    """A sentence from an area's own documentation, or else one made from its names."""
    has_one_lead = len(group) == 1
    for text in _documentation(codebase, group[0]) if has_one_lead else ():
        if _is_one_line(text):
            return text
    files = [f for piece in group for f in sorted(piece.files, key=lambda f: -ranking.files[f])]
    symbols = [key_symbols(codebase, ranking, file) for file in files[:_NAMES_IN_SUMMARY]]
    # The best symbol of each file comes before the second best of any.
    best = [symbol for rank in zip_longest(*symbols) for symbol in rank if symbol]
    names = listed(list(dict.fromkeys(map(code, best)))[:_NAMES_IN_SUMMARY])
    if len(files) > _NAMES_IN_SUMMARY:
        parts = [posixpath.basename(piece.path) for piece in group]
        if has_one_lead and (folder := group[0].path) not in codebase.files:
            parts[:1] = [file[len(folder) :] for file in files[: len(group[0].files)]]
        topics = listed(list(dict.fromkeys(filter(None, map(_topic, parts))))[:_TOPICS_IN_SUMMARY])
        if names:
            return words.say("Covers {topics}. Start at {name}.", topics=topics, name=code(best[0]))
        return words.say("Covers {topics}.", topics=topics)
    if best and _is_one_line(said := summary(best[0])):
        return words.say("Built around {name}: {summary}", name=code(best[0]), summary=said)
    return words.say("Defines {names}.", names=names) if names else listed(f"`{f}`" for f in files)


def _documentation(codebase: Codebase, piece: Piece) -> Iterator[str]:
    if piece.path in codebase.files:
        yield file_summary(codebase, piece.path)
    elif piece.path != codebase.focus:
        for file in piece.files:
            folder, name = posixpath.split(file)
            stems = (*INDEX_STEMS, posixpath.basename(folder))
            if folder == piece.path and posixpath.splitext(name)[0] in stems:
                yield file_summary(codebase, file)
        for package in codebase.graph.packages:
            if package.folder == piece.path:
                yield plain_sentence(package.description)
        yield read_introduction(codebase, piece.path).description


def _is_one_line(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_LINE and not _REMARK.match(text)


def _topic(path: str) -> str:
    """The first part of a path that says what lies there."""
    parts = (part.partition(".")[0] for part in path.split("/"))
    return next((part for part in parts if part and part not in CONTAINERS | INDEX_STEMS), "")
