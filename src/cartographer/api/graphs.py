"""The graph in the forms that leave cartographer: JSON and networkx.

They carry names and places only. Docstrings, arguments and routes could hold a secret.
"""

from collections.abc import Iterable
from itertools import starmap
from operator import attrgetter
from typing import TYPE_CHECKING

import msgspec

from cartographer.records.graph import Graph

if TYPE_CHECKING:
    from networkx import DiGraph

_PUBLIC_FIELDS = {
    "files": ("path", "language", "role", "lines"),
    "symbols": ("id", "file", "name", "kind", "line", "end_line", "digest"),
    "imports": ("importer", "imported", "line", "type_only"),
    "calls": ("caller", "callee", "line", "rule"),
    "links": ("caller", "callee", "line", "via", "label"),
    "problems": ("path", "cause"),
}
# Any other table may quote the repository, and is redacted.
_NAMES_ONLY = {"files", "symbols", "imports", "calls", "problems"}


def graph_json(graph: Graph) -> str:
    from cartographer.redaction import Redactor

    tables = {table: _rows(graph, table) for table in _PUBLIC_FIELDS}
    tables |= {table: Redactor().record(tables[table]) for table in tables.keys() - _NAMES_ONLY}
    resolved = {"imports": graph.resolved_imports, "calls": graph.resolved_calls}
    document = {"format": graph.format, **tables, "resolved": resolved}
    return msgspec.json.encode(document).decode() + "\n"


def import_graph(graph: Graph) -> "DiGraph[str]":
    nodes = zip((file.path for file in graph.files), _rows(graph, "files"), strict=True)
    return _network(nodes, ((edge.importer, edge.imported, edge.line) for edge in graph.imports))


def call_graph(graph: Graph) -> "DiGraph[str]":
    nodes = zip((symbol.id for symbol in graph.symbols), _rows(graph, "symbols"), strict=True)
    return _network(nodes, ((call.caller, call.callee, call.line) for call in graph.calls))


def _rows(graph: Graph, table: str) -> list[msgspec.Struct]:
    fields = _PUBLIC_FIELDS[table]
    row = msgspec.defstruct(table, fields, gc=False)
    return list(starmap(row, map(attrgetter(*fields), getattr(graph, table))))


def _network(
    nodes: Iterable[tuple[str, msgspec.Struct]], edges: Iterable[tuple[str, str, int]]
) -> "DiGraph[str]":
    """One edge for each pair of nodes, with the `lines` that join them."""
    from networkx import DiGraph

    lines: dict[tuple[str, str], set[int]] = {}
    for start, end, line in edges:
        lines.setdefault((start, end), set()).add(line)
    network: DiGraph[str] = DiGraph()
    network.add_nodes_from((node, msgspec.structs.asdict(row)) for node, row in nodes)
    network.add_edges_from((*pair, {"lines": sorted(found)}) for pair, found in lines.items())
    return network
