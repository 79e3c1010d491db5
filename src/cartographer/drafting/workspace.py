"""The edits to the scratch copy. They alone make the patch, whatever else appears in the copy."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from cartographer.drafting.job import Project
from cartographer.drafting.text import EditError, new_content, replaced
from cartographer.sources import SourceTree
from cartographer.sources.content import decode, read_bytes
from cartographer.sources.listing import Listing, list_files
from cartographer.sources.names import on_disk

# Git refuses a patch for its own folder, under any name that some file system gives it.
_GIT_FOLDER = re.compile(r"(?:^|[/\\])(?:\.git|git~1)[. ]*(?:$|[/\\:])", re.IGNORECASE)


class Revision(NamedTuple):
    path: str
    before: bytes | None  # None for a new file.
    after: bytes


class Workspace:
    """The scratch copy's files, with the model's edits.

    Only files that the repository lists can be edited: none that is ignored, and no link.
    """

    def __init__(self, project: Project, root: Path) -> None:
        self._project = project
        self._root = root
        self._edits: list[Revision] = []
        self._found = self._listed()
        self._stamps = {path: self._stamp(path) for path in project.tree.paths}
        self.tree = self._current_tree()

    @property
    def revisions(self) -> list[Revision]:
        """The net change to each file."""
        first = {edit.path: edit.before for edit in reversed(self._edits)}
        last = {edit.path: edit.after for edit in self._edits}
        return [Revision(p, first[p], last[p]) for p in sorted(last) if first[p] != last[p]]

    def replace(self, path: str, old: str, new: str) -> str:
        path = confined(self._root, path)
        before = read_bytes(self._root, path) if path in self.tree else None
        if not isinstance(before, bytes):
            raise EditError(f"{path} is not one of the repository's text files")
        return self._apply(Revision(path, before, replaced(before, old, new)))

    def create(self, path: str, text: str) -> str:
        if not path.isprintable():
            raise EditError(f"{path!r} holds a character that cannot be shown")
        path = confined(self._root, path)
        # An empty file holds no text that could be replaced.
        is_empty = path in self.tree and read_bytes(self._root, path) == b""
        if os.path.lexists(on_disk(self._root, path)) and not is_empty:
            raise EditError(f"{path} exists already; use replace")
        return self._apply(Revision(path, b"" if is_empty else None, new_content(text)))

    def undo(self) -> str:
        if not self._edits:
            raise EditError("there is no edit to undo")
        path, before, _ = self._edits[-1]
        self._write(path, before)
        self._edits.pop()
        self.tree = self._current_tree()
        return path

    def reset(self) -> None:
        """Take back what a test run did to listed files, so that no later run depends on it."""
        edited = {edit.path: edit.after for edit in self._edits}
        for path in self._listed() - self._found - edited.keys():
            self._write(path, None)
        for path in self.tree.paths:
            if self._stamp(path) != self._stamps[path]:
                content = edited.get(path, self._project.tree.read_bytes(path))
                if isinstance(content, bytes):
                    self._write(path, content)

    @contextmanager
    def holding(self, contents: Mapping[str, bytes | None]) -> Iterator[None]:
        """Give some of the edited files other contents for a while."""
        try:
            for path, content in contents.items():
                self._write(path, content)
            yield
        finally:
            for revision in self.revisions:
                self._write(revision.path, revision.after)

    def part(self, paths: Sequence[str]) -> SourceTree:
        return SourceTree(self._root, Listing(sorted(paths), list(self._project.tree.problems)))

    def _apply(self, edit: Revision) -> str:
        path, before, after = edit
        if error := self._project.check_syntax(path, decode(before or b""), decode(after)):
            raise EditError(f"nothing was changed, because the edit adds a syntax error: {error}")
        self._write(path, after)
        if before is None and path not in self._listed():
            self._write(path, None)
            raise EditError(f"{path} is ignored or excluded, so it cannot be part of a patch")
        self._edits.append(edit)
        self.tree = self._current_tree()
        return path

    def _write(self, path: str, content: bytes | None) -> None:
        # A test may have put a link in the way since the path was last checked.
        file = Path(on_disk(self._root, confined(self._root, path)))
        try:
            # Writing into the file itself would also change any that is hard-linked to it.
            file.unlink(missing_ok=True)
            if content is None:
                self._prune(path)
                return
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            if path in self._project.tree:
                with suppress(FileNotFoundError):
                    shutil.copymode(on_disk(self._project.tree.root, path), file)
        except OSError as error:
            raise EditError(f"{path} cannot be written: {error.strerror}") from None
        self._stamps[path] = self._stamp(path)

    def _prune(self, path: str) -> None:
        """Remove the folders that were made for a file. To Python, an empty one is a package."""
        for folder in map(str, Path(path).parents):
            if not Path(on_disk(self._project.tree.root, folder)).is_dir():
                with suppress(OSError):
                    Path(on_disk(self._root, folder)).rmdir()

    def _current_tree(self) -> SourceTree:
        return self.part([*{*self._project.tree.paths, *(edit.path for edit in self._edits)}])

    def _listed(self) -> set[str]:
        return set(list_files(self._root, self._project.settings, encodings={}).paths)

    def _stamp(self, path: str) -> tuple[int, int] | None:
        try:
            status = os.lstat(on_disk(self._root, path))
        except OSError:
            return None
        return status.st_size, status.st_mtime_ns


def confined(root: Path, path: str) -> str:
    """A path in its plain form, if it stays beneath the root and passes through no link."""
    plain = posixpath.normpath(path)
    if "\0" in path or posixpath.isabs(plain) or plain.split("/")[0] in (".", ".."):
        raise EditError(f"{path!r} is not a relative path inside the repository")
    if _GIT_FOLDER.search(plain):
        raise EditError(f"{path!r} belongs to git")
    file = Path(on_disk(root, plain))
    if Path(os.path.realpath(file)) != file:
        raise EditError(f"{path!r} leads through a link")
    return plain
