"""Personalised PageRank. networkx's own needs scipy, which is too large to add for one call."""

from collections.abc import Mapping

from cartographer.analysis.edges import Weights

DAMPING = 0.85
# Each round leaves DAMPING times the error, so this leaves a millionth. A fixed number of rounds
# keeps the result the same on every machine.
_ROUNDS = 85


def pagerank(
    edges: Weights, restarts: Mapping[str, float], *, reverse: bool = False
) -> dict[str, float]:
    """The share of its time that a random walk spends on each node.

    `restarts` holds every node, with the weight with which the walk starts again there. Edges that
    leave these nodes are ignored. With `reverse`, the walk runs against the edges.
    """
    import numpy as np  # A query on an unchanged repository never needs it.

    index = {node: number for number, node in enumerate(restarts)}
    rows = [
        (index[source], index[target], weight)
        for source in restarts
        for target, weight in edges.get(source, {}).items()
        if target in index
    ]
    table = np.array(rows, dtype=[("source", np.intp), ("target", np.intp), ("weight", float)])
    sources, targets, weights = (table[name].copy() for name in ("source", "target", "weight"))
    if reverse:
        sources, targets = targets, sources
    chances = DAMPING * weights / np.bincount(sources, weights)[sources]

    scores = start = np.fromiter(restarts.values(), float)
    for _ in range(_ROUNDS):
        scores = start + np.bincount(targets, scores[sources] * chances, len(index))
    # A walk that reaches a dead end starts again, which only scales the scores.
    return dict(zip(restarts, (scores / scores.sum()).tolist(), strict=True))
