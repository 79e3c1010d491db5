"""Names each area with as few parts of its path as tell it from the others."""

import posixpath
import re
from collections.abc import Sequence

from cartographer.analysis.areas.division import Group
from cartographer.analysis.codebase import INDEX_STEMS, Codebase, grouped
from cartographer.records.files import folders_above
from cartographer.wording import Wording

CONTAINERS = frozenset({"lib", "source", "src"})
"""Folders with these names say where code is kept, not what it is."""

# In characters. This much fits a box of the picture.
_LONGEST_NAME = 32
# Not a comma, since areas are themselves listed with commas.
_AND = " + "
_SUFFIXES = re.compile(r"(?<=.)\.\w+(?:\.in)?$")


def name_areas(codebase: Codebase, groups: Sequence[Group], words: Wording) -> list[str]:
    places = [place_of(group) for group in groups]
    packages = [_package_of(codebase, place) for place in places]
    # The part of a package is named after it too, unless most areas are parts of that package.
    qualifiers = [each if 2 * packages.count(each) <= len(packages) else "" for each in packages]
    names = [_name(codebase, *pair, words) for pair in zip(groups, qualifiers, strict=True)]
    for clash in grouped(range(len(groups)), names.__getitem__).values():
        paths = {index: places[index].split("/") for index in clash}
        shared = set.intersection(*map(set, paths.values()))
        for index, parts in paths.items():
            if own := [part for part in parts[:-1] if part not in shared | CONTAINERS]:
                names[index] = _name(codebase, groups[index], own[-1], words)
    # Whole paths differ where nothing shorter does.
    while len(set(names)) < len(names):
        pairs = zip(names, places, strict=True)
        names = [(place or ".") if names.count(name) > 1 else name for name, place in pairs]
    return names


def place_of(group: Group) -> str:
    """The file or folder that an area is, or is what is left of."""
    return posixpath.commonpath([piece.path for piece in group])


def _name(codebase: Codebase, group: Group, qualifier: str, words: Wording) -> str:
    label = _label(codebase, place_of(group))
    whole = f"{qualifier}/{label}" if qualifier not in ("", label) else label
    if len(group) == 1:
        return whole or words.say("top level")
    listed = _AND.join(sorted({_label(codebase, piece.path) for piece in group}))
    if len(listed) <= _LONGEST_NAME and not qualifier:
        return listed
    return words.say("rest of {name}", name=whole) if whole else words.say("top level")


def _label(codebase: Codebase, path: str) -> str:
    parts = path.split("/")
    if path in codebase.files:
        parts[-1] = _SUFFIXES.sub("", parts[-1])
        if parts[-1] in INDEX_STEMS and len(parts) > 1:
            parts.pop()
    return ([part for part in parts if part not in CONTAINERS] or parts)[-1]


def _package_of(codebase: Codebase, path: str) -> str:
    """The name of the folder of the package that holds a place. The root has none."""
    packages = {package.folder for package in codebase.graph.packages if package.manifest}
    folders = (path, *folders_above(path))
    return posixpath.basename(next((folder for folder in folders if folder in packages), ""))
