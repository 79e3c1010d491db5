"""Names each area with as few parts of its paths as tell it from the others."""

import posixpath
import re
from collections.abc import Sequence

from cartographer.analysis.areas.division import Group, Piece
from cartographer.analysis.codebase import INDEX_STEMS, Codebase, grouped
from cartographer.records.files import folders_above
from cartographer.wording import Wording

CONTAINERS = frozenset({"lib", "source", "src"})
"""Folders with these names say where code is kept, not what it is."""

# A further piece shares the area's name if it has at least this share of the first one's weight.
_NAMED_SHARE = 0.4
_MOST_NAMED = 3
# Pieces with less than this share of an area are too small to name it alone.
_COVERED_SHARE = 0.55
# In characters. This much fits a box of the picture.
_LONGEST_NAME = 32
# Not a comma, since areas are themselves listed with commas.
_AND = " + "
_SUFFIXES = re.compile(r"(?<=.)\.\w+(?:\.in)?$")


def name_areas(codebase: Codebase, groups: Sequence[Group], words: Wording) -> list[str]:
    packages = [_package_of(codebase, group[0]) for group in groups]
    # The part of a package is named after it too, unless most areas are parts of that package.
    qualifiers = [
        package if 2 * packages.count(package) <= len(packages) else "" for package in packages
    ]
    names = [_name(codebase, *pair, words) for pair in zip(groups, qualifiers, strict=True)]
    for clash in grouped(range(len(groups)), names.__getitem__).values():
        paths = {index: groups[index][0].path.split("/") for index in clash}
        shared = set.intersection(*map(set, paths.values()))
        for index, parts in paths.items():
            if own := [part for part in parts[:-1] if part not in shared]:
                names[index] = _name(codebase, groups[index], own[-1], words)
    # Whole paths differ where nothing shorter does.
    while len(set(names)) < len(names):
        names = [
            (group[0].path or ".") if names.count(name) > 1 else name
            for name, group in zip(names, groups, strict=True)
        ]
    return names


def make_up_most_of(pieces: Sequence[Piece], group: Group) -> bool:
    """Whether these pieces are enough of an area to stand for it."""
    return sum(p.weight for p in pieces) >= _COVERED_SHARE * sum(p.weight for p in group)


def _name(codebase: Codebase, group: Group, qualifier: str, words: Wording) -> str:
    labels = [_label(codebase, piece) or words.say("top level") for piece in group[:_MOST_NAMED]]
    if qualifier and qualifier != labels[0]:
        labels[0] = f"{qualifier}/{labels[0]}"
    named = 1
    while named < len(labels) and len(_AND.join(labels[: named + 1])) <= _LONGEST_NAME:
        is_peer = named == 1 and group[1].weight >= _NAMED_SHARE * group[0].weight
        if make_up_most_of(group[:named], group) and not is_peer:
            break
        named += 1
    if make_up_most_of(group[:named], group):
        return _AND.join(dict.fromkeys(labels[:named]))
    return words.say("{name} and related", name=labels[0])


def _label(codebase: Codebase, piece: Piece) -> str:
    is_file = piece.path in codebase.files
    parts = piece.path.split("/")
    if is_file:
        parts[-1] = _SUFFIXES.sub("", parts[-1])
    if is_file and parts[-1] in INDEX_STEMS and len(parts) > 1:
        parts.pop()
    return ([part for part in parts if part not in CONTAINERS] or parts)[-1]


def _package_of(codebase: Codebase, piece: Piece) -> str:
    """The name of the folder of the package that holds a piece. The root has none."""
    packages = {package.folder for package in codebase.graph.packages if package.manifest}
    folders = (piece.path, *folders_above(piece.path))
    return posixpath.basename(next((folder for folder in folders if folder in packages), ""))
