"""Divides the source into areas by folder, and merges small ones into those they are coupled to."""

import heapq
import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase, grouped, is_within

MOST_AREAS = 12
# An area with a larger share of the project than this is split, if more areas are allowed.
_LARGEST_SHARE = 0.25
# A part with a smaller share than this is merged into another.
_SMALLEST_SHARE = 0.01
# In a small project that is a few lines, so a part needs this many lines, or else this share.
_FEWEST_LINES = 150
_SURE_SHARE = 0.03
# A small folder is split only where there are too few areas to make a picture.
_SMALL_FOLDER_LINES = 2000
_FEW_FILES = 5
_FEW_AREAS = 3
# Siblings such as plug-ins are coupled to at most this many of each other, on average.
_FAMILY_NEIGHBOURS = 5
# A piece that this many other groups use is a shared utility.
_MANY_USERS = 3
# More top-level lines than these are data, such as translations, and do not count as size.
_MOST_TOP_LEVEL_LINES = 20
# Merging groups pair by pair is slow beyond this many.
_MOST_GROUPS = 256
# Weights are rounded to hide floating-point differences, yet one line in millions must count.
_DIGITS = 12


class Piece(Struct, frozen=True):
    """A folder, the files that lie directly in one, or a file with its header."""

    path: str
    files: tuple[str, ...]
    weight: float


Group = list[Piece]
"""The pieces of one area, the heaviest first."""


def divide(codebase: Codebase, ranking: Ranking) -> list[Group]:
    if not codebase.subject:
        return []
    sizes = {path: _size(codebase, path) for path in codebase.subject}
    lines = sum(sizes.values())
    scores = sum(ranking.files.values()) or 1
    # A file's share of the project is half by its size and half by how central it is.
    weights = {path: (sizes[path] / lines + ranking.files[path] / scores) / 2 for path in sizes}
    smallest = max(_SMALLEST_SHARE, min(_SURE_SHARE, _FEWEST_LINES / lines))
    groups = [[Piece(codebase.focus, tuple(sorted(weights)), 1.0)]]
    finished: list[Group] = []
    while groups:
        groups.sort(key=lambda group: (group[0].weight, group[0].path))
        group = groups.pop()
        largest, *attached = group
        others = len(groups) + len(finished)
        wanted = _parts_wanted(codebase, largest, others)
        pieces = _split(largest, weights, smallest) if wanted > 1 else []
        if len(pieces) < 2 or (others >= _FEW_AREAS and _is_family(codebase, pieces)):
            finished.append(group)
        else:
            groups += _merge(codebase, [*pieces, *attached], wanted, smallest)
    return finished


