"""Personalised PageRank. networkx's own needs scipy, which is too large to add for one call."""

from collections.abc import Iterable, Mapping

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.edges import Weights

DAMPING = 0.85
# Each round leaves DAMPING times the error, so this leaves a millionth. A fixed number of rounds
# keeps the result the same on every machine.
_ROUNDS = 85


class Network:
    """Some nodes, and the edges between them. Edges that leave these nodes are ignored."""

    def __init__(self, nodes: Iterable[str], edges: Weights) -> None:
        import numpy as np  # A query on an unchanged repository never needs it.

        self._nodes = list(nodes)
        index = {node: number for number, node in enumerate(self._nodes)}
        sources, targets, weights = [], [], []
        for source, number in index.items():
            for target, weight in edges.get(source, {}).items():
                if target in index:
                    sources.append(number)
                    targets.append(index[target])
                    weights.append(weight)
        self._ends = np.array([sources, targets], np.intp)
        self._weights = np.array(weights, float)

    def pagerank(self, restarts: Mapping[str, float], *, reverse: bool = False) -> dict[str, float]:
        """The share of its time that a random walk spends on each node.

        `restarts` holds every node, with the weight with which the walk starts again there. With
        `reverse`, the walk runs against the edges.
        """
        import numpy as np

        sources, targets = self._ends[::-1] if reverse else self._ends
        chances = DAMPING * self._weights / np.bincount(sources, self._weights)[sources]

        scores = start = np.fromiter(map(restarts.__getitem__, self._nodes), float)
        for _ in range(_ROUNDS):
            scores = start + np.bincount(targets, scores[sources] * chances, len(start))
        # A walk that reaches a dead end starts again, which only scales the scores.
        return dict(zip(self._nodes, (scores / scores.sum()).tolist(), strict=True))


def call_network(codebase: Codebase) -> Network:
    """The calls among the symbols that a map is about. Get it from `codebase.shared`."""
    return Network(codebase.subject_lines, codebase.call_weights)
