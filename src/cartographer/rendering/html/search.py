"""The data that the page's search works on. Rows are arrays, and catalogue.js names the fields."""

import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import astuple

from cartographer.records.entities import Entity
from cartographer.records.map import IndexedSymbol, MapData
from cartographer.rendering.links import Links
from cartographer.rendering.prose import one_line
from cartographer.rendering.tables import Table
from cartographer.wording import Wording

# The size of an index is not quite in proportion to its symbols, so each try aims a little low.
_MARGIN = 0.95
_EMPTY = ((), "")


def search_index(data: MapData, tables: list[Table], links: Links, room: int) -> str:
    """Deflated JSON in base 64. To fit, it drops the summaries, and then the last symbols."""
    words = Wording(data.language)
    symbols = data.symbols or tuple(_key_symbols(data))
    fixed = {
        "project": data.project.name,
        "link": links.template,
        "unlinked": links.unlinked,
        "areas": [(area.name, one_line(area.summary)) for area in data.areas],
        "entities": list(map(_entity_row, data.entities)),
        "tables": _table_rows(data, tables, symbols),
    }

    def packed(kept: int, *, summaries: bool) -> str:
        index = fixed | {
            "files": [
                (each.file, each.area, one_line(each.summary) * summaries, each.uses)
                for each in data.files
            ],
            "symbols": [_symbol_row(symbol, summaries) for symbol in symbols[:kept]],
            "notice": " ".join(_left_out(data, words, len(symbols) - kept, summaries)),
        }
        return b64encode(zlib.compress(msgspec.json.encode(index))).decode()

    kept = len(symbols)
    index = packed(kept, summaries=True)
    if len(index) > room:
        index = packed(kept, summaries=False)
    while len(index) > room and kept:
        kept = int(kept * _MARGIN * room / len(index))
        index = packed(kept, summaries=False)
    return index


def _key_symbols(data: MapData) -> Iterator[IndexedSymbol]:
    """Stands in for `symbols`, which a map from version 0.1.0 lacks."""
    for n, listing in enumerate(data.files):
        for each in listing.symbols:
            yield IndexedSymbol(n, each.symbol, each.kind, each.line, each.line, each.summary)


def _symbol_row(symbol: IndexedSymbol, summaries: bool) -> list[object]:
    row: list[object] = [
        symbol.file,
        symbol.symbol,
        symbol.kind,
        symbol.line,
        symbol.end_line - symbol.line,
        symbol.uses,
        one_line(symbol.summary) if summaries and symbol.summary else "",
        symbol.links and tuple(map(astuple, symbol.links)),
        symbol.writes,
        symbol.reads,
        symbol.settings,
    ]
    while row[-1] in _EMPTY:
        row.pop()
    return row


def _entity_row(entity: Entity) -> object:
    summary = one_line(entity.summary)
    fields = [(field.name, field.type) for field in entity.fields]
    relations = [(relation.target, relation.name) for relation in entity.relations]
    return entity.name, entity.file, entity.line, summary, entity.table, fields, relations


def _table_rows(
    data: MapData, tables: list[Table], symbols: Sequence[IndexedSymbol]
) -> dict[str, list[object]]:
    handlers = {row.symbol for table in tables for row in table.rows}
    named = defaultdict(list)
    for n, symbol in enumerate(symbols):
        if symbol.symbol in handlers:
            named[data.files[symbol.file].file, symbol.symbol].append(n)

    def handler(file: str, name: str, line: int) -> int | None:
        """Overloads share a name, so the line decides."""
        return min(named[file, name], key=lambda n: abs(symbols[n].line - line), default=None)

    return {
        table.id: [
            (r.title, r.file, r.line, one_line(r.about), handler(r.file, r.symbol, r.line))
            for r in table.rows
        ]
        for table in tables
    }


def _left_out(data: MapData, words: Wording, symbols: int, summaries: bool) -> Iterator[str]:
    if data.files and not data.symbols:
        yield words.say("This map lists only the key symbols of each file.")
    if (files := data.project.files - sum(bool(each.area) for each in data.files)) > 0:
        yield words.say("Search leaves out the {n} least central files.", n=f"{files:,}")
    if symbols:
        yield words.say(
            "To keep the page small, search leaves out the summaries, and {n} symbols of the "
            "least central files.",
            n=f"{symbols:,}",
        )
    elif not summaries:
        yield words.say("To keep the page small, search leaves out the summaries.")
