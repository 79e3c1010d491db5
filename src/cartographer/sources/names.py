"""Listed paths are UTF-8, as git keeps them, even where the locale names files another way."""

import os
import re
from pathlib import Path

# Half of a surrogate pair that stands for no byte, as a cut emoji in JSON leaves behind.
_BROKEN = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def on_disk(root: Path, path: str) -> str:
    """The name under which the system knows a listed path."""
    if not path.isascii():
        path = os.fsdecode(path.encode(errors="surrogateescape"))
    return f"{root}/{path}"


def as_listed(name: str) -> str:
    """A name that the system gave. Bytes that are not UTF-8 stay escaped."""
    return name if name.isascii() else os.fsencode(name).decode(errors="surrogateescape")


def as_text(words: str) -> str:
    """Text in which any escaped bytes, as a command line may hold, have been replaced."""
    encoded = _BROKEN.sub("?", words).encode(errors="surrogateescape")
    return encoded.decode(errors="backslashreplace")
