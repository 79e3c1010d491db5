"""Weighs each call by how likely it is to pass the real work on."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import get_args

from msgspec.structs import astuple

from cartographer.records.endpoints import Via
from cartographer.records.graph import Call, Exit, Graph, Guard, Rule

Weights = Mapping[str, Mapping[str, float]]
"""The weight of the edge from each node to each of its targets. A missing node has no edges."""

LIKELY = 0.2
"""Below this weight, a callee is one of so many alternatives that the call shows no dependency."""

_BY_RULE: dict[Rule | Via, float] = {
    **dict.fromkeys(get_args(Via), 1.0),
    "name": 1.0,
    "constructor": 1.0,
    "receiver": 1.0,
    "override": 1.0,
    "callback": 1.0,
    "handed": 1.0,
    # These only read a value or wrap a function.
    "property": 0.3,
    "operator": 0.3,
    "decorator": 0.3,
}
# Most real work sits under some condition, so only the handling of failures counts for less.
_BY_GUARD: dict[Guard, float] = {"always": 1.0, "branch": 1.0, "failure": 0.2}
# These rules list what a site may call. One of them runs, so they share the site's weight.
_ALTERNATIVES = frozenset({"override", "callback"})


def weigh_calls(calls: Sequence[Call]) -> Weights:
    """For each caller and callee, the weight from 0 to 1 of the strongest call between them."""
    fan_out = Counter((call.caller, call.site) for call in calls if call.rule in _ALTERNATIVES)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for call in calls:
        weight = _BY_RULE[call.rule] * _BY_GUARD[call.guard]
        if call.rule in _ALTERNATIVES:
            weight /= fan_out[call.caller, call.site]
        callees = weights[call.caller]
        if call.callee != call.caller and weight > callees.get(call.callee, 0):
            callees[call.callee] = weight
    return weights


def calls_and_links(graph: Graph) -> Sequence[Call]:
    """The calls, with each link as a call at the site on its line. It replaces its own call."""
    if not graph.links:
        return graph.calls
    crossing = {(link.caller, link.callee) for link in graph.links}
    callers = {link.caller for link in graph.links}
    sites: dict[str, list[Call | Exit]] = defaultdict(list)
    edges: Iterable[Call | Exit] = (*graph.calls, *graph.exits)
    for edge in edges:
        if edge.caller in callers:
            sites[edge.caller].append(edge)
    for found in sites.values():
        found.sort(key=attrgetter("line", "site"))
    same_line = {(link.caller, link.callee, link.line) for link in graph.links}
    calls = [
        call
        for call in graph.calls
        if (call.caller, call.callee) not in crossing
        or (call.rule != "handed" and (call.caller, call.callee, call.line) not in same_line)
    ]
    for caller, callee, line, via, label in dict.fromkeys(astuple(k)[:5] for k in graph.links):
        before = bisect_right(sites[caller], line, key=attrgetter("line"))
        near = sites[caller][before - 1] if before else None
        given = (near.guard, near.arguments, near.returned) if near and near.line == line else ()
        guard, arguments, returned = given or ("always", (), False)
        site = near.site if near else 0
        calls.append(Call(caller, callee, line, via, site, guard, arguments, returned, label))
    return calls
