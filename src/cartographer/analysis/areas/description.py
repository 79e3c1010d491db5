"""Names each area, and says what its job is and what it uses."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from cartographer.analysis.areas.division import Group, Piece, divide
from cartographer.analysis.areas.layers import assign_layers
from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import description_of, plain_sentence, read_readme
from cartographer.analysis.entries import Entry
from cartographer.analysis.excerpts import code, file_summary, listed, summary
from cartographer.analysis.highlights import key_symbols
from cartographer.records.map import Area, DataPath, Dependency
from cartographer.wording import Wording

# The files whose documentation speaks for their whole folder, in the languages that have one.
_INDEX_STEMS = frozenset({"__init__", "doc", "index", "lib", "mod", "package-info"})
# Folders with these names say where code is kept, not what it is.
_CONTAINERS = frozenset({"lib", "source", "src"})
# A second piece shares the area's name if it has at least this share of the first one's weight.
_NAMED_SHARE = 0.4
# Pieces with less than this share of an area cannot speak for all of it.
_COVERED_SHARE = 0.6
# These keep an area's job to one line.
_NAMES_IN_SUMMARY = 3
_TOPICS_IN_SUMMARY = 5
_LONGEST_LINE = 140
_REMARK = re.compile(r"(?:warning|note|todo|fixme)\b", re.IGNORECASE)


def describe_areas(
    codebase: Codebase,
    ranking: Ranking,
    entries: Sequence[Entry],
    paths: Sequence[DataPath],
    words: Wording,
) -> tuple[tuple[Area, ...], dict[str, str]]:
    """The areas from the top layer down, and the name of each file's area."""
    divided = divide(codebase, ranking)
    groups = dict(zip(_names(codebase, divided, words), divided, strict=True))
    files = {name: [f for piece in group for f in piece.files] for name, group in groups.items()}
    area_of = {file: name for name, members in files.items() for file in members}
    uses = {
        name: Counter(
            area_of[used]
            for file in members
            for used in codebase.files_used_by[file]
            if area_of.get(used, name) != name
        )
        for name, members in files.items()
    }
    # Behind a thin wrapper, the program really starts at the entry point that follows it.
    starts = [entry for entry in entries[1:2] if entry.basis == "target"] or entries[:1]
    first = [entry.symbol.file for entry in starts]
    first += [step.file for path in paths[:1] for step in path.steps]
    layers = assign_layers(uses, list(dict.fromkeys(area_of[f] for f in first if f in area_of)))
    areas = [
        Area(
            name=name,
            summary=_job(codebase, ranking, group, words),
            layer=layers[name],
            folders=tuple(dict.fromkeys(piece.path or "." for piece in group)),
            files=len(files[name]),
            lines=sum(codebase.files[file].lines for file in files[name]),
            uses=tuple(
                Dependency(other, weight)
                for other, weight in sorted(uses[name].items(), key=lambda use: (-use[1], use[0]))
            ),
        )
        for name, group in groups.items()
    ]
    return tuple(sorted(areas, key=lambda area: (area.layer, -area.lines, area.name))), area_of


def _names(codebase: Codebase, groups: Sequence[Group], words: Wording) -> list[str]:
    """Each area's name, made of as few parts of its pieces' paths as tell it from the others."""

    def label(piece: Piece, depth: int) -> str:
        is_file = piece.path in codebase.files
        parts = (posixpath.splitext(piece.path)[0] if is_file else piece.path).split("/")
        if is_file and parts[-1] in _INDEX_STEMS and len(parts) > 1:
            parts.pop()
        telling = [part for part in parts if part not in _CONTAINERS] or parts
        if depth > len(telling):
            return piece.path or "."
        return "/".join(telling[-depth:]) or words.say("top level")

    def name_of(group: Group, depth: int) -> str:
        named = _leading(group)
        labels = dict.fromkeys(label(piece, depth) for piece in named)
        return ", ".join(labels if _share(named, group) >= _COVERED_SHARE else [*labels, "…"])

    depths = [1] * len(groups)
    while True:
        names = list(map(name_of, groups, depths))
        if len(set(names)) == len(names):
            return names
        depths = [depth + (names.count(n) > 1) for depth, n in zip(depths, names, strict=True)]


def _leading(group: Group) -> list[Piece]:
    return [piece for piece in group[:2] if piece.weight >= _NAMED_SHARE * group[0].weight]


def _share(pieces: Sequence[Piece], group: Group) -> float:
    return sum(piece.weight for piece in pieces) / sum(piece.weight for piece in group)


def _job(codebase: Codebase, ranking: Ranking, group: Group, words: Wording) -> str:
    """What an area's own documentation says of it, or else what its names say."""
    has_one_lead = _share(group[:1], group) >= _COVERED_SHARE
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
            stems = (*_INDEX_STEMS, posixpath.basename(folder))
            if folder == piece.path and posixpath.splitext(name)[0] in stems:
                yield file_summary(codebase, file)
        for package in codebase.graph.packages:
            if package.folder == piece.path:
                yield plain_sentence(package.description)
        yield description_of(read_readme(codebase.tree, piece.path))


def _is_one_line(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_LINE and not _REMARK.match(text)


def _topic(path: str) -> str:
    """The first part of a path that says what lies there."""
    parts = posixpath.splitext(path)[0].split("/")
    return next((part for part in parts if part and part not in _CONTAINERS | _INDEX_STEMS), "")
