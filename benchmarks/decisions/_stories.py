"""A project's labelled paths, found in its graph."""

from collections.abc import Iterator
from statistics import mean
from typing import NamedTuple

from corpus import Json
from labelled import Project
from score_apps import BOUNDARIES, same_place

from cartographer.analysis import Codebase
from cartographer.records.graph import Symbol


class Story(NamedTuple):
    before: list[Json]  # The steps in the client.
    onward: list[Json]  # From the one at which the request arrives.


def stories(project: Project) -> Iterator[Story]:
    if project.kind == "library":
        yield Story([], project.label["path"])
    for journey in project.label.get("journeys", ()):
        steps = journey["steps"]
        arrival = next((at for at, step in enumerate(steps) if step["via"] in BOUNDARIES), 0)
        yield Story(steps[:arrival], steps[arrival:])


def symbols_at(codebase: Codebase, step: Json) -> list[Symbol]:
    """The functions of that name, or else all that the label's name is a part of."""
    symbols = codebase.symbols_in.get(step["file"], ())
    named = [each for each in symbols if each.name.rpartition(".")[2] == step["symbol"]]
    return named or [each for each in symbols if same_place(step, each.file, each.name)]


def overlap(steps: list[Json], files: set[str]) -> float:
    """F1 over files."""
    wanted = {step["file"] for step in steps}
    return 2 * len(wanted & files) / (len(wanted) + len(files))


def average(name: str, values: list[float]) -> dict[str, float]:
    return {name: mean(values)} if values else {}
