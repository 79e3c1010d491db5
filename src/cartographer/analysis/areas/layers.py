"""Stacks areas so that each lies above those that it mostly uses."""

from collections.abc import Mapping
from math import inf

# An area lies below another only if it takes at least this share of what the other uses.
# Otherwise every stray import would add a layer.
_LEAST_SHARE = 0.15
# Two areas use each other if the lesser use is at least this share of the greater.
_MUTUAL = 0.3


def assign_layers(
    uses: Mapping[str, Mapping[str, int]], entered_from: Mapping[str, str | None]
) -> dict[str, int]:
    """Each area's layer, counting from 0.

    `entered_from` has the areas of the main path, each with the one that first calls into it.
    """

    def net(user: str, used: str) -> int:
        return uses[user].get(used, 0) - uses[used].get(user, 0)

    def dependence(area: str, among: list[str]) -> float:
        """From -1, for an area that the others only use, to 1, for one that only uses them."""
        traffic = sum(uses[area].get(other, 0) + uses[other].get(area, 0) for other in among)
        return sum(net(area, other) for other in among) / traffic if traffic else 1

    # A call through an interface may run against the dependency. The dependency then decides.
    entered_from = {
        area: caller
        for area, caller in entered_from.items()
        if caller is None or uses[caller].get(area, 0) >= _MUTUAL * uses[area].get(caller, 0)
    }

    def priority(area: str) -> float:
        # The path runs downwards: its first area is on top, and each is placed after its caller.
        if area in entered_from and entered_from[area] is None:
            return inf
        return -inf if entered_from.get(area) in remaining else dependence(area, remaining)

    layers: dict[str, int] = {}
    remaining = list(uses)
    while remaining:
        area = max(remaining, key=priority)
        remaining.remove(area)
        users = [user for user in layers if net(user, area) > 0]
        main_users = [u for u in users if uses[u][area] >= _LEAST_SHARE * sum(uses[u].values())]
        # However slight the use, an area lies below the one that uses it most.
        main_users += sorted(users, key=lambda user: -net(user, area))[:1]
        main_users += [caller] if (caller := entered_from.get(area)) else []
        layers[area] = max((layers[user] + 1 for user in main_users), default=0)
    return layers
