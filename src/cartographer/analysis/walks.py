"""PageRank, along a graph's edges and against them."""

from collections.abc import Mapping
from itertools import chain, repeat
from typing import TYPE_CHECKING

from cartographer.analysis.edges import Weights

if TYPE_CHECKING:
    from numpy import float64, intp
    from numpy.typing import NDArray

DAMPING = 0.85
# This leaves a thousandth unsettled. A fixed count cannot differ between machines, as a test might.
_ROUNDS = 45


def pagerank_both_ways(
    edges: Weights, forward: Mapping[str, float], backward: Mapping[str, float]
) -> tuple[dict[str, float], dict[str, float]]:
    """The share of its time that a random walk spends on each node, in each direction.

    Both mappings hold every node, with the weight with which that walk starts over there. Edges
    that leave these nodes are ignored.
    """
    import numpy

    number = {node: index for index, node in enumerate(forward)}
    outgoing = [edges.get(node, {}) for node in number]
    callers = numpy.arange(len(number)).repeat(numpy.fromiter(map(len, outgoing), numpy.intp))
    callees = numpy.fromiter(map(number.get, chain(*outgoing), repeat(-1)), numpy.intp)
    weights = numpy.fromiter(chain(*(each.values() for each in outgoing)), float)
    inside = callees >= 0
    callers, callees, weights = callers[inside], callees[inside], weights[inside]

    def walk(
        sources: "NDArray[intp]", targets: "NDArray[intp]", restarts: Mapping[str, float]
    ) -> dict[str, float]:
        start: NDArray[float64] = numpy.array([restarts[node] for node in number], dtype=float)
        shares = DAMPING * weights / numpy.bincount(sources, weights)[sources]
        # A walk that reaches a dead end starts over, which only scales the scores. So dead ends
        # need no care until the scores are scaled to sum to 1.
        scores = start
        for _ in range(_ROUNDS):
            scores = start + numpy.bincount(targets, scores[sources] * shares, len(number))
        return dict(zip(number, (scores / scores.sum()).tolist(), strict=True))

    return walk(callers, callees, forward), walk(callees, callers, backward)
