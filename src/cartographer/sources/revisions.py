"""The files of a commit, read from git's objects. No filter runs, and nothing is checked out."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from cartographer.errors import CartographerError, UsageError
from cartographer.records.files import Cause
from cartographer.records.settings import Settings
from cartographer.sources import git
from cartographer.sources.content import MAX_FILE_BYTES, decode, read_bytes
from cartographer.sources.listing import Listing, list_commit
from cartographer.sources.names import as_listed
from cartographer.sources.tree import SourceTree

_SHA1_DIGITS = 40
_LFS_POINTER = b"version https://git-lfs"


class Blob(NamedTuple):
    id: str
    size: int | None  # None if the clone lacks it.


class Objects:
    """The pipes of one `git cat-file --batch`."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies

    def __getstate__(self) -> None:
        """Pipes cannot be sent to another process, which must open its own."""

    def read(self, blob: Blob) -> bytes | Cause:
        if blob.size is None:
            return "unreadable"
        if blob.size > MAX_FILE_BYTES:
            return "too large"
        try:
            self._requests.write(f"{blob.id}\n".encode())
            self._requests.flush()
            is_found = self._replies.readline().startswith(f"{blob.id} blob ".encode())
            reply = self._replies.read(blob.size + 1) if is_found else b""
        except OSError:
            reply = b""
        if len(reply) != blob.size + 1:
            raise CartographerError(f"git cannot read the object {blob.id}: run `git fsck`")
        return reply[:-1]


@contextmanager
def open_objects(root: Path) -> Iterator[Objects]:
    with git.start(root, "cat-file", "--batch") as process:
        assert process.stdin
        assert process.stdout
        yield Objects(process.stdin, process.stdout)


class CommitTree(SourceTree):
    """It can be read for as long as its objects are open."""

    def __init__(
        self, root: Path, listing: Listing, commit: str, blobs: Mapping[str, Blob], objects: Objects
    ) -> None:
        super().__init__(root, listing)
        self.commit = commit
        self.blobs = blobs
        self._objects = objects

    @contextmanager
    def reopened(self) -> Iterator[None]:
        with open_objects(self.root) as self._objects:
            yield

    def _content(self, path: str) -> bytes | Cause:
        return self._objects.read(self.blobs[path])


def open_commit(root: Path, commit: str, settings: Settings, objects: Objects) -> CommitTree:
    """What a commit holds beneath the root, listed by the same rules as a folder."""
    modes, ids = {}, {}
    for entry in git.run(root, "ls-tree", "-r", "-z", commit).split("\0")[:-1]:
        details, _, name = entry.partition("\t")
        # A name that is not UTF-8 is left out of a folder's listing too.
        if "\N{REPLACEMENT CHARACTER}" not in name:
            path = as_listed(name)
            modes[path], _, ids[path] = details.split()
    listing = list_commit(root, settings, modes)
    wanted = "".join(f"{ids[path]}\n" for path in listing.paths)
    sizes = git.run(root, "cat-file", "--batch-check=%(objectsize)", stdin=wanted).splitlines()
    has_tree = bool(modes or git.run(root, "cat-file", "-t", f"{commit}^{{tree}}"))
    if len(sizes) < len(listing.paths) or not has_tree:
        raise lacking(commit)
    blobs = {
        path: Blob(ids[path], int(size) if size.isdigit() else None)
        for path, size in zip(listing.paths, sizes, strict=True)
    }
    return CommitTree(root, listing, commit, blobs, objects)


def lacking(commit: str) -> UsageError:
    short = commit[:12]
    remedy = f"in a partial clone, `git diff --stat {short}` fetches them"
    return UsageError(f"this clone lacks some files of {short}: {remedy}")


def changed_paths(base: SourceTree, head: SourceTree) -> list[str]:
    """The files that only one side has, and those whose content differs."""
    assert isinstance(base, CommitTree)
    return [
        path
        for path in sorted({*base.paths, *head.paths})
        if path not in base or path not in head or _differs(base, head, path)
    ]


def _differs(base: CommitTree, head: SourceTree, path: str) -> bool:
    blob = base.blobs[path]
    if isinstance(head, CommitTree):
        return blob.id != head.blobs[path].id
    # These reads are no input of the graph, so they bypass the tree's record of what it consulted.
    new = read_bytes(head.root, path)
    if isinstance(new, str):
        return blob.size is not None and blob.size <= MAX_FILE_BYTES
    if _blob_id(new, like=blob.id) == blob.id:
        return False
    old = base.read_bytes(path)
    if isinstance(old, str):
        return True
    # A checkout may replace a pointer with its file, and change line ends or the encoding.
    if old.startswith(_LFS_POINTER):
        return hashlib.sha256(new).hexdigest().encode() not in old
    return not (text := decode(old)) or text != decode(new)


def _blob_id(content: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == _SHA1_DIGITS else "sha256"
    header = b"blob %d\0" % len(content)
    return hashlib.new(algorithm, header + content, usedforsecurity=False).hexdigest()
