"""The map as a CodeTour, which follows the data path through the reader's editor."""

import json

from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.options import Options


def render(data: MapData, options: Options) -> str:
    steps = [
        {"file": step.file, "line": step.line, "description": ""}
        for path in data.paths
        for step in path.steps
    ]
    tour = {"title": data.project.name, "steps": steps, "cartographer": structure.summarize(data)}
    return json.dumps(tour, indent=2, ensure_ascii=False) + "\n"
