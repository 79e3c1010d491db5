"""Finds every place that spells an entity's field, and the layer that each belongs to."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, lru_cache, partial
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import family_of, folder_of, name_words
from cartographer.analysis.offsets import lines_at, occurrences, offsets_of
from cartographer.analysis.paths.wordlists import has_word, is_view_file
from cartographer.analysis.testing.mentions import identifiers
from cartographer.records.entities import Entity
from cartographer.records.files import AUXILIARY, MIGRATIONS
from cartographer.records.map import Place
from cartographer.records.spelling import folded

Layer = Literal[
    "model",
    "migration",
    "schema",
    "query",
    "contract",
    "generated",
    "carrier",
    "handler",
    "logic",
    "generated client",
    "client",
    "test",
]
"""In the order in which a change goes through them."""

_SCHEMAS = (".sql", ".prisma", "schema.rb")
_CONTRACTS = (".proto", ".graphql", ".gql")
# Comments, imports and sample rows need no change. These patterns read folded text.
_IDLE_LINE = re.compile(r"\s*(?:#(?!\[)|//|/?\*|--|import\b|insert into .*(?:'|\d,))")
_ADDS_COLUMN = re.compile(
    r"add ?(?:column|field)|schema::table\(.*\s*\$table->(?!drop|foreign|index|rename|unique)"
)
# A name that is spelt outside its entity's files in more than this share means other things too.
_STRAY = 0.25
# A name in more files than this is far too common to be an example.
_MOST_FILES_READ = 80
_STATEMENT_LINES = 3


class Footprint(NamedTuple):
    files: Mapping[Layer, Sequence[str]]
    is_ambiguous: bool  # Other things have the name, so only code about the entity was counted.


class Footprints:
    """Reads the repository once for the fields of a few entities."""

    def __init__(self, codebase: Codebase, entities: Sequence[Entity]) -> None:
        self._codebase = codebase
        graph = codebase.graph
        self._owners = Counter(folded(f.name) for each in graph.entities for f in each.fields)
        routes = (e for e in graph.endpoints if e.side == "serves" and e.via in ("http", "rpc"))
        self._serving = {codebase.symbols[each.symbol].file for each in routes if not each.page}
        self._querying = {access.file for access in graph.accesses}
        self._requesting = {codebase.symbols[n.caller].file for n in graph.links if n.via == "http"}
        backend = (self._serving | self._querying) & codebase.files.keys()
        self._server_languages = {family_of(codebase.files[path].language) for path in backend}
        fields = {folded(field.name) for entity in entities for field in entity.fields}
        names = {name for entity in entities for name in _names(entity)}
        # The fields of one entity are spelt in much the same files.
        self._folded = cache(lambda path: folded(codebase.text(path)))
        self._lines_naming = cache(self._find_lines_naming)
        self._layer = cache(self._find_layer)
        self._spelling: dict[str, list[str]] = {field: [] for field in fields}
        self._naming: dict[str, set[str]] = {}
        for path in filter(self._may_hold_fields, codebase.tree.paths):
            text, title = folded(codebase.text(path)), folded(path)
            self._naming[path] = {name for name in names if name in title or name in text}
            for field in fields.intersection(identifiers(text)):
                self._spelling[field].append(path)

    def of(self, entity: Entity, field: str) -> Footprint:
        spelling, names = self._spelling[folded(field)], _names(entity)
        own = [path for path in spelling if self._naming[path] & names]
        is_stray = len(own) < (1 - _STRAY) * len(spelling)
        is_ambiguous = is_stray or self._owners[folded(field)] > 1 or len(name_words(field)) == 1
        files: dict[Layer, list[str]] = {}
        for path in own if len(own) <= _MOST_FILES_READ else ():
            if any(self._mentions(path, entity, field, is_ambiguous)):
                files.setdefault(self._layer(path, entity.file), []).append(path)
        return Footprint(files, is_ambiguous)

    def places(self, entity: Entity, field: str, footprint: Footprint) -> dict[Layer, list[Place]]:
        """The line to read in each file. Of the migrations, only the best examples are kept."""

        def place(path: str) -> Place:
            mentions = list(self._mentions(path, entity, field, footprint.is_ambiguous))
            return Place(path, self._line(path, entity, field, mentions))

        places = {layer: list(map(place, paths)) for layer, paths in footprint.files.items()}
        places["migration"] = list(self._migrations(entity, places.get("migration", ())))
        return places

    def _line(self, path: str, entity: Entity, field: str, found: Sequence[int]) -> int:
        """The mention nearest to the entity's name, or in its own file the declaration."""
        later = [line for line in found if path == entity.file and line >= entity.line]
        lines = self._codebase.lines(path)
        unquoted = [n for n in later if f"'{field}'" not in lines[n - 1].replace('"', "'")]
        # A schema in code may quote every name, and then a later class is not the place.
        near = [n for n in unquoted if n - later[0] <= len(entity.fields)]
        return (near or later or [min(found, key=partial(self._distance, path, entity))])[0]

    def _migrations(self, entity: Entity, spelling: Sequence[Place]) -> Iterator[Place]:
        """For each database, the shortest step that adds a column, if possible the field's own."""
        own = {place.file: place for place in spelling}
        steps = list(filter(_is_migration, self._naming))
        naming = (path for path in steps if self._naming[path] & _names(entity))
        homes = set(map(_history, own or naming))
        for history in grouped((s for s in steps if _history(s) in homes), _history).values():
            examples = filter(None, (self._example(path, own.get(path)) for path in history))
            yield from (place for _, place in sorted(examples, key=itemgetter(0))[:1])

    def _example(self, migration: str, own: Place | None) -> tuple[tuple[int, int], Place] | None:
        """How poor an example a migration is, and its line to read."""
        text = self._folded(migration)
        adding = list(lines_at(text, (found.start() for found in _ADDS_COLUMN.finditer(text))))
        if own and any(0 <= own.line - line <= _STATEMENT_LINES for line in adding):
            return (0, len(text)), own
        if adding:
            return (1, len(text)), Place(migration, adding[0])
        return ((2, len(text)), own) if own else None

    def _mentions(self, path: str, entity: Entity, field: str, is_ambiguous: bool) -> Iterator[int]:
        """Each line that spells the field. If it is ambiguous, the entity must be meant."""
        text, lines = self._folded(path), self._codebase.lines(path)
        is_meant = not is_ambiguous or path == entity.file or _is_named(_last_parts(path), entity)
        for line, _ in groupby(lines_at(text, offsets_of(folded(field), text))):
            is_idle = _IDLE_LINE.match(folded(lines[line - 1]))
            if not is_idle and (is_meant or self._is_about(path, entity, field, line)):
                yield line

    def _distance(self, path: str, entity: Entity, line: int) -> int:
        """How far a line lies below the last to name the entity."""
        naming = self._lines_naming(path, _names(entity))
        before = bisect(naming, line)
        return line - (naming[before - 1] if before else -len(self._codebase.lines(path)))

    def _find_lines_naming(self, path: str, names: Set[str]) -> list[int]:
        text = self._folded(path)
        return list(lines_at(text, sorted(n for name in names for n in occurrences(name, text))))

    def _is_about(self, path: str, entity: Entity, field: str, line: int) -> bool:
        pairs = pairwise(identifiers(folded(self._codebase.lines(path)[line - 1])))
        if not {(name, folded(field)) for name in _names(entity)}.isdisjoint(pairs):
            return True
        if path in self._codebase.subject:
            return _is_named(self._codebase.symbol_at(path, line).name, entity)
        return not is_view_file(path) and self._distance(path, entity, line) <= len(entity.fields)

    def _may_hold_fields(self, path: str) -> bool:
        file = self._codebase.files.get(path)
        is_migration = file is not None and _is_migration(path)
        if (is_migration or "mock" in path) and has_word(folder_of(path), "changes.atypical"):
            return False
        if file and file.role in ("source", "generated", "test"):
            return True
        is_data = path.endswith(_SCHEMAS + _CONTRACTS) or is_view_file(path)
        is_beside = AUXILIARY.search(folder_of(path).replace("templates", ""))
        return (is_data or is_migration) and not is_beside

    def _find_layer(self, path: str, model: str) -> Layer:
        file = self._codebase.files.get(path)
        is_foreign = file is None or family_of(file.language) not in self._server_languages
        signs: dict[Layer, object] = {
            "test": file and file.role == "test",
            "migration": _is_migration(path),
            "model": path == model,
            "query": path in self._querying and has_word(path, "changes.stores"),
            "schema": path.endswith(_SCHEMAS),
            "contract": path.endswith(_CONTRACTS),
            "generated client": is_foreign and file and file.role == "generated",
            "generated": file and file.role == "generated",
            "handler": path in self._serving and not is_view_file(path),
            "client": is_foreign or is_view_file(path) or path in self._requesting,
            "carrier": has_word(path, "changes.carriers"),
        }
        return next((layer for layer, sign in signs.items() if sign), "logic")


def _names(entity: Entity) -> frozenset[str]:
    return _spellings(entity.name, entity.table)


@lru_cache(maxsize=8)
def _spellings(name: str, table: str) -> frozenset[str]:
    words = [word for word in name_words(name) if word not in ("model", "entity")]
    return frozenset({"".join(words).removesuffix("s"), folded(table)} - {""})


def _last_parts(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _is_named(text: str, entity: Entity) -> bool:
    """Whether the entity's name starts at one of the words: `space` is not in `workspace`."""
    words, names = name_words(text), tuple(_names(entity))
    return any("".join(words[n:]).startswith(names) for n in range(len(words)))


def _is_migration(path: str) -> bool:
    """Whether it is one numbered step, and not the whole schema that may lie beside them."""
    folder = MIGRATIONS.search(path)
    return folder is not None and any(map(str.isdigit, path[folder.end() :]))


def _history(path: str) -> str:
    return "/".join(part for part in folder_of(path).split("/") if not part[:1].isdigit())
