"""The data that the page's search works on."""

import msgspec
from markupsafe import Markup

from cartographer.records.map import MapData
from cartographer.rendering.links import Links

# With the rest of the page, this keeps the file under 2 MB.
_MOST_BYTES = 1_500_000


def search_index(data: MapData, links: Links) -> Markup:
    """JSON for a script element. Files are arrays, to save room, and search.js names the fields."""
    rows: list[bytes] = []
    size = 0
    for listing in data.files:
        symbols = [(symbol.symbol, symbol.line, symbol.summary) for symbol in listing.symbols]
        row = _inert((listing.file, listing.area, listing.summary, symbols, listing.uses))
        size += len(row) + 1
        if size > _MOST_BYTES:
            break
        rows.append(row)
    index = b'{"link":%b,"files":[%b]}' % (_inert(links.template), b",".join(rows))
    return Markup(index.decode())


def _inert(value: object) -> bytes:
    """JSON that can neither close the element around it nor open a comment."""
    return msgspec.json.encode(value).replace(b"<", rb"\u003c")
