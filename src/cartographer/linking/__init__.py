"""All files' facts into one graph of symbols, imports and calls. It knows no one language."""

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
from cartographer.records.graph import (
    Call,
    Exit,
    Graph,
    Import,
    Reference,
    Resolution,
    Start,
    Symbol,
)
from cartographer.records.layout import Layout

GRAPH_FORMAT = 1


class Dialect(NamedTuple):
    """Languages that can call one another. No edge joins two dialects."""

    languages: frozenset[str]
    layout: Layout
    prelude: Facts | None
    frameworks: Sequence[Framework]


Inspect = Callable[[Resolver, Symbols, Sequence[Framework]], Inspection]
"""Reads a dialect while its call sites are still resolved."""


def link(
    files: Sequence[File], facts: Mapping[str, Facts], dialects: Sequence[Dialect], inspect: Inspect
) -> Graph:
    lines = {file.path: file.lines for file in files}
    symbols: list[Symbol] = []
    imports: list[Import] = []
    calls: list[Call] = []
    exits: list[Exit] = []
    references: list[Reference] = []
    starts: list[Start] = []
    import_outcomes: Counter[str] = Counter()
    call_outcomes: Counter[str] = Counter()
    for dialect in dialects:
        resolver = _resolve(dialect, files, facts)
        table = Symbols(resolver)
        starts += declared_starts(resolver, table)
        inspection = inspect(resolver, table, dialect.frameworks)
        properties: list[Call] = []
        for unit in resolver.units:
            symbols += table.of_unit(unit, lines[unit.path])
            imports += imports_of(unit, resolver.names, import_outcomes)
            accessed, named = follow_mentions(resolver, table, unit)
            properties += accessed
            references += named
        edges = Edges(resolver, table, inspection)
        calls += (*edges.calls, *properties)
        exits += edges.exits
        call_outcomes.update(edges.outcomes)
    return Graph(
        GRAPH_FORMAT,
        tuple(files),
        tuple(sorted(symbols, key=lambda symbol: symbol.file)),
        tuple(imports),
        tuple(calls),
        tuple(exits),
        tuple(references),
        tuple(starts),
        tuple(package for dialect in dialects for package in dialect.layout.packages),
        Resolution(**import_outcomes),
        Resolution(**call_outcomes),
        arms={path: facts[path].arms for path in lines if path in facts and facts[path].arms},
    )


def _resolve(dialect: Dialect, files: Sequence[File], facts: Mapping[str, Facts]) -> Resolver:
    units = [
        Unit(
            file.path,
            facts.get(file.path) or _no_facts(),
            guest=file.role in GUEST_ROLES,
            offered=file.role not in ("test", "example"),
        )
        for file in files
        if file.language in dialect.languages
    ]
    units.sort(key=lambda unit: (unit.guest, unit.path))
    prelude = Unit("<prelude>", dialect.prelude or _no_facts(), prelude=True)
    rules = [rule for framework in dialect.frameworks for rule in framework.rules()]
    resolver = Resolver(units, prelude, dialect.layout, rules)
    resolver.run()
    return resolver


def _no_facts() -> Facts:
    return Facts([Namespace(NO_SCOPE, {})])
