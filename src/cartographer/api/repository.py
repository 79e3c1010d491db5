"""The folder to be mapped, and where its files can be found by a reader of the map."""

import os
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cartographer.api.cloning import GIT_URL, clone
from cartographer.api.options import Progress, StrPath
from cartographer.errors import UsageError
from cartographer.sources import git, open_tree
from cartographer.sources.names import as_listed, as_text


@dataclass(frozen=True)
class Origin:
    """What a map's links lead to."""

    root: Path | None = None  # None if the repository does not stay on this disk.
    remote: str = ""
    remote_folder: str = ""  # Where the root lies inside the remote repository.

    def root_from(self, folder: Path | None = None) -> str | None:
        """The relative way to the root from a folder, which by default is the root itself."""
        if self.root is None:
            return None
        folder = folder or self.root
        if folder.drive != self.root.drive:
            return None
        way = as_listed(Path(os.path.relpath(self.root, folder)).as_posix())
        # A folder's name that is not UTF-8 cannot be written in a link.
        return way if as_text(way) == way else None


class Repository:
    """A local folder, or a shallow clone that lasts as long as this object."""

    def __init__(self, location: StrPath, progress: Progress) -> None:
        location = os.fspath(location)
        if not location:
            raise UsageError("the repository's path is empty")
        self._is_clone = bool(GIT_URL.match(location))
        if self._is_clone:
            progress("cloning", 0, 0)
        folder = self._clone(location) if self._is_clone else Path(location)
        progress("reading", 0, 0)
        self.tree = open_tree(folder)

    def origin(self) -> Origin:
        root = self.tree.root
        inside = as_text(as_listed("/".join(root.relative_to(git.top_level(root) or root).parts)))
        return Origin(None if self._is_clone else root, git.remote_url(root) or "", inside)

    def inside(self, path: StrPath) -> str:
        """An absolute path beneath the root as the map writes it. Any other text stays as it is."""
        path = os.fspath(path)
        if Path(path).is_absolute():
            with suppress(ValueError):
                beneath = Path(os.path.realpath(path)).relative_to(self.tree.root)
                path = as_listed(beneath.as_posix())
        return as_text(path)

    def _clone(self, url: str) -> Path:
        folder = TemporaryDirectory(prefix="cartographer-")
        weakref.finalize(self, folder.cleanup)
        clone(url, Path(folder.name))
        return Path(folder.name)
