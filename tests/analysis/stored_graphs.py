"""Graphs of real projects, stored so that ranking can be tested without them or a parser.

A stored graph has the names, sizes and edges of a project's own source, and none of its text.
To store one again, fetch the project that benchmarks/labels/NAME.json pins, and run:

    python -m tests.analysis.stored_graphs NAME FOLDER
"""

import gzip
import json
import sys
from pathlib import Path
from types import SimpleNamespace

from cartographer.analysis import Codebase
from cartographer.analysis.entries import Entry, find_entries
from cartographer.api.pipeline import Pipeline
from cartographer.records.files import File
from cartographer.records.graph import Call, Graph, Import, Reference, Symbol

GRAPHS = Path(__file__).with_name("graphs")
FIELDS = {
    File: "path language role lines",
    Symbol: "id file name kind line end_line public test owner bases",
    Import: "importer imported line",
    Call: "caller callee line rule site guard",
    Reference: "user used line",
}


def load(name):
    """A project's codebase and its entry points."""
    stored = json.loads(gzip.decompress((GRAPHS / f"{name}.json.gz").read_bytes()))
    files, symbols, imports, calls, references = (
        tuple(kind(**named(fields, row)) for row in stored[kind.__name__])
        for kind, fields in FIELDS.items()
    )
    graph = Graph(1, files, symbols, imports, calls, references=references)
    codebase = Codebase(
        graph, SimpleNamespace(paths=[file.path for file in files], read=lambda path: "")
    )

    def entry(kind, symbol, *handlers):
        served = tuple(entry(kind, handler) for handler in handlers)
        return Entry(codebase.symbols[symbol], kind, "", handlers=served)

    return codebase, [entry(*row) for row in stored["Entry"]]


def named(fields, row):
    values = (tuple(value) if isinstance(value, list) else value for value in row)
    return dict(zip(fields.split(), values, strict=True))


def store(name, folder):
    codebase = Pipeline(folder).knowledge.codebase
    graph, own = codebase.graph, codebase.subject
    kept = {symbol.id for symbol in graph.symbols if symbol.file in own}
    tables = {
        File: own.values(),
        Symbol: [symbol for symbol in graph.symbols if symbol.id in kept],
        Import: [edge for edge in graph.imports if edge.importer in own and edge.imported in own],
        Call: [call for call in graph.calls if {call.caller, call.callee} <= kept],
        Reference: [use for use in graph.references if {use.user, use.used} <= kept],
    }
    stored = {
        kind.__name__: [[getattr(row, field) for field in FIELDS[kind].split()] for row in rows]
        for kind, rows in tables.items()
    }
    stored["Entry"] = [
        [entry.kind, *(symbol.id for symbol in entry.symbols)] for entry in find_entries(codebase)
    ]
    (GRAPHS / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(stored).encode(), mtime=0))


if __name__ == "__main__":
    store(*sys.argv[1:])
