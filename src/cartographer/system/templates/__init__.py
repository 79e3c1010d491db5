"""Joins server templates to the routes that their forms and links request."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.records.endpoints import Endpoint
from cartographer.records.files import File
from cartographer.records.graph import MODULE, Graph, Symbol, file_of
from cartographer.records.templates import Template
from cartographer.system.findings import Findings
from cartographer.system.links import link_endpoints
from cartographer.system.plugins.razor_pages import page_routes
from cartographer.system.templates.calls import Callees
from cartographer.system.templates.handlers import handler_endpoints
from cartographer.system.templates.nesting import Nesting
from cartographer.system.templates.targets import Targets


def add_templates(graph: Graph, findings: Findings, templates: Sequence[Template]) -> Graph:
    """Add their routes, requests and calls to `findings`, and give the graph with their files."""
    if not templates:
        return graph
    pages = list(page_routes(templates, graph.symbols))
    for route in pages:
        findings.add_route(route)
    routes = [each for each in findings.endpoints if (each.via, each.side) == ("http", "serves")]
    targets = Targets(routes, graph.symbols, findings.views, Nesting(templates))
    requests = [request for template in templates for request in targets.requests(template)]
    answered = list(_answered(graph, routes, requests)) if requests else []
    bound = list(handler_endpoints(templates, graph.symbols))
    bound += _exchanged(graph, findings.endpoints, templates)
    findings.endpoints += (*answered, *bound)
    used = {each.file for each in (*pages, *answered, *bound)}

    if callers := [template for template in templates if template.calls]:
        callees = Callees(graph, {file_of(route.symbol) for route in routes})
        for template in callers:
            if calls := list(callees.calls(template)):
                findings.handed += calls
                used.add(template.path)

    used -= {file.path for file in graph.files}
    added = [template for template in templates if template.path in used]
    files = [File(each.path, each.language, "source", each.lines) for each in added]
    symbols = [
        Symbol(f"{each.path}::{MODULE}", each.path, MODULE, "module", 1, each.lines)
        for each in added
    ]
    return replace(
        graph,
        files=tuple(sorted((*graph.files, *files), key=lambda file: file.path)),
        symbols=tuple(sorted((*graph.symbols, *symbols), key=lambda symbol: symbol.file)),
    )


def _answered(graph: Graph, routes: list[Endpoint], requests: list[Endpoint]) -> Iterator[Endpoint]:
    """A link that no route answers usually leads to a static file, so it is not worth reporting."""
    for link in link_endpoints(replace(graph, endpoints=(*requests, *routes))):
        if link.caller != link.callee:
            yield requests[link.source]


def _exchanged(
    graph: Graph, endpoints: Sequence[Endpoint], templates: Sequence[Template]
) -> list[Endpoint]:
    """The messages of inline scripts that have another end."""
    own = [
        Endpoint("socket", side, key, f"{each.path}::{MODULE}", each.path, line)
        for each in templates
        for side, key, line in each.messages
    ]
    others = (each for each in endpoints if each.via == "socket" or each.side == "serves")
    links = link_endpoints(replace(graph, endpoints=(*own, *others))) if own else ()
    joined = {end for link in links for end in (link.source, link.target)}
    return [each for index, each in enumerate(own) if index in joined]
