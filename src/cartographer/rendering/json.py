"""The map as JSON, and back."""

from typing import Any

import msgspec

from cartographer.errors import UsageError
from cartographer.records.map import FORMAT, MapData
from cartographer.rendering.options import Options

# What decoding raises for malformed JSON, bytes that were not UTF-8, and absurd nesting.
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def render(data: MapData, options: Options) -> str:
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode() + "\n"


def read_json(text: str) -> MapData:
    """The map that `render` wrote. Fields that a later version added are ignored."""
    text = text.removeprefix("\ufeff")
    try:
        found = msgspec.json.decode(text, type=_Header).format
        if found != FORMAT:
            raise UsageError(f"the map has format {found}, and this version reads format {FORMAT}")
        data = msgspec.json.decode(text, type=MapData)
    except UNREADABLE as error:
        raise UsageError(f"not a cartographer map: {error}") from error
    for path in (*data.paths, *data.other_paths):
        callers = [step.caller for step in path.steps]
        if not callers or any(c not in (None, *range(n)) for n, c in enumerate(callers)):
            raise UsageError("not a cartographer map: a path needs steps, called by earlier steps")
    return data


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(MapData)}


class _Header(msgspec.Struct):
    format: int
