"""Strongly connected components. Loading networkx for them takes longer than finding them."""

from collections.abc import Iterator, Mapping, Sequence


def strongly_connected_components(targets: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Each component after all those that it leads to, by Gabow's path-based algorithm."""
    positions: dict[str, int] = {}  # Where each visited node was put in `unassigned`.
    assigned: set[str] = set()
    unassigned: list[str] = []
    boundaries: list[int] = []  # Where each component that is still open starts in `unassigned`.
    # The search starts above all the nodes, and keeps its own stack since call chains are long.
    path: list[str] = []
    onward = [iter(list(targets))]
    while onward:
        for node in onward[-1]:
            if node not in positions:
                positions[node] = len(unassigned)
                boundaries.append(len(unassigned))
                unassigned.append(node)
                path.append(node)
                onward.append(iter(targets.get(node, ())))
                break
            if node not in assigned:  # A cycle, which merges the components along it.
                while boundaries[-1] > positions[node]:
                    boundaries.pop()
        else:
            onward.pop()
            if path and positions[path.pop()] == boundaries[-1]:
                start = boundaries.pop()
                component = unassigned[start:]
                del unassigned[start:]
                assigned.update(component)
                yield component
