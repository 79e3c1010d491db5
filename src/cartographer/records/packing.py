"""A graph as it travels from a worker and lies in the cache, with each name only once.

The edges repeat a few names many times. Unpacked, they share one string for each name, which takes
a third of the memory and makes every lookup by that name quicker.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from msgspec import Raw, Struct, msgpack
from msgspec.structs import astuple, fields, replace

from cartographer.records.graph import Call, Graph, Import, Reference, Symbol

_TABLES: dict[str, type[Struct]] = {
    "symbols": Symbol,
    "imports": Import,
    "calls": Call,
    "references": Reference,
}
_NAMES = (str, str | None, tuple[str, ...])


class _Column(Struct, array_like=True):
    """One field of all the rows in a table."""

    values: Raw
    places: bytes | None = None  # Where each row's value is. None if they are in the rows' order.


class PackedGraph(Struct, array_like=True):
    tables: dict[str, list[_Column]]
    rest: Raw  # The graph without those tables.


def pack(graph: Graph) -> PackedGraph:
    tables = {name: list(_columns(getattr(graph, name), row)) for name, row in _TABLES.items()}
    rest = replace(graph, **dict.fromkeys(_TABLES, ()))
    return PackedGraph(tables, Raw(msgpack.encode(rest)))


def unpack(packed: PackedGraph) -> Graph:
    names: dict[object, object] = {}
    tables = {}
    for name, row in _TABLES.items():
        columns = zip(packed.tables[name], fields(row), strict=False)
        values = [_values(column, field.type, names) for column, field in columns]
        tables[name] = tuple(map(row, *values)) if values else ()
    return replace(msgpack.decode(packed.rest, type=Graph), **tables)


def _columns(rows: Sequence[Struct], row: type[Struct]) -> Iterator[_Column]:
    for values, field in zip(zip(*map(astuple, rows), strict=True), fields(row), strict=False):
        if field.type in _NAMES:
            place_of = dict(zip(dict.fromkeys(values), count()))
            places = array("I", map(place_of.__getitem__, values))
            yield _Column(Raw(msgpack.encode([*place_of])), places.tobytes())
        else:
            yield _Column(Raw(msgpack.encode(values)))


def _values(column: _Column, kind: Any, names: dict[object, object]) -> Iterable[object]:
    values: list[object] = msgpack.decode(column.values, type=list[kind])
    if column.places is None:
        return values
    values = list(map(names.setdefault, values, values))
    return map(values.__getitem__, array("I", column.places))
