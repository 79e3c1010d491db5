"""Divides the source into areas: opens its large folders, then joins the small parts again."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import combinations
from typing import cast

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import folder_of

MOST_AREAS = 12
# These are shares of the project's weight. A large folder is opened if there is room for all its
# parts, and a dominant one if half of the areas are still free.
_LARGE = 0.25
_DOMINANT = 0.45
# A part this small is worth no area, so it takes no room and joins a sibling.
_SMALL = 0.025
# With fewer areas than these there is no picture, so even what belongs together is opened.
_FEW_AREAS = 4
_FEW_FILES = 5
# Siblings such as plug-ins use at most this many of each other, on average.
_FAMILY_NEIGHBOURS = 2.5
# Joining compares all pairs, so the parts beyond this many start out together.
_MOST_PARTS = 40
# Siblings that have nothing else in common still share a folder.
_LEAST_CLOSENESS = 0.02
# Joining two parts costs this many times more if all the uses of one lead round to the other.
_CYCLE_COST = 100
# More top-level lines than these are data, such as translations, and do not count as size.
_MOST_TOP_LEVEL_LINES = 20
# Weights are rounded to hide floating-point differences, yet one line in millions must count.
_DIGITS = 12


class Part(Struct, frozen=True):
    """A folder, a file with its header, or all the files that lie loose beside some folders."""

    path: str
    parent: str  # The folder that was opened to find it. For loose files, that is their `path`.
    files: tuple[str, ...]
    weight: float

    @property
    def is_loose(self) -> bool:
        return self.path == self.parent

    @property
    def places(self) -> tuple[str, ...]:
        return self.files if self.is_loose else (self.path,)


Group = list[Part]
"""One area: parts of one folder, the heaviest first."""


def divide(
    codebase: Codebase,
    ranking: Ranking,
    home_of: Mapping[str, str],
    dependencies: Set[tuple[str, str]],
) -> list[Group]:
    """`home_of` has the folder of each file's service, and `dependencies` has pairs of files."""
    if not codebase.subject:
        return []
    sizes = {path: _size(codebase, path) for path in codebase.subject}
    lines, scores = sum(sizes.values()), sum(ranking.files.values()) or 1
    # A file's share of the project is half by its size and half by how central it is.
    weights = {path: (sizes[path] / lines + ranking.files[path] / scores) / 2 for path in sizes}
    return _joined(_opened(codebase, weights, home_of), home_of, dependencies)


def _size(codebase: Codebase, path: str) -> int:
    """A file's lines, counting only so many outside its definitions."""
    modules = (symbol for symbol in codebase.symbols_in[path][:1] if symbol.kind == "module")
    top_level = sum(codebase.own_lines[module.id] for module in modules)
    return 1 + max(0, codebase.files[path].lines - max(0, top_level - _MOST_TOP_LEVEL_LINES))


def _opened(codebase: Codebase, weights: Mapping[str, float], home_of: Mapping[str, str]) -> Group:
    """The parts that are left when every folder that is mixed or too large has been opened."""

    def count(parts: Group) -> int:
        """How many areas these would make, if the small siblings of one service shared one."""
        small = {(p.parent, home_of[p.files[0]]) for p in parts if p.weight < _SMALL}
        return len(small) + sum(part.weight >= _SMALL for part in parts)

    def is_worth_opening(part: Part, inner: Group, others: Group) -> bool:
        after = [*others, *inner]
        if len({home_of[file] for file in part.files}) > 1:
            return len({each.parent for each in after}) <= MOST_AREAS
        now = count([*others, part])
        is_crowded = count(after) > MOST_AREAS or inner[0].path in weights
        is_dominant = part.weight > _DOMINANT and 2 * now <= MOST_AREAS
        is_large = is_dominant or (part.weight > _LARGE and not is_crowded)
        if not is_large or inner[0].weight < _SMALL:
            return False
        return now < _FEW_AREAS or not _belong_together(codebase, inner)

    waiting, parts = _split(sorted(weights), weights), []
    if waiting[0].path in weights and waiting[0].weight < _SMALL:  # No file stands out.
        return [Part(waiting[0].parent, waiting[0].parent, tuple(sorted(weights)), 1)]
    # A folder's parts wait behind its siblings, so one level is finished before the next.
    while waiting:
        part = waiting.pop(0)
        inner = _split(part.files, weights) if len(part.files) > 1 else []
        if len(inner) > 1 and is_worth_opening(part, inner, parts + waiting):
            waiting += inner
        else:
            parts.append(part)
    return _heaviest_first(parts)


