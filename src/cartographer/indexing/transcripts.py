"""What linking learnt from a layout, so that a new survey can be checked against it.

A survey reads manifests, and often source too, yet few edits change any of its answers.
"""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import isfunction
from typing import Any

from msgspec import Struct, to_builtins

from cartographer.records.layout import Layout
from cartographer.storage import key_of

_METHODS = [name for name, member in vars(Layout).items() if isfunction(member) and name[0] != "_"]

Question = tuple[Any, ...]  # The name of a method, and its arguments.


class Transcript(Struct, frozen=True, array_like=True):
    """The calls that linking made to a layout, with a digest of their results."""

    questions: list[Question]
    digest: bytes  # Of the answers, and of the layout's attributes.

    def agrees_with(self, layout: Layout) -> bool:
        try:
            answers = [getattr(layout, name)(*arguments) for name, *arguments in self.questions]
        except Exception:  # Linking will meet the fault again, where it costs only one place.
            return False
        return _digest(layout, answers) == self.digest


class Recorder:
    """Wraps a layout's methods, and records each question that is put to them."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._answers: dict[Question, object] = {}
        self._has_failed = False
        for name in _METHODS:
            setattr(layout, name, partial(self._ask, getattr(layout, name), name))

    def transcript(self) -> Transcript:
        """If the layout has raised an error, no survey will agree with it."""
        digest = b"" if self._has_failed else _digest(self._layout, list(self._answers.values()))
        return Transcript(_plain(list(self._answers)), digest)

    def _ask(self, method: Callable[..., object], *question: Any) -> object:
        if question not in self._answers:
            try:
                self._answers[question] = method(*question[1:])
            except Exception:
                self._has_failed = True
                raise
        return self._answers[question]


def _digest(layout: Layout, answers: Sequence[object]) -> bytes:
    return key_of(_plain([[getattr(layout, name) for name in Layout.__annotations__], answers]))


def _plain(value: object) -> Any:
    """A text from a manifest may be of a subclass that knows its line, which cannot be encoded."""
    return to_builtins(value, enc_hook=str)