def _parts_wanted(codebase: Codebase, piece: Piece, others: int) -> int:
    files = len(piece.files)
    lines = sum(codebase.files[file].lines for file in piece.files)
    packages = sum(is_within(package.folder, piece.path) for package in codebase.graph.packages)
    is_small = files <= _FEW_FILES or (lines <= _SMALL_FOLDER_LINES and packages <= 1)
    if piece.weight <= _LARGEST_SHARE or (is_small and others >= _FEW_AREAS):
        return 1
    by_files = files if files <= _FEW_FILES else max(_FEW_FILES, files // 2)
    return min(MOST_AREAS - others, round(piece.weight * MOST_AREAS), by_files)


def _is_family(codebase: Codebase, pieces: Sequence[Piece]) -> bool:
    """Whether these are many siblings with one job, such as rules, that hardly use each other."""
    packages = {package.folder for package in codebase.graph.packages}
    if len(pieces) <= MOST_AREAS or any(p.path.removesuffix("/src") in packages for p in pieces):
        return False
    neighbours = sum(map(len, _coupling(codebase, [[piece] for piece in pieces]).values()))
    return neighbours <= _FAMILY_NEIGHBOURS * len(pieces)


def _size(codebase: Codebase, path: str) -> int:
    """A file's lines, counting only so many outside its definitions."""
    modules = (symbol for symbol in codebase.symbols_in[path][:1] if symbol.kind == "module")
    top_level = sum(codebase.own_lines[module.id] for module in modules)
    return 1 + max(0, codebase.files[path].lines - max(0, top_level - _MOST_TOP_LEVEL_LINES))


def _split(whole: Piece, weights: Mapping[str, float], smallest: float) -> list[Piece]:
    def piece(path: str, files: Sequence[str]) -> Piece:
        return Piece(path, tuple(files), round(sum(weights[file] for file in files), _DIGITS))

    def child(file: str) -> str:
        name, slash, _ = file[len(folder) :].lstrip("/").partition("/")
        return posixpath.join(folder, name) if slash else folder

    folder = posixpath.commonpath(whole.files)
    children = grouped(whole.files, child)
    loose = piece(folder, children.pop(folder, []))
    # A folder that holds nothing but one other folder goes by the longer path.
    pieces = [piece(posixpath.commonpath(map(posixpath.dirname, f)), f) for f in children.values()]
    # Beside subfolders, the loose files stay together, or at least the minor ones among them do.
    minor = piece(folder, [file for file in loose.files if weights[file] < smallest])
    apart = set(loose.files)
    for together in (loose, minor):
        if pieces and len(together.files) > 1 and together.weight <= _LARGEST_SHARE:
            pieces.append(together)
            apart -= set(together.files)
            break
    # A header stays with the source file of the same name.
    namesakes = grouped(sorted(apart), lambda file: posixpath.splitext(file)[0]).values()
    return pieces + [piece(max(files, key=weights.__getitem__), files) for files in namesakes]


def _merge(
    codebase: Codebase, pieces: Sequence[Piece], wanted: int, smallest: float
) -> list[Group]:
    """Merges the lightest group into the one it is most coupled to, until few enough remain."""
    groups = dict(enumerate(_gather(codebase, pieces)))
    weights = {n: round(sum(p.weight for p in group), _DIGITS) for n, group in groups.items()}
    coupling = _coupling(codebase, list(groups.values()))
    owner = {file: n for n, group in groups.items() for piece in group for file in piece.files}
    # A group that is coupled to none joins the one with the shallowest folder.
    fallback = min(weights, key=lambda index: (groups[index][0].path.count("/"), weights[index]))
    queue = sorted((weight, index) for index, weight in weights.items())

    def lightest() -> int:
        # A group that has grown or gone leaves its old weight in the queue.
        while weights.get(queue[0][1]) != queue[0][0]:
            heapq.heappop(queue)
        return queue[0][1]

    while len(groups) > wanted or (len(groups) > 1 and weights[lightest()] < smallest):
        light = lightest()
        weight = weights.pop(light)
        neighbours = coupling.pop(light, {})
        files = [file for piece in groups[light] for file in piece.files]
        used = {owner.get(other) for file in files for other in codebase.files_used_by[file]}
        beneath = [other for other in neighbours if other in used]
        # A group that many others use joins one of its dependencies, not one of its users.
        is_shared = beneath and len(neighbours) - len(beneath) >= _MANY_USERS
        # Coupling is divided by size, since everything is coupled to a large group.
        host = max(
            (beneath if is_shared else neighbours)
            or [fallback if fallback in weights else lightest()],
            key=lambda other: (round(neighbours.get(other, 0) / weights[other], 6), -other),
        )
        groups[host] += groups.pop(light)
        owner.update(dict.fromkeys(files, host))
        weights[host] = round(weights[host] + weight, _DIGITS)
        heapq.heappush(queue, (weights[host], host))
        for other, count in neighbours.items():
            del coupling[other][light]
            if other != host:
                coupling[other][host] += count
                coupling[host][other] += count
    return [sorted(group, key=lambda p: (-p.weight, p.path)) for group in groups.values()]


def _gather(codebase: Codebase, pieces: Sequence[Piece]) -> list[Group]:
    """A group for each of the heaviest pieces. Each other piece joins the one it uses most."""
    ordered = sorted(pieces, key=lambda piece: (-piece.weight, piece.path))
    groups = [[piece] for piece in ordered[:_MOST_GROUPS]]
    owner = {file: index for index, [piece] in enumerate(groups) for file in piece.files}
    for piece in ordered[_MOST_GROUPS:]:
        used = (other for file in piece.files for other in codebase.files_used_by[file])
        counts = Counter(owner[other] for other in used if other in owner)
        # Of equally used groups the lighter wins, and the lightest takes what uses none.
        host = max(counts, key=lambda index: (counts[index], index), default=len(groups) - 1)
        groups[host].append(piece)
        owner.update(dict.fromkeys(piece.files, host))
    return groups


def _coupling(codebase: Codebase, groups: Sequence[Group]) -> dict[int, dict[int, int]]:
    """How many pairs of files join each two groups, in either direction."""
    owner = {file: n for n, group in enumerate(groups) for piece in group for file in piece.files}
    coupling: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for file, index in owner.items():
        for used in codebase.files_used_by[file]:
            if (other := owner.get(used, index)) != index:
                coupling[index][other] += 1
                coupling[other][index] += 1
    return coupling
