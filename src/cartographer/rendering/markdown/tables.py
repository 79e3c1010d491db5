"""The Markdown's tables: every entity, route, command, job and setting."""

from collections.abc import Iterable

from cartographer.records.map import KeySymbol, MapData
from cartographer.rendering.entities import entity_views
from cartographer.rendering.links import Links
from cartographer.rendering.markdown.document import Part, Priority
from cartographer.rendering.markdown.inline import code, link, prose
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.prose import symbol_name
from cartographer.rendering.tables import Row, Table

_MOST_USERS = 3


def table_part(table: Table, links: Links) -> Part:
    def cells(row: Row) -> list[str]:
        about = code(symbol_name(row.file, row.symbol)) if row.symbol else prose(row.about)
        place = link(code(f"{row.file}:{row.line}"), links.url(row.file, row.line))
        return [code(row.title), about, place]

    return _table(table.columns, map(cells, table.rows))


def entity_table(data: MapData, links: Links, phrases: Phrases) -> Part:
    say = phrases.words.say

    def users(symbols: list[KeySymbol]) -> str:
        # One function may have a copy for each database, and a cell has room for only a few.
        distinct: dict[str, KeySymbol] = {}
        for each in symbols:
            distinct.setdefault(symbol_name(each.file, each.symbol), each)
        shown = list(distinct.items())[:_MOST_USERS]
        names = [link(code(name), links.url(each.file, each.line)) for name, each in shown]
        if len(shown) < len(symbols):
            names.append(phrases.more(len(symbols) - len(shown)))
        return say(", ").join(names)

    rows = (
        [
            link(code(view.entity.name), links.url(view.entity.file, view.entity.line)),
            say(", ").join(code(field.name) for field in view.entity.fields),
            users(view.writers),
            users(view.readers),
        ]
        for view in entity_views(data)
    )
    return _table([say("Entity"), say("Fields"), say("Written by"), say("Read by")], rows)


def _table(columns: Iterable[str], rows: Iterable[list[str]]) -> Part:
    """Its rows are the first thing to go when the map is shortened."""
    titles = list(columns)
    head = "\n" + _row(titles) + _row(["---"] * len(titles))
    parts = tuple(Part(Priority.LOOKUP, _row(cells)) for cells in rows)
    return Part(Priority.LOOKUP, head, parts, is_frame=True)


def _row(cells: list[str]) -> str:
    # A bar ends a cell even inside code.
    return "\n| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
