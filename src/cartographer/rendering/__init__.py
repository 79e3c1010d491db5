"""Turns the map's data into text: a page, Markdown, JSON or a tour. It never sees the graph."""

from importlib import import_module
from typing import Literal

from cartographer.records.map import MapData
from cartographer.rendering.json import json_schema, read_json
from cartographer.rendering.notebook import notebook_frame
from cartographer.rendering.options import Options, Remote
from cartographer.rendering.structure import differences, is_ours

__all__ = [
    "FORMATS",
    "Format",
    "Options",
    "Remote",
    "differences",
    "is_ours",
    "json_schema",
    "notebook_frame",
    "read_json",
    "render",
]

Format = Literal["html", "markdown", "json", "tour"]
"""Each is a module of this package with a function `render(data, options)`."""

FORMATS: dict[str, Format] = {".html": "html", ".md": "markdown", ".json": "json", ".tour": "tour"}
"""The format that each file suffix selects."""


def render(data: MapData, format: Format, options: Options | None = None) -> str:
    # Only the page needs Jinja and Pygments, so each format is imported on use.
    text: str = import_module(f"{__name__}.{format}").render(data, options or Options())
    return text
