"""A model's replies. They were paid for, so nothing evicts them and no upgrade discards them."""

import json
from hashlib import sha256
from pathlib import Path

from cartographer.storage.cache import create_private
from cartographer.storage.files import write_atomically

# A new format takes a new folder, and must go on reading this one.
_FOLDER = "replies-1"


class ReplyStore:
    """One file for each request, named by its content. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder / _FOLDER if folder else None

    def get(self, request: object) -> bytes | None:
        try:
            return (self._folder / _name(request)).read_bytes() if self._folder else None
        except OSError:
            return None

    def put(self, request: object, reply: bytes) -> None:
        """Store a reply whole or not at all, even if the run is killed. May raise `OSError`."""
        if not self._folder:
            return
        create_private(self._folder / ".gitignore")
        write_atomically(self._folder / _name(request), reply, new_mode=0o600)


def _name(request: object) -> str:
    # Canonical JSON, so that the name depends on no library's version.
    canonical = json.dumps(request, sort_keys=True, separators=(",", ":"))
    return f"{sha256(canonical.encode()).hexdigest()}.json"
