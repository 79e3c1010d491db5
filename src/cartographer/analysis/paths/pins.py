"""The journeys that a repository's settings put first."""

from collections.abc import Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.paths.origins import Origin, served_origins
from cartographer.analysis.queries.addresses import routes_at
from cartographer.analysis.queries.targets import Targets
from cartographer.errors import SettingsError, TargetError


def find_pinned(
    codebase: Codebase, entries: Sequence[Entry], origins: Sequence[Origin], pins: Sequence[str]
) -> list[Origin]:
    """A pin is written as for `trace`: a route, a command, a file or a symbol."""
    targets = Targets(codebase, lambda: entries)
    pinned = []
    for pin in pins:
        try:
            symbol = targets.resolve(pin)
        except TargetError as error:
            raise SettingsError(f"the setting journeys has {pin!r}: {error}") from None
        routes = {(route.method, route.path) for route in routes_at(codebase, pin)}
        asked = [each for each in served_origins(codebase) if (each.method, each.name) in routes]
        own = [each for each in (*asked, *origins) if each.symbol == symbol]
        members = [each for each in origins if each.symbol.owner == symbol.id]
        pinned.append((own or members or [Origin(symbol, "inside")])[0])
    return list(dict.fromkeys(pinned))
