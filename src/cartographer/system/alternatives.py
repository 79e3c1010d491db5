"""Chooses among the addresses that one request may have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cartographer.records.endpoints import UNKNOWN, Endpoint, is_foreign

# Beyond this, a call sends the rows of a table, and comparing each pair would be slow.
_MOST_COMPARED = 50


def fullest(endpoints: Iterable[Endpoint]) -> Iterator[Endpoint]:
    """Drop each address that is only the end of another which the same call may request.

    A client often adds its base under a condition, such as that the address has no host. Without
    the base, `/notes` would lead to the page of that name and not to `/api/notes`.
    """
    requests: dict[tuple[str, int, str], list[Endpoint]] = defaultdict(list)
    for endpoint in dict.fromkeys(endpoints):
        if (endpoint.via, endpoint.side) == ("http", "uses") and not endpoint.name:
            requests[endpoint.symbol, endpoint.line, endpoint.method].append(endpoint)
        else:
            yield endpoint
    for readings in requests.values():
        others = [each.key for each in readings] if len(readings) <= _MOST_COMPARED else []
        for reading in readings:
            # `…/notes` says nothing that `/notes` does not.
            is_vaguer = reading.key.startswith(f"{UNKNOWN}/") and reading.key[1:] in others
            if not is_vaguer and not any(_adds_base(other, reading.key) for other in others):
                yield reading


def _adds_base(longer: str, address: str) -> bool:
    end = address.lstrip(f"{UNKNOWN}/")
    # A client whose host is a setting may well be pointed at this server instead of its default.
    if not longer.endswith(end) or (end and address.startswith(UNKNOWN) and is_foreign(longer)):
        return False
    base = longer.removesuffix(end)
    if not end:
        return UNKNOWN in address and bool(base.strip(f"{UNKNOWN}/"))
    # After a known word, an unknown part is an id, and so the path is another one.
    known = base.lstrip(f"{UNKNOWN}/:")
    return bool(known) and base.endswith("/") and f"/{UNKNOWN}/" not in known.partition("//")[0]
