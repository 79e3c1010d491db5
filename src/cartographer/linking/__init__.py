"""One dialect's facts into a graph of symbols, imports and calls. It knows no one language."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cartographer.frameworks.rules import Framework
from cartographer.linking.edges import Edges, Inspection
from cartographer.linking.imports import imports_of
from cartographer.linking.mentions import follow_mentions
from cartographer.linking.resolver import Resolver
from cartographer.linking.starts import declared_starts
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import Unit
from cartographer.records.facts import NO_SCOPE, Facts, Namespace
from cartographer.records.files import GUEST_ROLES, File
from cartographer.records.graph import Call, Graph, Import, Reference, Resolution, Symbol
from cartographer.records.layout import Layout

GRAPH_FORMAT = 1


class Dialect(NamedTuple):
    """Languages that can call one another. No edge joins two dialects."""

    layout: Layout
    prelude: Facts | None
    frameworks: Sequence[Framework]
    borrowed: Sequence[File] = ()  # Files of other slices, which only lend their definitions.


Inspect = Callable[[Resolver, Symbols, Sequence[Framework]], Inspection]
"""Reads a dialect while its call sites are still resolved."""


def link(
    files: Sequence[File], facts: Mapping[str, Facts], dialect: Dialect, inspect: Inspect
) -> Graph:
    resolver = _resolve(dialect, files, facts)
    table = Symbols(resolver)
    starts = tuple(declared_starts(resolver, table))
    inspection = inspect(resolver, table, dialect.frameworks)
    lines = {file.path: file.lines for file in files}
    symbols: list[Symbol] = []
    imports: list[Import] = []
    properties: list[Call] = []
    references: list[Reference] = []
    import_outcomes: Counter[str] = Counter()
    for unit in resolver.units:
        symbols += table.of_unit(unit, lines[unit.path])
        imports += imports_of(unit, resolver.names, import_outcomes)
        accessed, named = follow_mentions(resolver, table, unit)
        properties += accessed
        references += named
    edges = Edges(resolver, table, inspection)
    return Graph(
        GRAPH_FORMAT,
        tuple(files),
        tuple(sorted(symbols, key=lambda symbol: symbol.file)),
        tuple(imports),
        (*edges.calls, *properties),
        tuple(edges.exits),
        tuple(references),
        starts,
        tuple(dialect.layout.packages),
        Resolution(**import_outcomes),
        Resolution(**edges.outcomes),
        arms={path: facts[path].arms for path in lines if facts[path].arms},
    )


def _resolve(dialect: Dialect, files: Sequence[File], facts: Mapping[str, Facts]) -> Resolver:
    borrowed = {file.path for file in dialect.borrowed}
    units = [
        Unit(
            file.path,
            facts[file.path],
            guest=file.role in GUEST_ROLES,
            importable=file.role not in ("test", "example"),
            borrowed=file.path in borrowed,
        )
        for file in (*files, *dialect.borrowed)
    ]
    units.sort(key=lambda unit: (unit.guest, unit.path))
    prelude = Unit("<prelude>", dialect.prelude or _no_facts(), prelude=True)
    rules = [rule for framework in dialect.frameworks for rule in framework.rules()]
    resolver = Resolver(units, prelude, dialect.layout, rules)
    resolver.run()
    return resolver


def _no_facts() -> Facts:
    return Facts([Namespace(NO_SCOPE, {})])
