"""Models, tables and queries into the graph's entities and accesses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from posixpath import basename, dirname

from inflection import pluralize, underscore
from msgspec.structs import replace

from cartographer.records.entities import Access, Entity, Field, Query, Relation, Schemas
from cartographer.records.graph import Exit, Graph
from cartographer.records.spelling import folded
from cartographer.system.data.drafts import Drafts, QueryCall
from cartographer.system.data.migrations import Table, replay
from cartographer.system.data.namesakes import MODEL_FOLDER, Namesakes
from cartographer.system.findings import nearest

_COLLECTION = re.compile(
    r"list|set|collection|array|tuple|enumerable|vec|many|writeonly|dynamic|\[\]", re.I
)
_SCHEMA_FILES = (".sql", ".sq", ".xml", ".yml", ".yaml", ".json")
_MOST_MODELLED = 1 / 5
_MIGRATION_LOG = re.compile(r"(?:schema|db)(?:version|migration|info)s?|migrations")
_REFERENCE = re.compile(r".+_(?:id|uuid)")
_BOOKKEEPING = re.compile(r"id|uuid|(?:created|updated|(?:last_)?modified)(?:_\w+)?")


def add_entities(graph: Graph, drafts: Drafts, schemas: Schemas) -> Graph:
    own = {f.path for f in graph.files if f.role == "source" and not _is_migration(f.path)}
    generated = {file.path for file in graph.files if file.role == "generated"}
    scripts = {file.path for file in graph.files if file.role == "script"}
    tables = replay(c for c in (*schemas.changes, *drafts.changes) if c.file not in scripts)
    models = [*schemas.models, *(each for each in drafts.models if each.file in own)]
    # A tool may write the models from the database, as SeaORM's does, or only copy them.
    written = {folded(each.table) for each in models}
    copies = (m for m in drafts.models if m.file in generated and not _is_migration(m.file))
    models += (each for each in copies if each.fields and folded(each.table) not in written)
    if not tables and not models:
        return graph
    # An ORM's generated client calls itself, while generated SQL is the project's own query.
    calls = [each for each in drafts.calls if each.query.file not in generated]
    calls += (QueryCall(query, None) for query in (*drafts.queries, *schemas.queries))
    # A migration's queries run once, so they are not how the system uses its data.
    calls = [each for each in calls if not _is_migration(each.query.file)]
    tests = {symbol.id for symbol in graph.symbols if symbol.test}
    calls = [each for each in calls if each.query.symbol not in tests]
    entities, joins = _entities(models, tables, [each.query for each in calls], graph)
    catalogue = _Catalogue(entities)
    entities = [catalogue.related(entity, tables, joins) for entity in entities]
    accesses, exits = _accesses(_Catalogue(entities), calls)
    entities = [replace(e, relations=tuple(catalogue.known(e.relations, e))) for e in entities]
    taken = {(each.caller, each.site) for each in graph.exits}
    added = {(e.caller, e.site): e for e in exits if (e.caller, e.site) not in taken}
    return replace(
        graph, entities=tuple(entities), accesses=accesses, exits=(*graph.exits, *added.values())
    )


def _is_migration(path: str) -> bool:
    """A model may be named `AccountMigration`."""
    return "migrat" in path.lower() and not MODEL_FOLDER.search(basename(dirname(path)))


def _entities(
    models: Sequence[Entity], tables: dict[str, Table], queries: Sequence[Query], graph: Graph
) -> tuple[list[Entity], list[Table]]:
    """Each model with its table's columns, the tables that have no model, and the join tables."""
    by_key = {folded(name): table for name, table in tables.items()}
    bases = {base for symbol in graph.symbols for base in symbol.bases}
    referred_to = {to.lower() for table in tables.values() for to in table.targets.values()}
    paired = [(model, _table_of(model, by_key)) for model in models]
    modelled = {table.name for _, table in paired if table}
    # A class that others extend, and that a full schema has no table for, is only their base.
    is_full = 2 * len(modelled) >= len(models)
    entities = [
        _with_table(model, table) if table else model
        for model, table in paired
        if table or not is_full or model.symbol not in bases
    ]
    users = _users(models, queries)
    classes = Namesakes(graph, [table.name for table in tables.values()])
    joins = []
    created_in = Counter(table.file for table in tables.values())
    for key, table in by_key.items():
        if table.name in modelled or _MIGRATION_LOG.fullmatch(key):
            continue
        if _is_join(table) and table.name.lower() not in referred_to:
            joins.append(table)
        # Beside an ORM's models, a table that no code names belongs to a library, or is left over.
        elif users[key] or (
            _is_schema(table.file, created_in) and len(modelled) < len(by_key) * _MOST_MODELLED
        ):
            entity = Entity(table.name, table.name, table.file, table.line, _columns(table))
            if cls := classes.class_of(table.name, users[key]):
                entity = replace(entity, name=cls.name, file=cls.file, line=cls.line, symbol=cls.id)
            entities.append(entity)
    return entities, joins


