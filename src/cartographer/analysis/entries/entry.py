"""An entry point as the analyses see it."""

from msgspec import Struct

from cartographer.records.graph import Start, Symbol
from cartographer.records.layout import EntryKind


class Entry(Struct, frozen=True):
    symbol: Symbol
    kind: EntryKind
    name: str  # What a user types, requests or imports. It may be empty, and is not yet redacted.
    start: Start | None = None  # The evidence. None where the settings name the entry point.
    # The routes, commands, tasks or exported names that it serves, the most important first.
    handlers: tuple["Entry", ...] = ()
    wrapper: Symbol | None = None  # The thin wrapper that is started, and hands over to `symbol`.
