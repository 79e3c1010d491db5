"""The answers of an `Index`: immutable records that can write themselves down."""

from typing import cast

import msgspec

from cartographer.records.answers import Answer, ExplanationData, PlacesData, RouteData
from cartographer.rendering.answers import render_answer


class _Writable:
    __slots__ = ()

    def to_text(self, *, source: bool = False) -> str:
        """What the command prints. With `source`, excerpts of the code are included."""
        return render_answer(cast("Answer", self), source=source)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode() + "\n"


class Places(PlacesData, _Writable, frozen=True):
    """Where a task belongs."""


class Explanation(ExplanationData, _Writable, frozen=True):
    """What a file or a symbol is for, and how it is joined to the rest."""


class Route(RouteData, _Writable, frozen=True):
    """The calls between two symbols, or onward from one."""
