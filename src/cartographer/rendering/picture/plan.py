"""What a picture shows: which boxes, in which rows, joined by which arrows."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import groupby, pairwise
from math import ceil
from typing import Literal, NamedTuple

Shape = Literal["area", "client", "service", "worker", "store", "queue", "outside", "entity"]


class Node(NamedTuple):
    key: str  # By which arrows and rows name it.
    title: str
    shape: Shape
    anchor: str  # Of the part of the page that tells more.
    note: str = ""
    core_files: Sequence[str] = ()
    steps: Sequence[int] = ()  # The steps of the first data path that run here, counting from 1.
    is_entry: bool = False
    is_optional: bool = False


class Arrow(NamedTuple):
    source: str
    target: str
    on_path: bool = False
    label: str = ""


class Plan(NamedTuple):
    nodes: dict[str, Node]
    rows: list[list[str]]
    arrows: list[Arrow]  # These are always drawn.
    spare: list[Arrow]  # Short arrows that matter, strongest first, to draw where there is room.


def layered(nodes: Sequence[Node], arrows: list[Arrow], columns: int) -> Plan:
    """Rows in which the arrows point down, except those that would close a cycle."""
    below: dict[str, list[str]] = {node.key: [] for node in nodes}
    for arrow in arrows:
        if not _reaches(below, arrow.target, arrow.source):
            below[arrow.source].append(arrow.target)
    bottom_up = list(TopologicalSorter(below).static_order())
    depth = dict.fromkeys(below, 0)
    for key in reversed(bottom_up):
        for target in below[key]:
            depth[target] = max(depth[target], depth[key] + 1)
    # What nothing points to sinks to just above its targets, unless it is a client.
    clients = {node.key for node in nodes if node.shape == "client"}
    for key in bottom_up:
        if depth[key] == 0 and key not in clients:
            lowest = max(depth.values()) + 1
            depth[key] = min((depth[target] for target in below[key]), default=lowest) - 1
    layers = defaultdict(list)
    for key in below:
        layers[depth[key]].append(key)
    rows = [row for _, keys in sorted(layers.items()) for row in split_evenly(keys, columns)]
    return Plan({node.key: node for node in nodes}, rows, arrows, [])


def split_evenly(keys: list[str], columns: int) -> list[list[str]]:
    parts = ceil(len(keys) / columns)
    cuts = [len(keys) * part // parts for part in range(parts + 1)]
    return [keys[start:end] for start, end in pairwise(cuts)]


def step_ranges(steps: Sequence[int]) -> list[str]:
    """Step numbers with their runs joined: `1-3` and `7`."""
    runs = [
        [step for _, step in run]
        for _, run in groupby(enumerate(steps), key=lambda pair: pair[1] - pair[0])
    ]
    return [f"{run[0]}\N{EN DASH}{run[-1]}" if run[1:] else f"{run[0]}" for run in runs]


def _reaches(below: dict[str, list[str]], start: str, goal: str) -> bool:
    seen, frontier = {start}, {start}
    while frontier := {target for key in frontier for target in below[key]} - seen:
        seen |= frontier
    return goal in seen
