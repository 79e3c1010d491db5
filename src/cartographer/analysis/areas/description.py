"""Names each area, and says what its job is and what it uses."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from cartographer.analysis.areas.division import Group, Piece, divide
from cartographer.analysis.areas.layers import assign_layers
from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import description_of, read_readme
from cartographer.analysis.excerpts import code, file_summary, first_sentence, listed
from cartographer.analysis.highlights import key_symbols
from cartographer.records.map import Area, Dependency
from cartographer.wording import Wording

# The files whose documentation speaks for their whole folder, in the languages that have one.
_INDEX_STEMS = frozenset({"__init__", "doc", "index", "lib", "mod", "package-info"})
# Folders with these names say where code is kept, not what it is.
_CONTAINERS = frozenset({"internal", "lib", "main", "pkg", "source", "src"})
# A second piece shares the area's name if it has at least this share of the first one's weight.
_NAMED_SHARE = 0.4
# A name that covers less of its area than this ends in an ellipsis.
_COVERED_SHARE = 0.6
_NAMES_IN_SUMMARY = 3


def describe_areas(
    codebase: Codebase, ranking: Ranking, entry_file: str, words: Wording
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
    layers = assign_layers(uses, area_of.get(entry_file))
    areas = [
        Area(
            name=name,
            summary=next(filter(None, _summaries(codebase, ranking, group, words)), ""),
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
        share = sum(piece.weight for piece in named) / sum(piece.weight for piece in group)
        labels = dict.fromkeys(label(piece, depth) for piece in named)
        return ", ".join(labels if share >= _COVERED_SHARE else [*labels, "…"])

    depths = [1] * len(groups)
    while True:
        names = list(map(name_of, groups, depths))
        if len(set(names)) == len(names):
            return names
        depths = [depth + (names.count(n) > 1) for depth, n in zip(depths, names, strict=True)]


def _leading(group: Group) -> list[Piece]:
    return [piece for piece in group[:2] if piece.weight >= _NAMED_SHARE * group[0].weight]


def _summaries(codebase: Codebase, ranking: Ranking, group: Group, words: Wording) -> Iterator[str]:
    """What could be said of an area, from the most telling source to the least."""
    lead = group[0]
    if lead.path in codebase.files:
        yield file_summary(codebase, lead.path)
    elif lead.path != codebase.focus:
        for file in lead.files:
            folder, name = posixpath.split(file)
            stems = (*_INDEX_STEMS, posixpath.basename(folder))
            if folder == lead.path and posixpath.splitext(name)[0] in stems:
                yield file_summary(codebase, file)
        for package in codebase.graph.packages:
            if package.folder == lead.path:
                yield first_sentence(package.description)
        yield description_of(read_readme(codebase.tree, lead.path))

    files = [file for piece in _leading(group) for file in piece.files]
    central = sorted(files, key=lambda file: -ranking.files[file])[:_NAMES_IN_SUMMARY]
    each = -(-_NAMES_IN_SUMMARY // len(central))
    symbols = [s for file in central for s in key_symbols(codebase, ranking, file)[:each]]
    if names := list(dict.fromkeys(map(code, symbols)))[:_NAMES_IN_SUMMARY]:
        yield words.say("Built around {names}.", names=listed(names))
