"""The folder to be mapped, and where its files can be found by a reader of the map."""

import os
import re
import stat
import weakref
from dataclasses import dataclass
from pathlib import Path

from cartographer.api.options import Progress
from cartographer.errors import UsageError
from cartographer.sources import git

StrPath = str | os.PathLike[str]

# `https://host/path`, or the short form `user@host:path`.
_GIT_URL = re.compile(r"(https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:")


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
        return Path(os.path.relpath(self.root, folder)).as_posix()


class Repository:
    """A local folder, or a shallow clone that lasts as long as this object."""

    def __init__(self, location: StrPath, progress: Progress) -> None:
        location = os.fspath(location)
        self._is_clone = bool(_GIT_URL.match(location))
        if self._is_clone:
            progress("cloning", 0, 0)
        self.root = self._clone(location) if self._is_clone else _existing_folder(location)

    def origin(self) -> Origin:
        root = None if self._is_clone else self.root
        return Origin(root, git.remote_url(self.root) or "")

    def _clone(self, url: str) -> Path:
        from tempfile import TemporaryDirectory

        folder = TemporaryDirectory(prefix="cartographer-")
        weakref.finalize(self, folder.cleanup)
        root = Path(folder.name).resolve()
        git.clone(url, root)
        return root


def _existing_folder(location: str) -> Path:
    try:
        mode = os.stat(location).st_mode  # noqa: PTH116 - A Path would take "" for ".".
    except FileNotFoundError:
        raise UsageError(f"no such folder: {location}") from None
    except OSError as error:
        raise UsageError(f"cannot open {location}: {error.strerror}") from error
    if not stat.S_ISDIR(mode):
        raise UsageError(f"{location} is a file; name the repository's folder")
    return Path(location).resolve()
