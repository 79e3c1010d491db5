"""Orders a graph that has cycles, so that one pass can carry a value along every edge."""

from collections.abc import Iterable, Mapping
from itertools import filterfalse
from sys import maxsize


def group_cycles(targets: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """The nodes in groups whose members all reach each other, each after the groups it reaches.

    This is Tarjan's search. Every target must itself be a key.
    """
    groups: list[list[str]] = []
    ungrouped: list[str] = []
    # The earliest place in `ungrouped` that each visited node is known to lead back to.
    earliest: dict[str, int] = {}
    is_visited = earliest.__contains__
    stack = [("", 0, filterfalse(is_visited, targets))]  # A made-up node that leads to all.
    while True:
        node, place, unvisited = stack[-1]
        if (target := next(unvisited, None)) is not None:
            earliest[target] = len(ungrouped)
            stack.append((target, len(ungrouped), filterfalse(is_visited, targets[target])))
            ungrouped.append(target)
            continue
        stack.pop()
        if not stack:
            return groups
        lowest = place
        for target in targets[node]:
            if earliest[target] < lowest:
                lowest = earliest[target]
        earliest[node] = lowest
        if lowest == place:
            groups.append(ungrouped[place:])
            while len(ungrouped) > place:
                earliest[ungrouped.pop()] = maxsize
