"""Chooses what the picture of the areas shows."""

from math import isqrt

from cartographer.records.map import Area, MapData
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.plan import Arrow, Node, Plan, split_evenly
from cartographer.rendering.prose import short_names

# More boxes than this cannot be taken in at a glance. The list of areas still has them all.
_MOST_AREAS = 18
_MOST_CORE_FILES = 3
# A dependency below this share of an area's strongest is not drawn.
_LEAST_SHARE = 0.33
_LONGEST_ARROW = 2  # In rows. A longer one is drawn only if nothing else will do.
_LEADING_ENTRIES = 3  # The areas of later entry points would crowd the top row.


_Weights = dict[tuple[str, str], int]


def plan_areas(data: MapData, phrases: Phrases, columns: int) -> Plan:
    area_of = {listing.file: listing.area for listing in data.files}
    nodes = _nodes(data, area_of, phrases)
    areas = {area.name: area for area in data.areas}
    weights = {
        (name, use.area): use.weight
        for name in nodes
        for use in areas[name].uses
        if use.area in nodes and use.area != name
    }
    layers = {name: -1 if node.is_entry else areas[name].layer for name, node in nodes.items()}
    rows = _rows(layers, weights, columns)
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


def _nodes(data: MapData, area_of: dict[str, str], phrases: Phrases) -> dict[str, Node]:
    entry_areas = {area_of.get(entry.file) for entry in data.entrypoints[:_LEADING_ENTRIES]}
    core_names = short_names([core.file for core in data.core_files])
    steps = data.paths[0].steps if data.paths else ()

    def node(area: Area) -> Node:
        core = [name for file, name in core_names.items() if area_of.get(file) == area.name]
        size = phrases.files(area.files) if area.files > 1 else phrases.lines(area.lines)
        if len(core) > _MOST_CORE_FILES:
            size = phrases.words.say("{files}, {n} core", files=size, n=len(core))
        return Node(
            area.name,
            area.name,
            "area",
            f"area-{area.name}",
            size,
            core[:_MOST_CORE_FILES],
            [n for n, step in enumerate(steps, 1) if area_of.get(step.file) == area.name],
            is_entry=area.layer == 0 and area.name in entry_areas,
        )

    nodes = [node(area) for area in sorted(data.areas, key=lambda area: -area.lines)]
    nodes.sort(key=lambda node: (not node.steps, not node.core_files))
    return {node.key: node for node in nodes[:_MOST_AREAS]}


def _hops(data: MapData, area_of: dict[str, str]) -> list[tuple[str, str]]:
    """The calls of the first data path that cross from one area into another."""
    steps = data.paths[0].steps if data.paths else ()
    calls = [
        (area_of.get(steps[step.caller].file, ""), area_of.get(step.file, ""))
        for step in steps
        if step.caller is not None
    ]
    return [(source, target) for source, target in dict.fromkeys(calls) if source != target]


def _rows(layers: dict[str, int], weights: _Weights, columns: int) -> list[list[str]]:
    """Layers as rows. Cycles leave layers very wide or very many, so they are split and merged."""
    rows: list[list[str]] = []
    # An area that is joined to nothing goes to the bottom, out of the arrows' way.
    joined, deepest = {name for pair in weights for name in pair}, max(layers.values(), default=0)
    loose = {name: deepest for name, layer in layers.items() if layer >= 0 and name not in joined}
    layers = layers | loose
    for layer in sorted(set(layers.values())):
        names = _users_first([name for name in layers if layers[name] == layer], weights)
        rows += split_evenly(names, columns)

    # A little taller than square suits the page. The top row stays the entry points' own.
    while len(rows) > isqrt(len(layers)) + 2:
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
