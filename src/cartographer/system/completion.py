"""Adds to the linked graph what was found in all dialects and in the manifests."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from cartographer.records.endpoints import Endpoint, shown
from cartographer.records.files import AUXILIARY
from cartographer.records.graph import Call, Graph, Import, Start
from cartographer.records.manifests import Manifests
from cartographer.sources.inventory import promote_imported_scripts
from cartographer.system.data.merging import add_entities
from cartographer.system.declared_routes import add_declared_routes
from cartographer.system.findings import Findings, Served, nearest
from cartographer.system.links import link_endpoints, without_lone_guesses
from cartographer.system.openapi import add_operation_routes
from cartographer.system.rpcs import add_rpc_routes
from cartographer.system.templates import add_templates


def complete(graph: Graph, findings: Findings, manifests: Manifests) -> Graph:
    """The graph with its frameworks' entry points, its entities, its endpoints and their links."""
    guarded = findings.faults.confined_to
    with guarded():
        if findings.implementations:
            add_operation_routes(findings, manifests.operations())
        for routing in manifests.routings:
            add_declared_routes(findings, routing, graph.symbols)
    with guarded():
        graph = add_templates(graph, findings, manifests.templates(bool(findings.served)))
    graph = promote_imported_scripts(graph)
    with guarded():
        graph = add_entities(graph, findings.data, manifests.schemas)
    generated = {file.path for file in graph.files if file.role == "generated"}
    add_rpc_routes(findings, manifests.rpcs, generated)
    # A library's copy sends its requests to the services that it was written for. Its folder must
    # say so too, since projects mark their own scripts as vendored to keep them out of statistics.
    vendored = {f.path for f in graph.files if f.role == "vendored" and AUXILIARY.search(f.path)}
    own = [each for each in findings.endpoints if each.file not in vendored]
    endpoints: tuple[Endpoint, ...] = without_lone_guesses([*own, *_bound_receivers(findings)])
    starts = (*graph.starts, *findings.servers, *_served_starts(findings, len(graph.starts)))
    graph = replace(_with_calls(graph, findings.handed), starts=starts, endpoints=endpoints)
    return replace(
        graph,
        links=link_endpoints(graph),
        rpcs=tuple(manifests.rpcs),
        settings=tuple(dict.fromkeys(findings.settings)),
        clients=tuple(dict.fromkeys(findings.clients)),
        deployments=tuple(findings.deployments),
        problems=(*graph.problems, *sorted(findings.faults.problems)),
    )


def _bound_receivers(findings: Findings) -> list[Endpoint]:
    keys = defaultdict(list)
    for key, queue in findings.bindings:
        keys[queue].append(key)
    receivers = (e for e in findings.endpoints if (e.via, e.side) == ("queue", "serves"))
    return [replace(each, key=key) for each in receivers for key in keys.get(each.key, ())]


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
