"""Linked code and the frameworks' rules into routes, commands, tasks and links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cartographer.frameworks.rules import Effect, Framework
from cartographer.linking.edges import Inspection
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import Unit
from cartographer.records.endpoints import Endpoint, Rpc, shown
from cartographer.records.entities import Schemas
from cartographer.records.facts import Facts
from cartographer.records.graph import Call, ExitKind, Graph, Import, Start
from cartographer.system.alternatives import fullest
from cartographer.system.clients import clients_used
from cartographer.system.configuration import settings_read
from cartographer.system.crossings import crossings
from cartographer.system.data.merging import add_entities
from cartographer.system.data.reading import find_data
from cartographer.system.faults import Faults
from cartographer.system.findings import Findings, Served, nearest
from cartographer.system.links import link_endpoints
from cartographer.system.openapi import implementations
from cartographer.system.plugins import hooks
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.rpcs import add_rpc_routes
from cartographer.system.serving import Serving
from cartographer.system.templates.views import views_of


def amend(frameworks: Sequence[Framework], facts: Mapping[str, Facts], faults: Faults) -> None:
    """Add to one dialect's facts what its frameworks generate."""
    for _, hook in hooks(frameworks, "amend"):
        for path, own in facts.items():
            with faults.confined_to(path):
                hook(path, own)
    for _, hook in hooks(frameworks, "amend_together"):
        with faults.confined_to():
            hook(facts)


def inspect(
    findings: Findings, resolver: Resolver, symbols: Symbols, frameworks: Sequence[Framework]
) -> Inspection:
    """Apply the rules to one linked dialect, and add what they find to `findings`."""
    effects = {}
    with findings.faults.confined_to():
        reader = Reader(Program(resolver, symbols), frameworks, findings.faults)
        _apply_rules(reader, frameworks, findings)
        effects = _effects(reader)
    return Inspection(effects, {each.symbol for each in findings.served if each.kind == "worker"})


def _apply_rules(reader: Reader, frameworks: Sequence[Framework], findings: Findings) -> None:
    with reader.guarded():
        Serving(reader, findings).run()
    with reader.guarded():
        findings.endpoints += fullest(crossings(reader))
        findings.implementations += implementations(reader)
    with reader.guarded():
        findings.settings += settings_read(reader)
        findings.clients += clients_used(reader, frameworks)
    for framework, hook in hooks(frameworks, "find"):
        with reader.guarded():
            hook(reader, framework, findings)
    with reader.guarded():
        findings.views += views_of(reader, findings.endpoints)
    with reader.guarded():
        find_data(reader, findings.data)


def _effects(reader: Reader) -> dict[tuple[Unit, int], ExitKind]:
    effects: dict[tuple[Unit, int], ExitKind] = {}
    for rule, match in reader.matches(Effect):
        is_met = not (rule.when or rule.unless) or reader.each_at(rule, match, lambda *_: True)
        if match.term.call and is_met:
            effects.setdefault(match.term.call, rule.kind)
    return effects


def complete(graph: Graph, findings: Findings, rpcs: Sequence[Rpc], schemas: Schemas) -> Graph:
    """The graph with its frameworks' entry points, its entities, its endpoints and their links."""
    with findings.faults.confined_to():
        graph = add_entities(graph, findings.data, schemas)
    add_rpc_routes(findings, rpcs, {file.path for file in graph.files if file.role == "generated"})
    endpoints: tuple[Endpoint, ...] = tuple(dict.fromkeys(findings.endpoints))
    starts = (*graph.starts, *findings.servers, *_served_starts(findings, len(graph.starts)))
    graph = replace(_with_calls(graph, findings.handed), starts=starts, endpoints=endpoints)
    return replace(
        graph,
        links=link_endpoints(graph),
        settings=tuple(dict.fromkeys(findings.settings)),
        clients=tuple(dict.fromkeys(findings.clients)),
        deployments=tuple(findings.deployments),
    )


def _with_calls(graph: Graph, calls: Sequence[Call]) -> Graph:
    """The file of each caller imports that of its callee, too."""
    if not calls:
        return graph
    file_of = {symbol.id: symbol.file for symbol in graph.symbols}
    imports = {(each.importer, each.imported) for each in graph.imports}
    added: dict[tuple[str, str], Import] = {}
    for call in calls:
        files = file_of[call.caller], file_of[call.callee]
        if files not in imports and files[0] != files[1]:
            added.setdefault(files, Import(*files, call.line))
    calls = (*graph.calls, *dict.fromkeys(calls))
    return replace(graph, calls=calls, imports=(*graph.imports, *added.values()))


def _served_starts(findings: Findings, offset: int) -> list[Start]:
    """One for each handler and path, whatever its methods."""
    methods: dict[Served, list[str]] = defaultdict(list)
    first_lines: dict[tuple[str, str, str], int] = {}
    for served in findings.served:
        line = first_lines.setdefault((served.name, served.symbol, served.file), served.line)
        methods[served._replace(method="", line=line)].append(served.method)
    servers = defaultdict(list)
    for index, start in enumerate(findings.servers):
        servers[start.detail].append(index)
    starts = []
    for (kind, name, symbol, file, line, framework, server, _), verbs in methods.items():
        if server is None:
            near = nearest(file, [findings.servers[index].file for index in servers[framework]])
            server = None if near is None else servers[framework][near]
        path = shown(name) if kind == "routes" else ""
        label = f"{','.join(dict.fromkeys(filter(None, verbs)))} {path}".strip() or name
        host = None if server is None else server + offset
        starts.append(Start(kind, symbol, label, "framework", file, line, framework, host, path))
    return starts
