"""The data that the page's search works on."""

from collections.abc import Iterable

import msgspec
from markupsafe import Markup
from msgspec.structs import astuple

from cartographer.records.map import Listing, MapData
from cartographer.rendering.links import Links
from cartographer.rendering.prose import one_line

# With the rest of the page, this keeps the file under 2 MB.
_MOST_BYTES = 1_500_000


def search_index(data: MapData, links: Links) -> Markup:
    """JSON for a script element. Files are arrays, to save room, and search.js names the fields."""
    files = _fitting(map(_file_row, data.files), _MOST_BYTES)
    # Finding a file matters more than knowing what its symbols are joined to.
    neighbours = _fitting(map(_neighbours_row, data.files), _MOST_BYTES - len(files))
    index = b'{"link":%b,"unlinked":%b,"files":[%b],"neighbours":[%b]}'
    parts = (_inert(links.template), _inert(links.unlinked), files, neighbours)
    return Markup((index % parts).decode())


def _file_row(listing: Listing) -> object:
    symbols = [(symbol.symbol, symbol.line, one_line(symbol.summary)) for symbol in listing.symbols]
    return listing.file, listing.area, one_line(listing.summary), symbols, listing.uses


def _neighbours_row(listing: Listing) -> object:
    return [
        (list(map(astuple, of.users)), of.user_count, list(map(astuple, of.uses)), of.use_count)
        for of in listing.neighbours
    ]


def _fitting(rows: Iterable[object], room: int) -> bytes:
    """As many of the rows as fit, with commas between them."""
    kept = []
    for row in map(_inert, rows):
        room -= len(row) + 1
        if room < 0:
            break
        kept.append(row)
    return b",".join(kept)


def _inert(value: object) -> bytes:
    """JSON that can neither close the element around it nor open a comment."""
    return msgspec.json.encode(value).replace(b"<", rb"\u003c")
