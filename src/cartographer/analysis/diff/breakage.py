"""What a change leaves dangling. It may stop a merge, so nothing doubtful is reported."""

import re
from collections.abc import Iterator, Sequence

from cartographer.analysis.codebase import TYPES
from cartographer.analysis.diff.sides import Side
from cartographer.analysis.diff.symbols import shape
from cartographer.analysis.diff.system import paired_entities
from cartographer.analysis.names import folder_of, short_name, stem
from cartographer.analysis.testing.mentions import identifiers
from cartographer.records.diff import Breakage
from cartographer.records.endpoints import Endpoint
from cartographer.records.entities import Entity
from cartographer.records.files import AUXILIARY, MIGRATIONS, folders_above
from cartographer.records.graph import Symbol
from cartographer.records.spelling import folded
from cartographer.wording import Wording

_DIRECT_RULES = ("name", "constructor", "receiver")
# A method that has one of these words replaces another, which its callers now get.
_OVERRIDING = frozenset({"super", "parent", "base", "override", "Override"})
_SCHEMA = re.compile(r"\.sql$|(?:^|/)schema\.rb$")


class Breakages:
    def __init__(self, base: Side, head: Side, paths: Sequence[str], words: Wording) -> None:
        self._sides = base, head
        self._base, self._head = base.codebase, head.codebase
        self._paths = dict.fromkeys(paths)  # In order, and quick to search.
        self._unread = {problem.path for problem in self._head.graph.problems}
        self._words = words

    def find(self) -> list[Breakage]:
        found = (*self._requests(), *self._imports(), *self._uses(), *self._migrations())
        return list({(each.file, each.line, each.reason): each for each in found}.values())

    def _requests(self) -> Iterator[Breakage]:
        """Requests that had a route, and now have none."""
        old, new = self._base.graph, self._head.graph
        served = {_address(each) for each in new.endpoints if each.side == "serves"}
        answered = {_address(old.endpoints[link.source]): link for link in old.links}
        linked = {link.source for link in new.links}
        for index, request in enumerate(new.endpoints):
            link = answered.get(_address(request)) if request.side == "uses" else None
            if not link or index in linked or link.via not in ("http", "rpc"):
                continue
            route = old.endpoints[link.target]
            is_gone = _address(route) not in served or (request.name and not self._has_name(route))
            if is_gone and self._is_readable(route.file):
                reason = self._words.say("It requests `{route}`, which is gone.", route=link.label)
                yield Breakage(request.file, request.line, reason, "request")

    def _has_name(self, route: Endpoint) -> bool:
        endpoints = self._head.graph.endpoints
        return any(each.side == "serves" and each.name == route.name for each in endpoints)

    def _imports(self) -> Iterator[Breakage]:
        base = self._base
        present = set(self._head.tree.paths)
        # An import names no suffix, so a new `rates.json` or `rates.pyx` may answer it instead.
        new = present.difference(base.tree.paths)
        replaced = {(folder_of(path), stem(path)) for path in new if path not in self._head.files}
        for path in filter(self._is_readable, sorted(self._paths.keys() - present)):
            if (folder_of(path), stem(path)) in replaced:
                continue
            for edge in base.imports_to.get(path, ()):
                line = self._same_line(edge.importer, edge.line)
                imports = self._head.imports_from.get(edge.importer, ())
                # An import of a whole package, as in Go, leads to each of its files.
                is_named = stem(path) in base.lines(edge.importer)[edge.line - 1]
                is_unanswered = is_named and all(other.line != line for other in imports)
                if line and is_unanswered and not self._is_attempted(edge.importer, line):
                    reason = self._words.say("It imports `{file}`, which is gone.", file=path)
                    yield Breakage(edge.importer, line, reason, "import")

    def _is_attempted(self, path: str, line: int) -> bool:
        """Whether a line is directly in a `try`, as the import of an optional module is."""
        tokens = self._sides[1].tokens(path)
        depth = next((token.depth for token in tokens if token.line == line), 0)
        outer = [t for t in tokens if t.line < line and t.depth < depth and t.text.isalpha()]
        return bool(outer) and outer[-1].text == "try"

    def _uses(self) -> Iterator[Breakage]:
        """Unchanged lines that call or name a function or a class that is gone."""
        for path in filter(self._is_readable, self._paths):
            remaining = {symbol.name for symbol in self._head.symbols_in.get(path, ())}
            for symbol in self._base.symbols_in.get(path, ())[1:]:
                if symbol.name not in remaining and not self._may_be_replaced(symbol):
                    yield from self._uses_of(symbol)

    def _uses_of(self, symbol: Symbol) -> Iterator[Breakage]:
        base = self._base
        name = short_name(symbol)
        members = base.members_of.get(symbol.id, ())
        targets = [symbol, *(member for member in members if member.kind == "constructor")]
        calls = (call for target in targets for call in base.calls_to.get(target.id, ()))
        uses = [(call.caller, call.line) for call in calls if call.rule in _DIRECT_RULES]
        uses += [(use.user, use.line) for use in base.references_to.get(symbol.id, ())]
        for user, old_line in uses:
            file = base.symbols[user].file
            line = self._same_line(file, old_line)
            if not line or name.rstrip("?!") not in identifiers(self._head.lines(file)[line - 1]):
                continue
            if not self._is_resolved(file, name) and not self._is_brought_in(file, name):
                reason = self._words.say("It uses `{name}`, which is gone.", name=symbol.name)
                yield Breakage(file, line, reason, "call")

    def _may_be_replaced(self, symbol: Symbol) -> bool:
        """Whether its name may now stand for something that the graph does not hold."""
        if symbol.kind == "constructor" or symbol.overrides:
            return True
        if self._is_brought_in(symbol.file, short_name(symbol)):
            return True
        owner = self._base.symbols.get(symbol.owner or "")
        if not owner or owner.kind not in TYPES:
            return False
        kept = self._head.symbols.get(owner.id)
        if not kept:
            return True  # The uses of the type are reported, if it did not merely move.
        tokens = self._sides[0].tokens(symbol.file)
        own = {each.text for each in tokens if symbol.line <= each.line <= symbol.end_line}
        # A new base or decorator may supply it, as Lombok's `@Getter` does.
        old, new = self._base.lines(owner.file), self._head.lines(kept.file)
        is_redeclared = (old[owner.line - 1], owner.decorators) != (
            new[kept.line - 1],
            kept.decorators,
        )
        return is_redeclared or not own.isdisjoint(_OVERRIDING)

    def _is_brought_in(self, path: str, name: str) -> bool:
        """Whether a new line of a file may declare or import a name."""
        if path not in self._paths or path not in self._head.files:
            return False
        head, old_lines = self._head, set(map(str.strip, self._base.lines(path)))
        tokens = self._sides[1].tokens(path)
        return any(
            head.lines(path)[token.line - 1].strip() not in old_lines
            for token in tokens
            if token.text.lstrip(":@$") == name.rstrip("?!=")
            or (token.text == "*" and token.is_import)
        )

    def _is_resolved(self, path: str, name: str) -> bool:
        """Whether a file still reaches something of this name, as it does after a move."""
        head = self._head
        used = (key for symbol in head.symbols_in[path] for key in head.leads_to[symbol.id])
        return any(name in head.symbols[key].name.split(".") for key in used)

    def _same_line(self, path: str, line: int) -> int | None:
        """Where a line of the base is in the head, if it is still there and as often as it was."""
        if path not in self._head.files:
            return None
        if path not in self._paths:
            return line
        old, new = (
            [each.strip() for each in side.lines(path)] for side in (self._base, self._head)
        )
        places = [number for number, each in enumerate(new, start=1) if each == old[line - 1]]
        copies = old.count(old[line - 1])
        return places[old[: line - 1].count(old[line - 1])] if len(places) == copies else None

    def _is_readable(self, path: str) -> bool:
        """What a file seems to have lost may only be hidden by a fault in reading it."""
        return path not in self._unread

    def _migrations(self) -> Iterator[Breakage]:
        before, after = paired_entities(self._base, self._head)
        for key, entity in after.items():
            if key not in before or entity.file not in self._paths or _SCHEMA.search(entity.file):
                continue
            old, new = _columns(before[key]), _columns(entity)
            migrations = self._migrations_near(entity.file) if old != new else []
            if not migrations or any(
                MIGRATIONS.search(p) or _SCHEMA.search(p) for p in self._paths
            ):
                continue
            # The migration may have been committed ahead of the model.
            known = {folded(w) for p in migrations for w in identifiers(self._head.text(p))}
            lacking = sorted(name for name in new - old if folded(name) not in known)
            if names := ", ".join(f"`{name}`" for name in (*lacking, *sorted(old - new))):
                reason = self._words.say(
                    "The fields of `{entity}` changed with no migration: {names}.",
                    entity=entity.name,
                    names=names,
                )
                yield Breakage(entity.file, entity.line, reason, "migration")

    def _migrations_near(self, model: str) -> list[str]:
        """Those of the model's own package. Another service's say nothing about this one."""
        packages = {package.folder for package in self._head.graph.packages}
        home = next((folder for folder in folders_above(model) if folder in packages), "")
        return [
            path
            for path in self._head.tree.paths
            if MIGRATIONS.search(path)
            and home in folders_above(path)
            and not AUXILIARY.search(folder_of(path))
        ]


def _address(endpoint: Endpoint) -> tuple[str, ...]:
    name = endpoint.name if endpoint.side == "uses" else ""
    return endpoint.via, endpoint.method, shape(endpoint.key), name


def _columns(entity: Entity) -> set[str]:
    """Without relations, whose column may be in the other table or have another name."""
    return {field.name for field in entity.fields} - {each.name for each in entity.relations}
