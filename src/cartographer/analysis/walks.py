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
    """Each node passes on the walks that have arrived. Only a cycle needs more than one pass."""
    scores = dict.fromkeys(restarts, 0.0)
    arrived = dict(restarts)
    for group in groups:
        is_settled = False
        while not is_settled:
            is_settled = True
            for node in group:
                if node in arrived and (walks := arrived[node]) > _NEGLIGIBLE * scores[node]:
                    scores[node] += walks
                    arrived[node] = 0.0
                    if targets := edges[node]:
                        is_settled = False
                        share = DAMPING * walks / sum(targets.values())
                        for target, weight in targets.items():
                            arrived[target] += share * weight
    # A walk that reaches a dead end starts over, which only scales the scores.
    total = sum(scores.values())
    return {node: score / total for node, score in scores.items()}
