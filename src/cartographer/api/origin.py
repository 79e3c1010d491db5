"""Where a reader of the map finds the mapped files: on this disk, or in a commit on the remote."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cartographer.api.own_maps import is_own_map
from cartographer.records.map import MapData
from cartographer.rendering import Remote
from cartographer.sources import SourceTree, git
from cartographer.sources.names import as_listed, as_text


@dataclass(frozen=True)
class Origin:
    """Where a map's links lead: a folder or a remote. A map read from JSON has neither."""

    tree: SourceTree | None = None  # None if the repository does not stay on this disk.
    cloned_from: Remote | None = None

    @property
    def root(self) -> Path | None:
        return self.tree.root if self.tree else None

    def root_from(self, folder: Path | None = None) -> str | None:
        """The relative path to the root from a folder, which by default is the root itself."""
        if self.root is None:
            return None
        folder = folder or self.root
        if folder.drive != self.root.drive:
            return None
        path = as_listed(Path(os.path.relpath(self.root, folder)).as_posix())
        # A folder's name that is not UTF-8 cannot be written in a link.
        return path if as_text(path) == path else None

    def remote(self) -> Remote | None:
        return remote_of(self.tree.root) if self.tree else self.cloned_from

    def with_differences(self, remote: Remote, data: MapData) -> Remote:
        """The remote, with the files of the map that are missing or differ at its commit."""
        tree = self.tree
        if tree is None:  # A fresh clone has no edits.
            return remote
        entries = git.run(tree.root, "ls-tree", "-r", "-z", remote.linked_commit).split("\0")[:-1]
        rows = (entry.partition("\t") for entry in entries)
        blobs = {path: header.rpartition(" ")[2] for header, _, path in rows}
        named = {text for text in _strings(msgspec.to_builtins(data)) if text in tree}
        differing = [path for path in named if not _is_blob(tree, path, blobs.get(path))]
        return replace(remote, differing=tuple(sorted(differing)))


def remote_of(root: Path) -> Remote | None:
    url = git.remote_url(root)
    head = url and git.run(root, "rev-parse", "--verify", "--quiet", "HEAD").strip()
    if not url or not head:
        return None
    commit = _before_map_commits(root, head)
    folder = "/".join(root.relative_to(git.top_level(root) or root).parts)
    return Remote(url, commit, _newest_pushed(root, commit), as_text(as_listed(folder)))


def _before_map_commits(root: Path, commit: str) -> str:
    """Skip commits that change only maps, or committing a page would change the next page."""
    comparison = ("diff-tree", "-r", "-z", "--name-only", "--relative")
    while changed := git.run(root, *comparison, f"{commit}^", commit).split("\0")[:-1]:
        if not all(_is_plain_file(root / path) and is_own_map(root, path) for path in changed):
            break
        commit = git.run(root, "rev-parse", f"{commit}^").strip()
    return commit


def _is_plain_file(file: Path) -> bool:
    """A commit may name a path at which there is now a link or a pipe, which must not be read."""
    return os.path.realpath(file) == str(file) and os.path.isfile(file)  # noqa: PTH113


def _newest_pushed(root: Path, commit: str) -> str:
    """The commit or its nearest ancestor that the remote is known to have. No request is made."""
    name, _ = git.main_remote(root)
    # A clone of one tag keeps it under refs/tags, and GitHub's CI keeps a pull request apart.
    refspecs = git.run(root, "config", "--get-all", f"remote.{name}.fetch").split()
    places = [refspec.partition(":")[2].removesuffix("*") for refspec in refspecs]
    places += [f"refs/remotes/{name}/", "refs/remotes/pull/"]
    fetched = git.run(root, "for-each-ref", "--format=%(objectname)", *filter(None, places)).split()
    if git.run(root, "rev-parse", "--is-shallow-repository").strip() == "true":
        fetched += git.run(root, "rev-list", "--max-parents=0", commit).split()
    exclusions = "".join(f"^{each}\n" for each in fetched)
    unpushed = git.run(root, "rev-list", "--boundary", commit, "--stdin", stdin=exclusions).split()
    if not unpushed:
        return commit
    return next((line[1:] for line in unpushed if line.startswith("-")), "")


def _is_blob(tree: SourceTree, path: str, blob: str | None) -> bool:
    """Whether a file had a blob's content when it was mapped.

    `git status` could tell, but it runs the repository's filters.
    """
    mapped = tree.digest(path)
    content = tree.read_bytes(path)
    if blob is None or tree.digest(path) != mapped:
        return False
    if not isinstance(content, bytes):  # The map shows no line of a file that it cannot read.
        return True
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    # A checkout on Windows may have converted the line ends.
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each)).hexdigest() == blob
        for each in (content, content.replace(b"\r\n", b"\n"))
    )


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
