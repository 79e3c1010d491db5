"""The map as JSON, and back."""

from typing import Any

import msgspec
from msgspec.structs import replace

from cartographer.errors import UsageError
from cartographer.records.map import FORMAT, IndexedSymbol, MapData
from cartographer.rendering.options import Options

# What decoding raises for malformed JSON, bytes that were not UTF-8, and absurd nesting.
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def render(data: MapData, options: Options) -> str:
    text = msgspec.json.format(msgspec.json.encode(replace(data, symbols=())), indent=2)
    if data.symbols:
        # Indented like the rest, the symbols would take a line for each number.
        rows = b",\n    ".join(map(msgspec.json.encode, data.symbols))
        text = text.replace(b'\n  "symbols": []', b'\n  "symbols": [\n    %b\n  ]' % rows)
    return text.decode() + "\n"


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
    if not all(_is_in_range(data, symbol) for symbol in data.symbols):
        raise UsageError("not a cartographer map: a symbol refers to something that is not listed")
    return data


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(MapData)}


def _is_in_range(data: MapData, symbol: IndexedSymbol) -> bool:
    lists = [
        ([symbol.file], len(data.files)),
        ([*symbol.uses, *(link.target for link in symbol.links)], len(data.symbols)),
        ([*symbol.writes, *symbol.reads], len(data.entities)),
        ([*symbol.settings], len(data.configuration)),
    ]
    return all(0 <= index < length for indexes, length in lists for index in indexes)


class _Header(msgspec.Struct):
    format: int
