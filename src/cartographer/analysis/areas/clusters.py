"""Joins parts into at most a dozen areas, by agglomerative clustering of siblings."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import combinations
from typing import cast

from cartographer.analysis.areas.parts import DIGITS, MOST_AREAS, SMALL, Part, heaviest_first
from cartographer.analysis.codebase import grouped

# All pairs are compared, so the parts beyond this many start out together.
_MOST_PARTS = 40
# Siblings that have nothing else in common still share a folder.
_LEAST_CLOSENESS = 0.01
# Joining two parts costs this many times more if all the uses of one lead round to the other.
_CYCLE_COST = 20

Group = list[Part]
"""One area: parts of one folder, the heaviest first."""


def cluster(
    parts: Sequence[Part], home_of: Mapping[str, str], dependencies: Set[tuple[str, str]]
) -> list[Group]:
    """Joins the lightest and closest pair first, and parts of different services last."""
    rest = grouped(parts[_MOST_PARTS:], lambda part: part.parent).values()
    groups = dict(enumerate([*([part] for part in parts[:_MOST_PARTS]), *rest]))
    owner = {file: key for key, group in groups.items() for part in group for file in part.files}
    pairs = Counter((owner[a], owner[b]) for a, b in dependencies if a in owner and b in owner)
    uses = [[pairs[a, b] * (a != b) for b in groups] for a in groups]
    while len(groups) > 1 and (pair := _cheapest_pair(groups, home_of, _closeness(uses))):
        kept, joined = pair
        groups[kept] = heaviest_first(groups[kept] + groups.pop(joined))
        for key, row in enumerate(uses):
            row[kept], row[joined] = row[kept] + row[joined], 0
            uses[kept][key], uses[joined][key] = uses[kept][key] + uses[joined][key], 0
        uses[kept][kept] = 0
    return list(groups.values())


def _cheapest_pair(
    groups: Mapping[int, Group], home_of: Mapping[str, str], closeness: Sequence[Sequence[float]]
) -> tuple[int, int] | None:
    weight = {key: sum(part.weight for part in group) for key, group in groups.items()}
    home = {key: home_of[group[0].files[0]] for key, group in groups.items()}
    # A small subfolder also joins the loose files beside it, however large they are.
    small = {key for key in groups if weight[key] < SMALL or groups[key][0].is_loose}

    def cost(pair: tuple[int, int]) -> tuple[bool, float]:
        a, b = pair
        return home[a] != home[b], round((weight[a] + weight[b]) ** 2 / closeness[a][b], DIGITS)

    pairs = (
        (a, b)
        for a, b in combinations(groups, 2)
        if groups[a][0].parent == groups[b][0].parent
        if len(groups) > MOST_AREAS or (home[a] == home[b] and a in small and b in small)
    )
    return min(pairs, key=cost, default=None)


def _closeness(uses: Sequence[Sequence[int]]) -> list[list[float]]:
    """Two parts are close if they use each other or have the same users.

    They are not if a third lies between them. Joining them would make a cycle, in which a
    foundation seemed to use what is built on it.
    """
    import numpy as np  # A query on an unchanged repository never needs it.

    directed = np.array(uses)
    ties, net = directed + directed.T, (directed - directed.T).clip(0)
    degree = ties.sum(axis=1).clip(1)
    coupling = ties / np.sqrt(np.outer(degree, degree))
    is_user = directed.clip(max=1)
    shared, users = is_user.T @ is_user, is_user.sum(axis=0)
    # The Jaccard index of their users, damped so that one shared user proves little.
    likeness = shared / (np.add.outer(users, users) - shared + 2)
    between = np.minimum(net[:, :, None], net[None]).sum(axis=1)
    detour = (between + between.T) / np.minimum.outer(degree, degree)
    closeness = (_LEAST_CLOSENESS + coupling + likeness**2) / (1 + _CYCLE_COST * detour)
    return cast("list[list[float]]", closeness.tolist())
