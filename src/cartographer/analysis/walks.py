"""PageRank, in plain Python: on graphs of this size it ends before numpy would have loaded."""

from collections import defaultdict
from collections.abc import Mapping
from operator import mul

from cartographer.analysis.edges import Weights

DAMPING = 0.85
# The walk has settled once a round adds less than this share to the scores.
_TOLERANCE = 0.002


def pagerank(edges: Weights, restarts: Mapping[str, float]) -> dict[str, float]:
    """The share of its time that a random walk spends on each node.

    `restarts` holds every node, with the weight with which the walk starts over there. Edges that
    leave these nodes are ignored.
    """
    number = {node: index for index, node in enumerate(restarts)}
    sources: list[list[int]] = [[] for _ in number]
    shares: list[list[float]] = [[] for _ in number]
    for node, index in number.items():
        targets = edges.get(node, {})
        total = sum(weight for target, weight in targets.items() if target in number)
        for target, weight in targets.items():
            if target in number:
                sources[number[target]].append(index)
                shares[number[target]].append(DAMPING * weight / total)

    # A walk that reaches a dead end starts over, which only scales the scores. So dead ends need
    # no care until the scores are scaled to sum to 1. Each round uses its own earlier results.
    scores = list(restarts.values())
    rows = [row for row in zip(number.values(), scores, sources, shares, strict=True) if row[2]]
    score_of = scores.__getitem__
    previous, total = 0.0, sum(scores)
    while total - previous > _TOLERANCE * total:
        for index, restart, inflow, weights in rows:
            scores[index] = sum(map(mul, map(score_of, inflow), weights), restart)
        previous, total = total, sum(scores)
    return {node: score / total for node, score in zip(number, scores, strict=True)}


def reversed_edges(edges: Weights) -> Weights:
    reverse: dict[str, dict[str, float]] = defaultdict(dict)
    for source, targets in edges.items():
        for target, weight in targets.items():
            reverse[target][source] = weight
    return reverse
