"""What the code says of the database, before all of it is put together."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cartographer.records.entities import Change, Entity, Query
from cartographer.records.graph import Exit


class QueryCall(NamedTuple):
    """A call of an ORM. In `story.comments.create`, the query names `Story`, with one step."""

    query: Query
    exit: Exit | None
    steps: tuple[str, ...] = ()
    on_row: bool = False  # It starts at one row, from which only a relation leads to a query.


@dataclass
class Drafts:
    models: list[Entity] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    calls: list[QueryCall] = field(default_factory=list)
