"""The map as one self-contained page."""

from html import escape

from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.options import Options


def render(data: MapData, options: Options) -> str:
    lines = structure.summarize(data)
    body = escape("\n".join(lines))
    return f"<!doctype html>\n{structure.comment(lines)}\n<pre>{body}</pre>\n"
