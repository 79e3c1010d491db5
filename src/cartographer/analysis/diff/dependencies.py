"""Areas that begin or cease to use one another, and new import cycles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename, commonpath, dirname

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.diff.sides import Side
from cartographer.records.diff import Cycle, DependencyChange
from cartographer.records.files import folders_above
from cartographer.records.map import MapData


def dependency_changes(base: Side, head: Side, paths: Sequence[str]) -> Iterator[DependencyChange]:
    """Both sides are divided as the head is, since a division that drifts changes no dependency."""
    old, new = base.codebase, head.codebase
    if all(_imported(old, path).keys() == _imported(new, path).keys() for path in paths):
        return
    if not (data := head.map()):
        return
    areas = _Areas(data, _moves(old, new))
    before, after = areas.uses(old), areas.uses(new)
    for pair in sorted(after.keys() - before.keys()):
        yield DependencyChange(*pair, "added", after[pair])
    for pair in sorted(before.keys() - after.keys()):
        yield DependencyChange(*pair, "removed", before[pair])


def _moves(base: Codebase, head: Codebase) -> dict[str, str]:
    """Where each file that is gone went: to the new one with most of its symbols, or its name."""

    def marks(codebase: Codebase, path: str) -> set[str]:
        return {basename(path), *(symbol.name for symbol in codebase.symbols_in[path][1:])}

    arrivals: dict[str, list[str]] = {}
    for path in sorted(head.files.keys() - base.files.keys()):
        for mark in marks(head, path):
            arrivals.setdefault(mark, []).append(path)
    moves = {}
    for path in base.files.keys() - head.files.keys():
        own = sorted(marks(base, path))
        votes = Counter(new for mark in own for new in arrivals.get(mark, ()))
        # Among files as alike as `__init__.py`, the longest common ending decides.
        ranked = ((n, _common_ending(path, new), new) for new, n in votes.items())
        shared, _, new = max(ranked, default=(0, 0, ""))
        if 2 * shared >= len(own):
            moves[path] = new
    return moves


def _common_ending(one: str, other: str) -> int:
    return len(commonpath([one[::-1], other[::-1]]))


def new_cycles(base: Codebase, head: Codebase, paths: Sequence[str]) -> Iterator[Cycle]:
    """For each new import that ties files into a cycle that they were not in, the shortest one."""
    reported: set[frozenset[str]] = set()
    for path in paths:
        known = _imported(base, path)
        for imported, line in _imported(head, path).items():
            if imported in known or not (way_back := _import_chain(head, imported, path)):
                continue
            if frozenset(way_back) not in reported and not _was_cycle(base, head, way_back):
                reported.add(frozenset(way_back))
                yield Cycle((path, *way_back[:-1]), line)


def _was_cycle(base: Codebase, head: Codebase, files: Sequence[str]) -> bool:
    old = [file for file in files if file in base.files]
    # A new file may be a moved one, which only keeps its place in a cycle.
    if len(old) < len(files) and not base.files.keys() <= head.files.keys():
        return True
    if len(old) < 2:
        return False
    return bool(_import_chain(base, old[0], old[-1]) and _import_chain(base, old[-1], old[0]))


def _imported(codebase: Codebase, path: str) -> dict[str, int]:
    """The project's other files that one imports when it runs, each with the line."""
    edges = codebase.imports_from.get(path, ()) if path in codebase.subject else ()
    return {
        edge.imported: edge.line
        for edge in reversed(edges)
        if not edge.type_only and edge.imported != path and edge.imported in codebase.subject
        if not _is_submodule(edge.imported, path)
    }


def _is_submodule(path: str, parent: str) -> bool:
    """In Rust a module must declare those beneath it, so they form no cycle by using it."""
    is_root = basename(parent) in ("lib.rs", "main.rs", "mod.rs")
    folder = dirname(parent) if is_root else parent.removesuffix(".rs")
    return parent.endswith(".rs") and is_within(path, folder)


def _import_chain(codebase: Codebase, start: str, end: str) -> list[str]:
    """The shortest, with both ends. Empty if there is none."""
    chains = {start: [start]}
    queue = [start]
    for path in queue:
        if path == end:
            return chains[path]
        for imported in sorted(_imported(codebase, path).keys() - chains.keys()):
            chains[imported] = [*chains[path], imported]
            queue.append(imported)
    return []


def _file_uses(codebase: Codebase) -> set[tuple[str, str]]:
    """A call through an interface or a callback is how code avoids depending on what it runs."""
    graph, symbols = codebase.graph, codebase.symbols
    uses = [(c.caller, c.callee) for c in codebase.calls if c.rule not in ("override", "callback")]
    uses += [(reference.user, reference.used) for reference in graph.references]
    uses += [(symbol.id, base) for symbol in graph.symbols for base in symbol.bases]
    return {(edge.importer, edge.imported) for edge in graph.imports} | {
        (symbols[user].file, symbols[used].file) for user, used in uses if not symbols[user].test
    }


class _Areas:
    def __init__(self, data: MapData, moves: Mapping[str, str]) -> None:
        self._moves = moves
        self._by_place = {place: area.name for area in data.areas for place in area.folders}
        self._by_place |= {listing.file: listing.area for listing in data.files}

    def uses(self, codebase: Codebase) -> Mapping[tuple[str, str], str]:
        """Each pair of areas of which the first uses the second, with a file that does."""
        found: dict[tuple[str, str], str] = {}
        area_of = {file: self._of(file) for file in codebase.subject}
        for file, used in sorted(_file_uses(codebase)):
            pair = area_of.get(file, ""), area_of.get(used, "")
            if all(pair) and pair[0] != pair[1]:
                found.setdefault(pair, file)
        return found

    def _of(self, path: str) -> str:
        path = self._moves.get(path, path)
        places = (place or "." for place in (path, *folders_above(path)))
        return next((self._by_place[place] for place in places if place in self._by_place), "")