def _split(files: Sequence[str], weights: Mapping[str, float]) -> Group:
    """A folder's subfolders and its loose files, or each file if it has no subfolder."""
    parent = _common_folder(files)
    start = len(parent) + bool(parent)
    is_flat = all("/" not in file[start:] for file in files)

    def child(file: str) -> str:
        # A header stays with the source file of the same name.
        return posixpath.splitext(file)[0] if is_flat else folder_of(file[start:]).partition("/")[0]

    parts = []
    for own in grouped(files, child).values():
        # A folder that holds nothing but one other folder goes by the longer path.
        path = max(own, key=weights.__getitem__) if is_flat else _common_folder(own)
        weight = round(sum(weights[file] for file in own), _DIGITS)
        parts.append(Part(path, parent, tuple(own), weight))
    return _heaviest_first(parts)


def _common_folder(files: Sequence[str]) -> str:
    return folder_of(posixpath.commonprefix(files))


def _belong_together(codebase: Codebase, parts: Group) -> bool:
    """Whether these are a few files, or many siblings such as rules that hardly use each other."""
    if sum(len(part.files) for part in parts) <= _FEW_FILES:
        return True
    packages = {package.folder for package in codebase.graph.packages}
    are_alike = len(parts) > MOST_AREAS and 2 * parts[0].weight < sum(p.weight for p in parts)
    if not are_alike or any(part.path.removesuffix("/src") in packages for part in parts):
        return False
    owner = {file: part.path for part in parts for file in part.files}
    pairs = {
        (own, owner[used])
        for file, own in owner.items()
        for used in codebase.files_used_by[file]
        if owner.get(used, own) != own
    }
    return len(pairs) <= _FAMILY_NEIGHBOURS * len(parts)


def _joined(
    parts: Group, home_of: Mapping[str, str], dependencies: Set[tuple[str, str]]
) -> list[Group]:
    """Agglomerative clustering of siblings: the lightest and closest pair is joined first."""
    rest = grouped(parts[_MOST_PARTS:], lambda part: part.parent).values()
    groups = dict(enumerate([*([part] for part in parts[:_MOST_PARTS]), *rest]))
    owner = {file: key for key, group in groups.items() for part in group for file in part.files}
    pairs = Counter((owner[a], owner[b]) for a, b in dependencies if a in owner and b in owner)
    uses = [[pairs[a, b] * (a != b) for b in groups] for a in groups]
    while True:
        weight = {key: sum(part.weight for part in group) for key, group in groups.items()}
        home = {key: home_of[group[0].files[0]] for key, group in groups.items()}
        # A small subfolder also joins the loose files beside it, however large they are.
        small = {key for key in groups if weight[key] < _SMALL or groups[key][0].is_loose}
        closeness = _closeness(uses)
        costs = [
            (
                home[a] != home[b],
                round((weight[a] + weight[b]) ** 2 / closeness[a][b], _DIGITS),
                a,
                b,
            )
            for a, b in combinations(groups, 2)
            if groups[a][0].parent == groups[b][0].parent
            if len(groups) > MOST_AREAS or (home[a] == home[b] and a in small and b in small)
        ]
        if not costs:
            return list(groups.values())
        *_, kept, joined = min(costs)
        groups[kept] = _heaviest_first(groups[kept] + groups.pop(joined))
        for key, row in enumerate(uses):
            row[kept], row[joined] = row[kept] + row[joined], 0
            uses[kept][key], uses[joined][key] = uses[kept][key] + uses[joined][key], 0
        uses[kept][kept] = 0


def _closeness(uses: Sequence[Sequence[int]]) -> list[list[float]]:
    """Two parts are close if they use each other or have the same users.

    They are not if a third lies between them. Joining them would make a cycle, in which a
    foundation seemed to use what is built on it.
    """
    import numpy as np  # A query on an unchanged repository never needs it.

    directed = np.array(uses)
    ties, net = directed + directed.T, (directed - directed.T).clip(0)
    degree = ties.sum(axis=1).clip(1)
    coupling = ties / np.sqrt(np.outer(degree, degree))
    users = np.sqrt(directed / directed.sum(axis=0).clip(1))
    between = np.minimum(net[:, :, None], net[None]).sum(axis=1)
    detour = (between + between.T) / np.minimum.outer(degree, degree)
    closeness = (_LEAST_CLOSENESS + coupling + (users.T @ users) ** 2) / (1 + _CYCLE_COST * detour)
    return cast("list[list[float]]", closeness.tolist())


def _heaviest_first(parts: Group) -> Group:
    return sorted(parts, key=lambda part: (-part.weight, part.path))
