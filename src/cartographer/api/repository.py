"""The folder to be mapped."""

import os
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

from cartographer.api.cloning import GIT_URL, clone
from cartographer.api.options import Progress, StrPath
from cartographer.api.origin import Origin, remote_of
from cartographer.errors import UsageError
from cartographer.sources import SourceTree, open_tree
from cartographer.sources.content import Encodings
from cartographer.sources.names import as_listed, as_text
from cartographer.storage.files import temporary_folder


class Repository:
    """A local folder, or a shallow clone that lasts as long as this object."""

    def __init__(self, location: StrPath, progress: Progress, encodings: Encodings) -> None:
        location = os.fspath(location)
        if not location:
            raise UsageError("the repository's path is empty")
        self.is_clone = bool(GIT_URL.match(location))
        if self.is_clone:
            progress("cloning", 0, 0)
        folder = self._clone(location) if self.is_clone else Path(location)
        progress("reading", 0, 0)
        self.tree = open_tree(folder, encodings)

    def origin(self, mapped: SourceTree) -> Origin:
        # A map outlives its clone, so the clone is asked now.
        return Origin(cloned_from=remote_of(mapped.root)) if self.is_clone else Origin(mapped)

    def inside(self, path: StrPath) -> str:
        """An absolute path beneath the root as the map writes it. Any other text stays as it is."""
        path = os.fspath(path)
        if Path(path).is_absolute():
            with suppress(ValueError):
                beneath = Path(os.path.realpath(path)).relative_to(self.tree.root)
                path = as_listed(beneath.as_posix())
        return as_text(path)

    def _clone(self, url: str) -> Path:
        lifetime = ExitStack()
        weakref.finalize(self, lifetime.close)
        folder = lifetime.enter_context(temporary_folder("cartographer-"))
        clone(url, folder)
        return folder
