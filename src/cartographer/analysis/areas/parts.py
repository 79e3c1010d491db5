"""Cuts the source into parts along its services and folders."""

import posixpath
from collections.abc import Mapping, Sequence

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import folder_of

MOST_AREAS = 12

SMALL = 0.025
"""A part with less than this share of the project's weight is worth no area of its own."""

DIGITS = 12
"""Weights are rounded to hide floating-point differences, yet one line in millions must count."""

# A large folder is opened if there is room for all its parts, and a dominant one if half of the
# areas are still free.
_LARGE = 0.25
_DOMINANT = 0.45
# With fewer areas than these there is no picture, so even what belongs together is opened.
_FEW_AREAS = 4
_FEW_FILES = 5
# Siblings such as plug-ins use at most this many of each other, on average.
_FAMILY_NEIGHBOURS = 2.5
# More top-level lines than these are data, such as translations, and do not count as size.
_MOST_TOP_LEVEL_LINES = 20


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
    def is_file(self) -> bool:
        return self.path in self.files

    @property
    def places(self) -> tuple[str, ...]:
        return self.files if self.is_loose else (self.path,)


def find_parts(codebase: Codebase, ranking: Ranking, home_of: Mapping[str, str]) -> list[Part]:
    """The parts, the heaviest first. `home_of` has the folder of each file's service."""
    if not codebase.subject:
        return []
    weights = _weights(codebase, ranking)
    waiting = _split(sorted(weights), weights)
    if waiting[0].is_file and waiting[0].weight < SMALL:  # No file stands out.
        return [Part(waiting[0].parent, waiting[0].parent, tuple(sorted(weights)), 1)]
    # A folder's parts wait behind its siblings, so one level is finished before the next.
    parts: list[Part] = []
    while waiting:
        part = waiting.pop(0)
        inner = _split(part.files, weights)
        if len(inner) > 1 and _is_worth_opening(codebase, home_of, part, inner, parts + waiting):
            waiting += inner
        else:
            parts.append(part)
    return heaviest_first(parts)


def heaviest_first(parts: Sequence[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (-part.weight, part.path))


def _weights(codebase: Codebase, ranking: Ranking) -> dict[str, float]:
    """A file's share of the project is half by its size and half by how central it is."""
    sizes = {path: _size(codebase, path) for path in codebase.subject}
    lines, scores = sum(sizes.values()), sum(ranking.files.values()) or 1
    return {path: (sizes[path] / lines + ranking.files[path] / scores) / 2 for path in sizes}


def _size(codebase: Codebase, path: str) -> int:
    """A file's lines, counting only so many outside its definitions."""
    modules = (symbol for symbol in codebase.symbols_in[path][:1] if symbol.kind == "module")
    top_level = sum(codebase.own_lines[module.id] for module in modules)
    return 1 + max(0, codebase.files[path].lines - max(0, top_level - _MOST_TOP_LEVEL_LINES))


def _split(files: Sequence[str], weights: Mapping[str, float]) -> list[Part]:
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
        weight = round(sum(weights[file] for file in own), DIGITS)
        parts.append(Part(path, parent, tuple(own), weight))
    return heaviest_first(parts)


def _common_folder(files: Sequence[str]) -> str:
    return folder_of(posixpath.commonprefix(files))


def _is_worth_opening(
    codebase: Codebase,
    home_of: Mapping[str, str],
    folder: Part,
    inner: list[Part],
    others: list[Part],
) -> bool:
    def count_areas(parts: Sequence[Part]) -> int:
        small = {(part.parent, home_of[part.files[0]]) for part in parts if part.weight < SMALL}
        return len(small) + sum(part.weight >= SMALL for part in parts)

    if len({home_of[file] for file in folder.files}) > 1:
        # Only siblings can be joined again, so each opened folder takes an area.
        return len({part.parent for part in others + inner}) <= MOST_AREAS
    if folder.weight <= _LARGE or inner[0].weight < SMALL:
        return False
    before, after = count_areas([*others, folder]), count_areas(others + inner)
    has_room = after <= MOST_AREAS or (folder.weight > _DOMINANT and 2 * before <= MOST_AREAS)
    return has_room and (before < _FEW_AREAS or not _belong_together(codebase, inner))


def _belong_together(codebase: Codebase, parts: Sequence[Part]) -> bool:
    """Whether these are files, or many siblings such as rules that hardly use each other."""
    if parts[0].is_file or sum(len(part.files) for part in parts) <= _FEW_FILES:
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
