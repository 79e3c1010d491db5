"""PageRank, along a graph's edges and against them."""

from collections.abc import Iterable, Mapping, Sequence

from cartographer.analysis.edges import Weights

DAMPING = 0.85
# Walks that would add less than this share to a node's score are followed no further.
_NEGLIGIBLE = 0.0005


def pagerank_both_ways(
    edges: Weights,
    groups: Sequence[Sequence[str]],
    forward: Mapping[str, float],
    backward: Mapping[str, float],
) -> tuple[dict[str, float], dict[str, float]]:
    """The share of its time that a random walk spends on each node, in each direction.

    Both mappings hold every node, with the weight with which that walk starts over there. Edges
    that leave these nodes are ignored. No edge may lead to a later one of the `groups`.
    """
    along: dict[str, dict[str, float]] = {node: {} for node in forward}
    against: dict[str, dict[str, float]] = {node: {} for node in forward}
    for node, targets in along.items():
        for target, weight in edges.get(node, {}).items():
            if target in against:
                targets[target] = against[target][node] = weight
    return (
        _walk(along, reversed(groups), forward),
        _walk(against, [group[::-1] for group in groups], backward),
    )


def _walk(
    edges: Weights, groups: Iterable[Sequence[str]], restarts: Mapping[str, float]
) -> dict[str, float]:
    """Each node in turn passes on all the walks that reach it."""
    scores = dict(restarts)
    for group in groups:
        is_cycle = len(group) > 1 or group[0] in edges.get(group[0], ())
        visits = _circle(edges, group, scores) if is_cycle else scores
        for node in group:
            if targets := edges.get(node):
                share = DAMPING * visits[node] / sum(targets.values())
                for target, weight in targets.items():
                    scores[target] += share * weight
    # A walk that reaches a dead end starts over, which only scales the scores.
    total = sum(scores.values())
    return {node: score / total for node, score in scores.items()}


def _circle(
    edges: Weights, cycle: Sequence[str], entering: Mapping[str, float]
) -> dict[str, float]:
    """How often the walks that enter a cycle visit each of its nodes before they leave or end."""
    place = {node: index for index, node in enumerate(filter(edges.get, cycle))}
    onward = []
    for targets in map(edges.__getitem__, place):
        share = DAMPING / sum(targets.values())
        onward.append(
            [(place[to], share * weight) for to, weight in targets.items() if to in place]
        )
    waiting = [entering[node] for node in place]
    visits = [0.0] * len(place)
    is_settled = False
    while not is_settled:
        is_settled = True
        for index, walks in enumerate(waiting):
            if walks > _NEGLIGIBLE * visits[index]:
                is_settled = False
                visits[index] += walks
                waiting[index] = 0.0
                for target, share in onward[index]:
                    waiting[target] += share * walks
    return dict(zip(place, visits, strict=True))
