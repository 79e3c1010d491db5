"""The answers of an `Index`: immutable records that can write themselves down."""

from typing import cast

import msgspec

from cartographer.agent import Usage
from cartographer.records.answers import Answer, ExplanationData, PlacesData, RouteData, RoutesData
from cartographer.records.diff import DiffData
from cartographer.records.map import Excerpt
from cartographer.rendering.answers import render_answer
from cartographer.wording import Wording


class _Writable:
    __slots__ = ()

    def to_text(self, *, source: bool = False) -> str:
        """What the command prints. With `source`, excerpts of the code are included."""
        return render_answer(cast("Answer", self), source=source)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode() + "\n"


class Places(PlacesData, _Writable, frozen=True):
    """Where a task belongs."""

    usage: Usage | None = None  # If a model was asked for the order.


class Explanation(ExplanationData, _Writable, frozen=True):
    """What a file or a symbol is for, and how it is joined to the rest."""


class Route(RouteData, _Writable, frozen=True):
    """The calls between two symbols, or onward from one."""


class Routes(RoutesData, _Writable, frozen=True):
    """The routes that a repository serves, with the code that requests them."""


class Diff(DiffData, _Writable, frozen=True):
    """What a change does to the system."""

    def to_text(self, *, source: bool = False) -> str:
        from cartographer.rendering.diff import diff_text

        return diff_text(self)

    def to_markdown(self) -> str:
        """Short enough for a pull request's comment."""
        from cartographer.rendering.diff import diff_markdown

        return diff_markdown(self)


class ModelAnswer(msgspec.Struct, _Writable, frozen=True):
    """A model's answer to a question. Without `citations` there is none, and `text` is empty."""

    text: str
    citations: tuple[Excerpt, ...]  # One line each, checked against what the model was shown.
    model: str
    problem: str  # Why there is no answer, unless the model itself said that it found none.
    usage: Usage
    language: str = "en"

    def to_text(self, *, source: bool = True) -> str:
        words = Wording(self.language)
        if not self.citations:
            return (self.problem or words.say("The model found no answer in the code.")) + "\n"
        places = [
            f"  {cited.file}:{cited.line}" + (f"  {cited.text.strip()}" if source else "")
            for cited in self.citations
        ]
        byline = words.say("Written by a model, {model}", model=self.model)
        return "\n".join([self.text, "", *places, "", byline]) + "\n"
