"""An entry point as the analyses see it."""

from typing import Literal

from msgspec import Struct

from cartographer.records.graph import Start, Symbol
from cartographer.records.layout import EntryKind

Basis = Literal[
    "start",  # A manifest, a convention, a framework or an export shows it.
    "settings",
    "documented",  # The README runs it as a script.
    "target",  # The entry point in `via` is a thin wrapper around it.
    "peer",  # It stands for its handlers, whose server is unknown, and is one of them.
    "used",  # Code outside the focus uses it.
    "uncalled",  # Nothing declares it, but nothing calls it either.
]


class Entry(Struct, frozen=True):
    symbol: Symbol
    kind: EntryKind
    name: str  # What a user types, requests or imports. It may be empty.
    start: Start | None = None
    # The routes, commands, tasks or exported names that it serves, the most important first.
    handlers: tuple["Entry", ...] = ()
    basis: Basis = "start"
    via: Symbol | None = None

    @property
    def origin(self) -> str:
        return self.start.origin if self.start else ""

    @property
    def framework(self) -> str:
        return self.start.detail if self.start else ""

    @property
    def is_declared(self) -> bool:
        return self.origin == "manifest"

    @property
    def is_launcher_activity(self) -> bool:
        """Whether Android starts it when the user opens the app."""
        return self.is_declared and self.framework == "launcher activity"

    @property
    def is_gateway(self) -> bool:
        """Whether only its parameters show that a server may call it."""
        return (self.kind, self.origin) == ("application", "convention")

    @property
    def symbols(self) -> list[Symbol]:
        """Every symbol at which execution starts through this entry point."""
        return [self.symbol, *(handler.symbol for handler in self.handlers)]
