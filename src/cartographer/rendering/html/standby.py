"""A process that gets ready to render a page while the map is still being made."""

import gc
import sys
from pathlib import Path

import msgspec

from cartographer.records.map import MapData
from cartographer.rendering import html
from cartographer.rendering.html.highlight import lexer_for
from cartographer.rendering.options import Options
from cartographer.storage import Cache


def serve(storage: str, language: str) -> None:
    """Answer one line of JSON, which holds a map and its options, with one that holds the page."""
    gc.disable()
    with Cache(Path(storage) if storage else None) as cache:
        render = html.renderer(cache)
    lexer_for(language)
    data, options = msgspec.json.decode(sys.stdin.buffer.readline(), type=tuple[MapData, Options])
    sys.stdout.buffer.write(msgspec.json.encode(render(data, options)) + b"\n")
    sys.stdout.buffer.flush()
