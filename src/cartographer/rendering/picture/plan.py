"""Chooses what the picture shows: which areas, in which rows, joined by which arrows."""

from itertools import groupby, pairwise
from math import ceil, isqrt
from typing import NamedTuple

from cartographer.records.map import Area, MapData
from cartographer.rendering.prose import short_names

# More boxes than this cannot be taken in at a glance. The list of areas still has them all.
_MOST_AREAS = 18
# A dependency below this share of an area's strongest is not drawn.
_LEAST_SHARE = 0.33
_LONGEST_ARROW = 2  # In rows. A longer one is drawn only if nothing else will do.
_LEADING_ENTRIES = 3  # The areas of later entry points would crowd the top row.


class Node(NamedTuple):
    area: Area
    is_entry: bool
    core_files: list[str]
    steps: list[int]  # The steps of the first data path that run here, counting from 1.


class Arrow(NamedTuple):
    source: str
    target: str
    on_path: bool = False


class Plan(NamedTuple):
    nodes: dict[str, Node]
    rows: list[list[str]]
    arrows: list[Arrow]  # The data path, and enough to tie each area to the rest.
    spare: list[Arrow]  # Short arrows that matter, strongest first, to draw where there is room.


_Weights = dict[tuple[str, str], int]


def plan(data: MapData, columns: int) -> Plan:
    area_of = {listing.file: listing.area for listing in data.files}
    nodes = _nodes(data, area_of)
    weights = {
        (name, use.area): use.weight
        for name, node in nodes.items()
        for use in node.area.uses
        if use.area in nodes and use.area != name
    }
    rows = _rows(list(nodes.values()), weights, columns)
    row_of = {name: index for index, row in enumerate(rows) for name in row}

    hops = [hop for hop in _hops(data, area_of) if set(hop) <= nodes.keys()]
    chosen = _connecting_arrows(hops, weights, row_of)
    joined = {frozenset(pair) for pair in chosen}
    spare = []
    for source, target in sorted(weights, key=lambda pair: -weights[pair]):
        is_short = row_of[target] - row_of[source] in (0, 1)
        if is_short and {source, target} not in joined and _is_significant(source, target, weights):
            spare.append(Arrow(source, target))
            joined.add(frozenset((source, target)))
    return Plan(nodes, rows, [Arrow(*pair, pair in hops) for pair in chosen], spare)


def step_ranges(steps: list[int]) -> list[str]:
    """Step numbers with their runs joined: `1-3` and `7`."""
    runs = [
        [step for _, step in run]
        for _, run in groupby(enumerate(steps), key=lambda pair: pair[1] - pair[0])
    ]
    return [f"{run[0]}\N{EN DASH}{run[-1]}" if run[1:] else f"{run[0]}" for run in runs]


def _nodes(data: MapData, area_of: dict[str, str]) -> dict[str, Node]:
    entry_areas = {area_of.get(entry.file) for entry in data.entrypoints[:_LEADING_ENTRIES]}
    core_names = short_names([core.file for core in data.core_files])
    steps = data.paths[0].steps if data.paths else ()
    nodes = [
        Node(
            area,
            area.layer == 0 and area.name in entry_areas,
            [name for file, name in core_names.items() if area_of.get(file) == area.name],
            [n for n, step in enumerate(steps, 1) if area_of.get(step.file) == area.name],
        )
        for area in data.areas
    ]
    nodes.sort(key=lambda node: (not node.steps, not node.core_files, -node.area.lines))
    return {node.area.name: node for node in nodes[:_MOST_AREAS]}


def _hops(data: MapData, area_of: dict[str, str]) -> list[tuple[str, str]]:
    """The calls of the first data path that cross from one area into another."""
    steps = data.paths[0].steps if data.paths else ()
    calls = [
        (area_of.get(steps[step.caller].file, ""), area_of.get(step.file, ""))
        for step in steps
        if step.caller is not None
    ]
    return [(source, target) for source, target in dict.fromkeys(calls) if source != target]


def _rows(nodes: list[Node], weights: _Weights, columns: int) -> list[list[str]]:
    """Layers as rows. Cycles leave layers very wide or very many, so they are split and merged."""
    rows: list[list[str]] = []
    layers = {node.area.name: -1 if node.is_entry else node.area.layer for node in nodes}
    # An area that is joined to nothing goes to the bottom, out of the arrows' way.
    joined, deepest = {name for pair in weights for name in pair}, max(layers.values(), default=0)
    layers |= {name: deepest for name, layer in layers.items() if layer >= 0 and name not in joined}
    for layer in sorted(set(layers.values())):
        names = _users_first([name for name in layers if layers[name] == layer], weights)
        parts = ceil(len(names) / columns)
        cuts = [len(names) * part // parts for part in range(parts + 1)]
        rows += [names[start:end] for start, end in pairwise(cuts)]

    # A little taller than square suits the page. The top row stays the entry points' own.
    while len(rows) > isqrt(len(nodes)) + 2:
        size, upper = min((len(rows[i]) + len(rows[i + 1]), i) for i in range(1, len(rows) - 1))
        if size > columns:
            break
        rows[upper : upper + 2] = [rows[upper] + rows[upper + 1]]
    return rows


def _users_first(names: list[str], weights: _Weights) -> list[str]:
    def used_more_than_using(name: str) -> int:
        return sum(weights.get((other, name), 0) - weights.get((name, other), 0) for other in names)

    return sorted(names, key=used_more_than_using)


def _is_significant(source: str, target: str, weights: _Weights) -> bool:
    """Whether a dependency is strong for either area, and is not the weaker way round a cycle."""
    most_used = max(weight for (user, _), weight in weights.items() if user == source)
    most_using = max(weight for (_, used), weight in weights.items() if used == target)
    least = max(_LEAST_SHARE * min(most_used, most_using), weights.get((target, source), 0))
    return weights[source, target] >= least


def _connecting_arrows(
    hops: list[tuple[str, str]], weights: _Weights, row_of: dict[str, int]
) -> list[tuple[str, str]]:
    """The hops, an arrow down into each area from its main user, and one for any left alone."""

    def length(pair: tuple[str, str]) -> int:
        return max(1, abs(row_of[pair[1]] - row_of[pair[0]]))

    chosen = list(hops)
    for name, row in row_of.items():
        if any(target == name for _, target in hops):
            continue
        users = [
            (source, target)
            for source, target in weights
            if target == name
            and 0 < row - row_of[source] <= _LONGEST_ARROW
            and (target, source) not in hops
            and _is_significant(source, target, weights)
        ]
        # A long arrow is hard to follow, so it has to be much stronger than a short one.
        chosen += sorted(users, key=lambda pair: -weights[pair] / length(pair) ** 2)[:1]
    for name in row_of:
        if not any(name in pair for pair in chosen):
            pairs = [pair for pair in weights if name in pair]
            chosen += sorted(pairs, key=lambda pair: (length(pair), -weights[pair]))[:1]
    return chosen
