"""What git knows about the past. Authors are never read."""

from msgspec import Struct

_LARGEST_CHANGE = 30


class Commit(Struct, frozen=True):
    id: str
    subject: str  # Not yet redacted.
    files: tuple[str, ...]  # Those beneath the root that it changed.


class Log(Struct, frozen=True):
    commits: tuple[Commit, ...] = ()  # The newest first, without merges.
    is_shallow: bool = False
    is_cut: bool = False  # Older commits were not read.

    @property
    def changes(self) -> list[Commit]:
        """Without sweeps such as a reformatting, which say nothing of any one file."""
        return [commit for commit in self.commits if len(commit.files) <= _LARGEST_CHANGE]
