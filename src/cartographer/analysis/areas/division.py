"""Divides the source into areas along its services and folders."""

import posixpath
from collections.abc import Mapping, Set

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase, grouped

MOST_AREAS = 12
# A folder with a larger share of the project than this is split, if more areas are allowed.
_LARGEST_SHARE = 0.25
# A part with a smaller share than this is no area of its own, unless it is a service.
_SMALLEST_SHARE = 0.015
# With fewer areas than these there is no picture, so even what belongs together is split.
_FEW_AREAS = 4
_FEW_FILES = 5
# Siblings such as plug-ins use at most this many of each other, on average.
_FAMILY_NEIGHBOURS = 2.5
# More top-level lines than these are data, such as translations, and do not count as size.
_MOST_TOP_LEVEL_LINES = 20
# Weights are rounded to hide floating-point differences, yet one line in millions must count.
_DIGITS = 12


class Piece(Struct, frozen=True):
    """A folder, or a file with its header."""

    path: str
    files: tuple[str, ...]
    weight: float


Group = list[Piece]
"""One area: a piece, or what is left of one folder's pieces, the heaviest first."""


def divide(codebase: Codebase, ranking: Ranking, home_of: Mapping[str, str]) -> list[Group]:
    """Takes one piece at a time out of the heaviest area. `home_of` has each file's service."""
    if not codebase.subject:
        return []
    sizes = {path: _size(codebase, path) for path in codebase.subject}
    lines, scores = sum(sizes.values()), sum(ranking.files.values()) or 1
    # A file's share of the project is half by its size and half by how central it is.
    weights = {path: (sizes[path] / lines + ranking.files[path] / scores) / 2 for path in sizes}

    def homes(*pieces: Piece) -> Set[str]:
        return {home_of.get(file, "") for piece in pieces for file in piece.files}

    groups = [[Piece(codebase.focus, tuple(sorted(weights)), 1.0)]]
    finished: list[Group] = []
    while groups and (count := len(groups) + len(finished)) < MOST_AREAS:
        groups.sort(key=lambda each: (len(homes(*each)) > 1, _weight(each), each[0].path))
        group = groups.pop()
        is_mixed, is_large = len(homes(*group)) > 1, _weight(group) > _LARGEST_SHARE
        pieces = _split(group[0], weights) if len(group) == 1 else group
        is_wanted = is_large and (count < _FEW_AREAS or not _belong_together(codebase, pieces))
        parts = [
            piece
            for piece in pieces
            if (is_mixed and homes(piece) != {""})
            or (piece.weight >= _SMALLEST_SHARE and (is_wanted or len(group) > 1))
        ]
        # A folder's loose files stay together for as long as they are not too many.
        folders = [piece for piece in parts if piece.path not in weights]
        is_flat = all(piece.path in weights for piece in pieces) and len(group) > 1
        if not (is_large or (is_flat and count < MOST_AREAS // 2)):
            parts = folders
        if len(pieces) < 2 or not parts:
            finished.append(group)
        else:
            groups += [parts[:1], [piece for piece in pieces if piece is not parts[0]]]
    return [*finished, *groups]


def _weight(group: Group) -> float:
    return round(sum(piece.weight for piece in group), _DIGITS)


def _belong_together(codebase: Codebase, pieces: Group) -> bool:
    """Whether these are a few files, or many siblings such as rules that hardly use each other."""
    if sum(len(piece.files) for piece in pieces) <= _FEW_FILES:
        return True
    packages = {package.folder for package in codebase.graph.packages}
    if len(pieces) <= MOST_AREAS or any(p.path.removesuffix("/src") in packages for p in pieces):
        return False
    owner = {file: piece.path for piece in pieces for file in piece.files}
    pairs = {
        (own, owner[used])
        for file, own in owner.items()
        for used in codebase.files_used_by[file]
        if owner.get(used, own) != own
    }
    return len(pairs) <= _FAMILY_NEIGHBOURS * len(pieces)


def _size(codebase: Codebase, path: str) -> int:
    """A file's lines, counting only so many outside its definitions."""
    modules = (symbol for symbol in codebase.symbols_in[path][:1] if symbol.kind == "module")
    top_level = sum(codebase.own_lines[module.id] for module in modules)
    return 1 + max(0, codebase.files[path].lines - max(0, top_level - _MOST_TOP_LEVEL_LINES))


def _split(whole: Piece, weights: Mapping[str, float]) -> Group:
    folder = posixpath.commonpath(whole.files)

    def child(file: str) -> str:
        name, slash, _ = file[len(folder) :].lstrip("/").partition("/")
        # A header stays with the source file of the same name.
        return name + slash if slash else posixpath.splitext(name)[0]

    pieces = []
    for name, files in grouped(whole.files, child).items():
        # A folder that holds nothing but one other folder goes by the longer path.
        inner = posixpath.commonpath(map(posixpath.dirname, files))
        path = inner if name.endswith("/") else max(files, key=weights.__getitem__)
        pieces.append(Piece(path, tuple(files), round(sum(weights[f] for f in files), _DIGITS)))
    return sorted(pieces, key=lambda piece: (-piece.weight, piece.path))
