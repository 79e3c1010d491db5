"""The read-only tools. Their descriptions are sent with every request, so they are short."""

from typing import Protocol

from msgspec import Struct

from cartographer.agent import Tool
from cartographer.records.answers import Match


class Writable(Protocol):
    def to_text(self, *, source: bool = False) -> str: ...


class Found(Writable, Protocol):
    @property
    def places(self) -> tuple[Match, ...]: ...


class Queries(Protocol):
    """What `Index` offers. Every answer is redacted and bounded; a bad name is a `UsageError`."""

    def read(self, path: str, start: int = 1, end: int | None = None) -> str: ...
    def explain(self, target: str) -> Writable: ...
    def trace(self, start: str, end: str | None = None) -> Writable: ...
    def where(self, task: str) -> Found: ...


class _Read(Struct):
    path: str
    start: int = 1
    end: int = 0


class _Explain(Struct):
    target: str


class _Trace(Struct):
    start: str
    end: str = ""


class _Where(Struct):
    task: str


def read_only_tools(index: Queries) -> list[Tool]:
    return [
        Tool(
            "read",
            "Read numbered lines of a source file.",
            _Read,
            lambda call: index.read(call.path, call.start, call.end or None),
        ),
        Tool(
            "explain",
            "Describe a file, or a symbol such as Class.method: source, callers, callees, tests.",
            _Explain,
            lambda call: index.explain(call.target).to_text(source=True),
        ),
        Tool(
            "trace",
            "Show the calls from one symbol to another, or the main calls onward from one.",
            _Trace,
            lambda call: index.trace(call.start, call.end or None).to_text(),
        ),
        Tool(
            "where",
            "Search for the code that a task, a topic or a name concerns.",
            _Where,
            lambda call: index.where(call.task).to_text(source=True),
        ),
    ]
