"""Where a repository reads its settings, and where it shows that it talks to an outside system."""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

_KEY = re.compile(r"[A-Za-z_](?:[\w.:/-]{0,150}[A-Za-z\d])?")


class SettingUse(Struct, frozen=True, gc=False):
    """One place that reads or lists a key. Its texts are raw, so they may be secrets."""

    name: str
    file: str
    line: int
    # A `file` is one that the program loads, and an `example` is one for the operator to copy.
    origin: Literal["code", "file", "example"] = "code"
    symbol: str = ""  # The code that names the key, not the helper that looks it up.
    default: str | None = None
    required: bool = False  # This place fails without it.
    sample: str = ""  # The value that an example, or a profile that is off by default, gives it.
    comment: str = ""
    fallback: bool = False  # It has a default, whether or not that is known.


class ClientUse(Struct, frozen=True, gc=False):
    """A driver or a client library that the code uses, or that a manifest depends on."""

    kind: str
    library: str
    file: str
    line: int
    declared: bool = False  # By a manifest.


class Dependency(NamedTuple):
    """A package that a manifest names."""

    name: str
    file: str
    line: int


def is_key(name: str) -> bool:
    """Whether a text can be the whole name of a setting."""
    return bool(_KEY.fullmatch(name))
