"""The records that a system stores, and the code that reads and writes them."""

from typing import Literal

from msgspec import Struct

AccessKind = Literal["read", "write"]
Action = Literal["create", "drop", "rename", "add_column", "drop_column", "rename_column"]


class Field(Struct, frozen=True):
    name: str
    type: str = ""  # As the model or the schema spells it.


class Relation(Struct, frozen=True):
    name: str  # The field, column or join table that holds it.
    target: str  # The other entity's name.
    many: bool = False


class Entity(Struct, frozen=True):
    """A model and its table. Either may be missing."""

    name: str
    table: str
    file: str
    line: int
    fields: tuple[Field, ...] = ()
    relations: tuple[Relation, ...] = ()
    symbol: str = ""  # The id of its class, if it has one.
    summary: str = ""  # The project's own definition of it.


class Access(Struct, frozen=True, gc=False, array_like=True):
    """One read or write. In a `.sql` file that no code is generated from, it has no symbol."""

    symbol: str
    entity: int  # An index into the graph's `entities`.
    kind: AccessKind
    file: str
    line: int


class Change(Struct, frozen=True):
    """One step of a schema or a migration."""

    action: Action
    table: str
    file: str
    line: int
    column: str = ""
    type: str = ""
    to: str = ""  # A new name, or the table that a column refers to.


class Query(Struct, frozen=True):
    """A read or write of something that may turn out to be an entity."""

    name: str  # Of a table or a model.
    kind: AccessKind
    file: str
    line: int
    symbol: str = ""


class Schemas(Struct, frozen=True):
    """What the schema files say. A model's relations may name another model or a table."""

    models: list[Entity] = []
    changes: list[Change] = []
    queries: list[Query] = []
