"""Stacks areas so that each lies above those that it mostly uses."""

from collections.abc import Mapping

# An area lies below another only if it takes at least this share of what the other uses.
# Otherwise every stray import would add a layer.
_LEAST_SHARE = 0.15


def assign_layers(uses: Mapping[str, Mapping[str, int]], top: str | None) -> dict[str, int]:
    """Each area's layer, counting from 0. `top` holds the main entry point."""

    def net(user: str, used: str) -> int:
        return uses[user].get(used, 0) - uses[used].get(user, 0)

    def dependence(area: str, among: list[str]) -> float:
        """From -1, for an area that the others only use, to 1, for one that only uses them."""
        traffic = sum(uses[area].get(other, 0) + uses[other].get(area, 0) for other in among)
        return sum(net(area, other) for other in among) / traffic if traffic else 1

    layers: dict[str, int] = {}
    remaining = list(uses)
    while remaining:
        area = max(remaining, key=lambda area: (area == top, dependence(area, remaining)))
        remaining.remove(area)
        users = [user for user in layers if net(user, area) > 0]
        chief = [u for u in users if uses[u][area] >= _LEAST_SHARE * sum(uses[u].values())]
        # However slight the use, an area lies below the one that uses it most.
        chief += sorted(users, key=lambda user: -net(user, area))[:1]
        layers[area] = max((layers[user] + 1 for user in chief), default=0)
    return layers
