"""Names each area after its folders, with as little of their paths as tells it from the others."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from cartographer.analysis.areas.clusters import Group
from cartographer.analysis.areas.parts import Part
from cartographer.analysis.codebase import is_within
from cartographer.wording import Wording

# Folders with these names say where code is kept, not what it is.
_CONTAINERS = frozenset({"apps", "crates", "lib", "main", "packages", "pkg", "source", "src"})
# In characters. This much fits a box of the picture.
_LONGEST_NAME = 32
# Not a comma, since areas are themselves listed with commas.
_AND = " + "
_SUFFIXES = re.compile(r"(?<=.)\.\w+(?:\.in)?$")


def name_areas(groups: Sequence[Group], words: Wording) -> list[str]:
    parents = Counter(group[0].parent for group in groups)
    bearers = Counter(label_of(group[0]) for group in groups)
    names = []
    for group in groups:
        parent = group[0].parent
        folder = _last_name(parent) or words.say("top level")
        labels = [folder if part.is_loose else label_of(part) for part in group]
        # A folder goes without saying if it holds every area, or most of them directly.
        holds_all = all(is_within(other, parent) for other in parents)
        is_vague = folder in _CONTAINERS and bearers[labels[0]] == 1
        if not (holds_all or 2 * parents[parent] > len(groups) or is_vague or group[0].is_loose):
            labels[0] = f"{folder}/{labels[0]}"
        # A folder's own files give their name to the small folders that join them.
        shown = labels[:1] if group[0].is_loose else list(dict.fromkeys(labels))
        names.append(_joined(shown, words))
    # Whole paths differ where nothing shorter does.
    while len(set(names)) < len(names):
        pairs = zip(names, groups, strict=True)
        names = [(own[0].path or ".") if names.count(name) > 1 else name for name, own in pairs]
    return names


def label_of(part: Part) -> str:
    if part.is_file:
        return _SUFFIXES.sub("", posixpath.basename(part.path))
    inner = part.path[len(part.parent) :].lstrip("/")
    first = inner.partition("/")[0]
    return _last_name(inner) if first in _CONTAINERS else first


def _last_name(path: str) -> str:
    """The last name in a path that says what lies there."""
    names = path.split("/")
    return ([name for name in names if name not in _CONTAINERS] or names)[-1]


def _joined(labels: Sequence[str], words: Wording) -> str:
    """As many as fit, and the number of the others."""
    name = _AND.join(labels)
    for shown in range(len(labels) - 1, 0, -1):
        if len(name) > _LONGEST_NAME:
            name = _AND.join([*labels[:shown], words.say("{n} more", n=len(labels) - shown)])
    return name
