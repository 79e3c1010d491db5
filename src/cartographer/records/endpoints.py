"""Where the parts of a system meet: addresses and names instead of calls."""

import re
from typing import Literal

from msgspec import Struct

from cartographer.records.spelling import folded

UNKNOWN = "…"
"""Stands for a part of a text that cannot be known without running the code."""

RPC = "RPC"
"""The method of a route that is a remote procedure."""

Via = Literal["http", "rpc", "queue", "event", "socket"]

ORIGIN = re.compile(rf"(?:[\w{UNKNOWN}]+:|{UNKNOWN})?//([^/]*)")
"""The scheme and the host at the start of an address."""

_LOCAL_HOST = re.compile(
    r"[^.]*|127\.0\.0\.1|0\.0\.0\.0|10\.0\.2\.2|.*\.(?:local|localhost|internal|svc|test)"
)
_PARAMETER = re.compile(r"\{\*?([^{}?]*)\??\}")


class Endpoint(Struct, frozen=True, gc=False):
    """One side of a boundary, such as a route or a request. `file` and `line` are its evidence."""

    via: Via
    side: Literal["serves", "uses"]
    # An address, a topic, or `Service/Method`. A route's parameters are `{name}`, `{name?}` if
    # optional, and `{*name}` if one takes the rest of the path.
    key: str
    symbol: str
    file: str
    line: int
    method: str = ""  # Empty if a route takes any, or if a request's is unknown.
    name: str = ""  # The name by which code and templates refer to a route.
    framework: str = ""
    exact: bool = False  # A request's address is whole: no client puts a base before it.
    tentative: bool = False  # A guess from naming, which counts only if its other end is found.
    below_base: bool = False  # A route whose path is given without its deployment's unknown prefix.
    page: bool = False  # A route that a front end draws.


class Link(Struct, frozen=True, gc=False, array_like=True):
    """A hop across a boundary, from the code that holds the key to the code that handles it."""

    caller: str
    callee: str
    line: int
    via: Via
    label: str
    source: int  # Indexes into the graph's `endpoints`.
    target: int


class Rpc(Struct, frozen=True):
    """A procedure as its schema declares it."""

    package: str
    service: str
    name: str
    file: str
    line: int
    routes: tuple[tuple[str, str], ...] = ()  # The method and path of each gateway route.

    @property
    def key(self) -> str:
        """The same for each spelling that generated code gives it."""
        return folded(f"{self.service}/{self.name}")


class Operation(Struct, frozen=True):
    """A route as an OpenAPI document declares it."""

    name: str
    method: str
    base: str  # The path of the document's first server.
    path: str
    file: str


def shown(path: str) -> str:
    """A route's path with each parameter as plain `{name}`."""
    return _PARAMETER.sub(r"{\1}", path)


def is_foreign(url: str) -> bool:
    """Whether an address names someone else's host."""
    origin = ORIGIN.match(url)
    host = origin[1].rpartition("@")[2].partition(":")[0] if origin else ""
    return not _LOCAL_HOST.fullmatch(host.lower())


def identity(name: str, place: str) -> str:
    """A key for a thing in the code, such as a job's class. Its place tells namesakes apart."""
    return f"{name}⟨{place}⟩"


def has_identity(key: str) -> bool:
    """Whether `identity` made a key."""
    return "⟨" in key


def label_of(key: str) -> str:
    """A key as a reader sees it."""
    return re.sub(r"⟨[^⟩]*⟩", "", key)
