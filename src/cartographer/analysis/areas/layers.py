"""Stacks areas so that each lies above those that it mostly uses."""

from collections.abc import Mapping, Sequence
from math import inf

# An area lies below another only if it takes at least this share of what the other uses.
# Otherwise every stray import would add a layer.
_LEAST_SHARE = 0.15
# Enough to settle a mutual dependency, and too little to lift an area that others only use.
_PATH_BONUS = 0.7


def assign_layers(uses: Mapping[str, Mapping[str, int]], met: Sequence[str]) -> dict[str, int]:
    """Each area's layer, counting from 0. `met` has those of the main path, in its order."""

    def net(user: str, used: str) -> int:
        return uses[user].get(used, 0) - uses[used].get(user, 0)

    def dependence(area: str, among: list[str]) -> float:
        """From -1, for an area that the others only use, to 1, for one that only uses them."""
        traffic = sum(uses[area].get(other, 0) + uses[other].get(area, 0) for other in among)
        return sum(net(area, other) for other in among) / traffic if traffic else 1

    def claim(area: str) -> float:
        if area in met[:1]:
            return inf
        # Where areas use each other, the one that the data meets first goes on top.
        is_next = area == next((other for other in met if other in remaining), None)
        return dependence(area, remaining) + (_PATH_BONUS if is_next else 0)

    layers: dict[str, int] = {}
    remaining = list(uses)
    while remaining:
        area = max(remaining, key=claim)
        remaining.remove(area)
        users = [user for user in layers if net(user, area) > 0]
        chief = [u for u in users if uses[u][area] >= _LEAST_SHARE * sum(uses[u].values())]
        # However slight the use, an area lies below the one that uses it most.
        chief += sorted(users, key=lambda user: -net(user, area))[:1]
        layers[area] = max((layers[user] + 1 for user in chief), default=0)
    return layers
