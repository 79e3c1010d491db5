"""The map as Markdown."""

from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.options import Options


def render(data: MapData, options: Options) -> str:
    lines = structure.summarize(data)
    return "\n".join([structure.comment(lines), "", *(f"    {line}" for line in lines), ""])