def _table_of(model: Entity, by_key: Mapping[str, Table]) -> Table | None:
    # A nested model, such as Rails' `Rule::Action`, has its folder's name before its table's.
    nested = basename(dirname(model.file)) + model.table
    guesses = map(folded, (model.table, nested, model.name, pluralize(model.name)))
    return next(filter(None, map(by_key.get, guesses)), None)


def _with_table(model: Entity, table: Table) -> Entity:
    name = model.table if model.table.lower() == table.name.lower() else table.name
    return replace(model, table=name, fields=model.fields or _columns(table))


def _users(models: Sequence[Entity], queries: Sequence[Query]) -> dict[str, list[str]]:
    """The files that name each table. Some ORMs store any class that a model's field holds."""
    users = defaultdict(list)
    for query in queries:
        users[folded(query.name)].append(query.file)
    for model in models:
        for word in {word for field in model.fields for word in re.findall(r"\w+", field.type)}:
            for key in {folded(word), folded(word) + "s"} if word[0].isupper() else ():
                users[key].append(model.file)
    return users


def _is_schema(file: str, created_in: Counter[str]) -> bool:
    """False for ordinary code that creates a table or two, which may be a probe or a sample."""
    return file.lower().endswith(_SCHEMA_FILES) or _is_migration(file) or created_in[file] > 2


def _columns(table: Table) -> tuple[Field, ...]:
    return tuple(Field(*column) for column in table.types.items())


def _is_join(table: Table) -> bool:
    columns = [column for column in table.types if not _BOOKKEEPING.fullmatch(underscore(column))]
    return len(columns) == 2 and all(
        column in table.targets or _REFERENCE.fullmatch(underscore(column)) for column in columns
    )


class _Catalogue:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self.entities = entities
        self._by_name, self._by_key = defaultdict(list), defaultdict(list)
        for index, entity in enumerate(entities):
            self._by_name[entity.name].append(index)
            for key in {folded(entity.name), folded(entity.table)} - {""}:
                self._by_key[key].append(index)

    def find(self, name: str, near: str) -> int | None:
        """Of the entities with a name or a table, the nearest to a file."""
        found = self._by_name.get(name) or self._by_key.get(folded(name), [])
        if len(found) < 2:
            return next(iter(found), None)
        return found[nearest(near, [self.entities[each].file for each in found]) or 0]

    def related(self, entity: Entity, tables: dict[str, Table], joins: Sequence[Table]) -> Entity:
        """With the relations that its types and foreign keys imply."""
        fields, relations = [], [*self.known(entity.relations, entity)]
        table = tables.get(entity.table.lower())
        # A relation to a library's model, such as Django's `User`, is shown as a field.
        outside = [r for r in entity.relations if self.find(r.target, entity.file) is None]
        if table and entity.fields == _columns(table):  # The table has every field already.
            relations, outside = [*relations, *outside], []
        for field in (*entity.fields, *(Field(each.name, each.target) for each in outside)):
            words = re.findall(r"\w+", field.type)
            if target := next((word for word in words if word in self._by_name), None):
                is_many = bool(_COLLECTION.search(field.type.replace(target, "")))
                relations.append(Relation(field.name, target, is_many))
            else:
                fields.append(field)
        declared = {relation.target for relation in relations}
        implied = self.known(_foreign_keys(table, joins), entity)
        relations += (each for each in implied if each.target not in declared)
        return replace(entity, fields=tuple(fields), relations=tuple(dict.fromkeys(relations)))

    def known(self, relations: Iterable[Relation], entity: Entity) -> Iterator[Relation]:
        for relation in relations:
            if (index := self.find(relation.target, entity.file)) is not None:
                yield replace(relation, target=self.entities[index].name)


def _foreign_keys(table: Table | None, joins: Sequence[Table]) -> Iterator[Relation]:
    if table is None:
        return
    yield from (Relation(column, target) for column, target in table.targets.items())
    for join in joins:
        ends = [target.lower() for target in join.targets.values()]
        if table.name.lower() in ends:
            ends.remove(table.name.lower())
            yield from (Relation(join.name, end, many=True) for end in ends)


def _accesses(
    catalogue: _Catalogue, calls: Sequence[QueryCall]
) -> tuple[tuple[Access, ...], list[Exit]]:
    """One for each line and entity. A line that filters and then updates is a write."""
    found: dict[tuple[str, int, int], Access] = {}
    exits = []
    for call in calls:
        query, index = call.query, _entity_reached(catalogue, call)
        if index is None:
            continue
        place = (query.file, query.line, index)
        if query.kind == "write" or place not in found:
            found[place] = Access(query.symbol, index, query.kind, query.file, query.line)
        if call.exit:
            exits.append(call.exit)
    return tuple(found[place] for place in sorted(found)), exits


def _entity_reached(catalogue: _Catalogue, call: QueryCall) -> int | None:
    index, on_row = catalogue.find(call.query.name, call.query.file), call.on_row
    for step in call.steps:
        if index is None:
            break
        entity = catalogue.entities[index]
        if target := next((each.target for each in entity.relations if each.name == step), None):
            index, on_row = catalogue.find(target, entity.file), False
        elif on_row or (step != call.steps[0] and any(step == f.name for f in entity.fields)):
            return None
    return index
