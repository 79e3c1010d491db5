"""Redacts whatever the public members of a class return, so that a new one cannot forget to."""

from collections.abc import Callable, Collection
from functools import cached_property, wraps
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def redacting(*, exempt: Collection[str]) -> Callable[[_Class], _Class]:
    """Decorate a class that has a `_redactor`."""

    def decorate(cls: _Class) -> _Class:
        for name, member in list(vars(cls).items()):
            if name.startswith("_") or name in exempt:
                continue
            if isinstance(member, cached_property):
                member.func = _redacted(member.func)
            elif isinstance(member, property) and member.fget:
                setattr(cls, name, member.getter(_redacted(member.fget)))
            else:
                setattr(cls, name, _redacted(member))
        return cls

    return decorate


def _redacted(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        result = method(self, *arguments, **options)
        redactor = self._redactor
        return redactor.mixed(result) if isinstance(result, str) else redactor.record(result)

    return call
