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


class Explained(Writable, Protocol):
    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def end_line(self) -> int: ...


class Text(Protocol):
    """A repository's files, redacted."""

    def read(self, path: str, start: int = 1, end: int | None = None) -> str: ...
    def search(self, text: str, under: str = "") -> str: ...


class Queries(Protocol):
    """What `Index` offers. Every answer is redacted and bounded; a bad name is a `UsageError`."""

    def explain(self, target: str) -> Explained: ...
    def trace(self, start: str, end: str | None = None) -> Writable: ...
    def where(self, task: str) -> Found: ...


class _Read(Struct):
    path: str
    start: int = 1
    end: int = 0


class _Search(Struct):
    text: str
    path: str = ""


class _Explain(Struct):
    target: str


class _Trace(Struct):
    start: str
    end: str = ""


class _Where(Struct):
    task: str


def read_only_tools(index: Queries, files: Text) -> list[Tool]:
    return [
        Tool(
            "read",
            "Read numbered lines of a file: source, test, document, template or configuration.",
            _Read,
            lambda call: files.read(call.path, call.start, call.end or None),
        ),
        Tool(
            "search",
            "Find the lines that hold an exact text. path narrows it to a folder or a file.",
            _Search,
            lambda call: files.search(call.text, call.path),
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
