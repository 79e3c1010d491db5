"""How far each edge of the graph can be trusted to carry the reader along."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from cartographer.records.graph import Call, Guard, Rule

Weights = Mapping[str, Mapping[str, float]]
"""The weight of the edge from each node to each of its targets. A missing node has no edges."""

LIKELY = 0.2
"""Below this weight, a callee is one of so many alternatives that the call shows no dependency."""

_BY_RULE: dict[Rule, float] = {
    "name": 1.0,
    "constructor": 1.0,
    "receiver": 1.0,
    "override": 1.0,
    "callback": 1.0,
    "handed": 1.0,
    # These read a value or dress a function up. They seldom hand the work on.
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
