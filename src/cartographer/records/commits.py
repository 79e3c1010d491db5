"""What git knows about the past. Authors are never read."""

from msgspec import Struct


class Commit(Struct, frozen=True):
    id: str
    subject: str  # Not yet redacted.
    files: tuple[str, ...]  # Those beneath the root that it changed.


class Log(Struct, frozen=True):
    commits: tuple[Commit, ...] = ()  # The newest first, without merges.
    is_shallow: bool = False
    is_cut: bool = False  # Older commits were not read.
