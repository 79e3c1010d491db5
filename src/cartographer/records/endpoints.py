"""Where the parts of a system meet: addresses and names instead of calls."""

import re
from typing import Literal

from msgspec import Struct

UNKNOWN = "…"
"""Stands for a part of a text that cannot be known without running the code."""

Via = Literal["http", "rpc", "queue", "event", "socket"]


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


class Link(Struct, frozen=True, gc=False, array_like=True):
    """A hop across a boundary, from the code that holds the key to the code that handles it."""

    caller: str
    callee: str
    line: int
    via: Via
    label: str
    source: int  # Indexes into the graph's `endpoints`.
    target: int


def identity(name: str, place: str) -> str:
    """A key for a thing in the code, such as a job's class. Its place tells namesakes apart."""
    return f"{name}⟨{place}⟩"


def label_of(key: str) -> str:
    """A key as a reader sees it."""
    return re.sub(r"⟨[^⟩]*⟩", "", key)
