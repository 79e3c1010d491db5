"""The edges to a route that do not run it: the route runs later, on a request of its own."""

from collections.abc import Set

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.wordlists import is_view_file
from cartographer.records.endpoints import Link


def deferred_calls(codebase: Codebase) -> Set[tuple[str, str]]:
    """Each caller that only mounts a route or offers its address, with that route's handler."""
    routes = (start.symbol for start in codebase.graph.starts if start.kind == "routes")
    calls = (call for route in routes for call in codebase.calls_to.get(route, ()))
    mounts = {(call.caller, call.callee) for call in calls if call.rule == "handed"}
    offers = (link for link in codebase.graph.links if _is_offer(codebase, link))
    return mounts | {(link.caller, link.callee) for link in offers}


def _is_offer(codebase: Codebase, link: Link) -> bool:
    """Whether a server turns a route's name into an address, or code only spells one out."""
    use = codebase.graph.endpoints[link.source]
    if use.name:
        files = (codebase.symbols[key].file for key in (link.caller, link.callee))
        return len({codebase.files[file].language for file in files}) == 1
    # A handler that is written in markup draws a page, to which other pages only link.
    is_page = use.method == "GET" and is_view_file(codebase.symbols[link.callee].file)
    return use.via == "http" and use.tentative and (is_page or not use.method)
