"""A repository's schema files: SQL, Prisma, Liquibase's changelogs and mappings in XML."""

import re
from contextlib import suppress

from cartographer.manifests.formats import parse_elements
from cartographer.manifests.liquibase import read_changelog, yaml_changelog
from cartographer.manifests.mappings import read_mapped_classes, read_mapper
from cartographer.manifests.prisma import read_models
from cartographer.manifests.sql import read_sql
from cartographer.records.entities import Schemas
from cartographer.records.files import AUXILIARY, Tree

# `down.sql`, `1_users.down.sql` and Flyway's `U1__users.sql` undo a migration.
_REVERSE = re.compile(r"(?:^|[/._-])(?:down|rollback|undo|revert)(?:\.sql$|/)|/U\d[\d._]*__", re.I)
# The queries in these run once, to fill or convert a database.
_RUN_ONCE = re.compile(r"migrat|seed|schema|dump|upgrade|changelog|\bdata\.sql$|\binit", re.I)
_DEFINES = re.compile(r"\btable\b", re.I)
# Only the XML, YAML and JSON files in such places are opened.
_OF_DATABASE = re.compile(
    r"change-?(?:log|set)|liquibase|migrat|\bdb\b|\b(?:orm|dcm|hbm)\.xml"
    r"|(?:mapper|dao|batis|schema|update|upgrade).*xml$"
)
# A longer file is a dump of data, and its tables are defined near its start, if at all.
_LONGEST = 400_000


def read_schemas(tree: Tree) -> Schemas:
    schemas = Schemas()
    for path in tree.paths:
        suffix = path.rpartition(".")[2].lower()
        if suffix in ("sql", "sq", "prisma") and not AUXILIARY.search(path):
            text = tree.read(path)[:_LONGEST]
            if suffix == "prisma":
                schemas.models.extend(read_models(text, path))
            else:
                _add_sql(schemas, text, path)
        elif suffix in ("xml", "yml", "yaml", "json") and _OF_DATABASE.search(path.lower()):
            # Few of these files are schemas, so one that is malformed is not reported.
            with suppress(ValueError, RecursionError):
                _add_markup(schemas, "" if AUXILIARY.search(path) else tree.read(path), path)
    return schemas


def _add_sql(schemas: Schemas, text: str, path: str) -> None:
    runs_once = _RUN_ONCE.search(path)
    if not _REVERSE.search(path) and (not runs_once or _DEFINES.search(text)):
        changes, queries = read_sql(text, path)
        schemas.changes.extend(changes)
        # SQLDelight keeps a table's queries with its definition.
        if path.endswith(".sq") or not (runs_once or changes):
            schemas.queries.extend(queries)


def _add_markup(schemas: Schemas, text: str, path: str) -> None:
    if "databaseChangeLog" in text or "<changeSet" in text:
        parse = parse_elements if path.endswith(".xml") else yaml_changelog
        schemas.changes.extend(read_changelog(parse(text), path))
    elif "<mapper" in text:
        schemas.queries.extend(read_mapper(parse_elements(text), path))
    elif any(f"<{root}-mapping" in text for root in ("doctrine", "hibernate", "entity")):
        schemas.models.extend(read_mapped_classes(parse_elements(text), path))
