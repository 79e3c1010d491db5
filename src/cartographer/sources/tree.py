"""Read access to the listed files of a repository, and to nothing else."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from cartographer.errors import UsageError
from cartographer.records.files import Cause, Problem
from cartographer.records.settings import Settings
from cartographer.sources.content import Encodings, digest_of, read_bytes, text_of
from cartographer.sources.listing import Listing, list_files


class SourceTree:
    """A `Tree` on disk. It keeps no text, so its size does not grow with that of the files."""

    commit = ""  # Empty unless the files are read from git's objects.

    def __init__(self, root: Path, listing: Listing) -> None:
        self.root = root
        self.encodings: Encodings = {}
        self._list(listing)

    def _list(self, listing: Listing) -> None:
        self.paths: Sequence[str] = listing.paths
        self.problems: Sequence[Problem] = listing.problems
        self.folders = listing.folders
        # The digest that each file had when it was first looked at. A result stays valid for as
        # long as these, `paths` and `problems` stay the same.
        self.consulted: dict[str, bytes] = {}
        self._listed = frozenset(listing.paths)
        self.has_mixed_versions = False  # A file has changed between two reads.

    def select(self, settings: Settings) -> "SourceTree":
        """The tree as the settings' `include` and `exclude` patterns shape it."""
        if not settings.include and not settings.exclude:
            return self
        return self.relisted(list_files(self.root, settings, self.encodings))

    def relisted(self, listing: Listing) -> "SourceTree":
        """A tree that reads from the same place, with other paths."""
        other = copy(self)
        other._list(listing)
        return other

    @contextmanager
    def reopened(self) -> Iterator[None]:
        """Within this block, a tree that has been sent to another process can be read there."""
        yield

    def __contains__(self, path: str) -> bool:
        return path in self._listed

    def read(self, path: str) -> str:
        """A file's text with `\\n` line ends: empty if it is unlisted, binary or unreadable."""
        return text_of(self.read_bytes(path), self.encodings)

    def digest(self, path: str) -> bytes:
        """A hash of a file's content. Sizes and times are never trusted."""
        if path not in self.consulted:
            self.read_bytes(path)
        return self.consulted.get(path, b"")

    def read_bytes(self, path: str) -> bytes | Cause:
        if path not in self._listed:
            return "unreadable"
        content = self._content(path)
        known = content if isinstance(content, bytes) else f"\0{content}".encode()
        self.note({path: digest_of(known)})
        return content

    def note(self, consulted: Mapping[str, bytes]) -> None:
        """Record the versions of files that were read, here or by a worker."""
        for path, digest in consulted.items():
            if self.consulted.setdefault(path, digest) != digest:
                # Nothing else has this digest, so a result drawn from two versions is never reused.
                self.consulted[path] = os.urandom(len(digest))
                self.has_mixed_versions = True

    def matches(self, consulted: Mapping[str, bytes]) -> bool:
        """Whether these files are as they were. A result built on that consults them too."""
        return all(self.digest(path) == digest for path, digest in consulted.items())

    def _content(self, path: str) -> bytes | Cause:
        return read_bytes(self.root, path)


def open_tree(root: Path, encodings: Encodings | None = None) -> SourceTree:
    """List a folder. No file is read but those that say what to ignore."""
    try:
        os.scandir(root).close()
        root = root.resolve()  # This fails if the current folder has been deleted.
    except FileNotFoundError:
        raise UsageError(f"{root} does not exist.") from None
    except NotADirectoryError:
        raise UsageError(f"{root} is not a folder.") from None
    except OSError as error:
        raise UsageError(f"{root} cannot be read: {error.strerror}.") from None
    encodings = {} if encodings is None else encodings
    tree = SourceTree(root, list_files(root, Settings(), encodings))
    tree.encodings = encodings
    return tree
