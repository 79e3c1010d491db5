"""A repository's schema files: SQL and Prisma."""

import re

from cartographer.manifests.prisma import read_models
from cartographer.manifests.sql import read_sql
from cartographer.records.entities import Schemas
from cartographer.records.files import AUXILIARY, Tree

# `down.sql`, `1_users.down.sql` and Flyway's `U1__users.sql` undo a migration.
_REVERSE = re.compile(r"(?:^|[/._-])(?:down|rollback|undo|revert)(?:\.sql$|/)|/U\d[\d._]*__", re.I)
# The queries in these run once, to fill or convert a database.
_RUN_ONCE = re.compile(r"migrat|seed|schema|dump|upgrade|changelog|\bdata\.sql$|\binit", re.I)
_DEFINES = re.compile(r"\btable\b", re.I)
# A longer file is a dump of data, and its tables are defined near its start, if at all.
_LONGEST = 400_000


def read_schemas(tree: Tree) -> Schemas:
    schemas = Schemas()
    for path in tree.paths:
        if not path.lower().endswith((".sql", ".prisma")) or AUXILIARY.search(path):
            continue
        text, runs_once = tree.read(path)[:_LONGEST], _RUN_ONCE.search(path)
        if path.lower().endswith(".prisma"):
            schemas.models.extend(read_models(text, path))
        elif not _REVERSE.search(path) and (not runs_once or _DEFINES.search(text)):
            changes, queries = read_sql(text, path)
            schemas.changes.extend(changes)
            schemas.queries.extend(() if runs_once or changes else queries)
    return schemas
