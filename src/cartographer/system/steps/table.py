"""The registry of picker steps, which a decorator fills."""

from collections.abc import Callable
from typing import TypeVar

from cartographer.system.terms import Term

_Step = TypeVar("_Step", bound=Callable[..., Term | None])

STEPS: dict[str, Callable[..., Term | None]] = {}


def step(name: str) -> Callable[[_Step], _Step]:
    """A step takes the reader, the term so far, and the arguments in its brackets."""

    def register(function: _Step) -> _Step:
        STEPS[name] = function
        return function

    return register
