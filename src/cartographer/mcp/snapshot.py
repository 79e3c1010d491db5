"""Tells whether a folder has changed, without reading its files."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from cartographer.records.settings import Settings
from cartographer.sources import git, open_tree, read_settings
from cartographer.sources.listing import list_files
from cartographer.sources.names import on_disk

# In nanoseconds. File systems keep time in ticks, and two edits within one leave the same stamp.
_SECOND = 10**9
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND  # Of those that keep only whole seconds.


class Snapshot:
    """A stamp of each listed file, and of each folder in which a new one could appear."""

    def __init__(self, root: Path, include: Sequence[str], exclude: Sequence[str]) -> None:
        started = time.time_ns()
        own = read_settings(open_tree(root))
        settings = Settings(include=(*own.include, *include), exclude=(*own.exclude, *exclude))
        listing = list_files(root, settings)
        # Settings apply even where they exclude themselves.
        paths = (*listing.folders, *listing.paths, "cartographer.toml", "pyproject.toml")
        watched = [on_disk(root, path) for path in paths] + _ignore_files_above(root)
        self._stamps = {path: _stamp(path) for path in watched}
        finished = time.time_ns()
        self._is_settled = not any(
            started - _tick(moment) <= moment <= finished
            for stamp in self._stamps.values()
            for moment in stamp[:2]
        )

    def is_current(self) -> bool:
        """Whether nothing has changed. False if files were being written when it was taken."""
        return self._is_settled and all(_stamp(path) == old for path, old in self._stamps.items())


def _stamp(path: str) -> tuple[int, ...]:
    """Two times, the inode and the size, or nothing for a file that is gone."""
    try:
        status = os.lstat(path)
    except OSError:
        return ()
    # No program can set ctime back. On Windows it is only the time of creation.
    return status.st_ctime_ns, status.st_mtime_ns, status.st_ino, status.st_size


def _tick(moment: int) -> int:
    return _FINE_TICK if moment % _SECOND else _COARSE_TICK


def _ignore_files_above(root: Path) -> list[str]:
    top = git.top_level(root) or root
    return [f"{folder}/.gitignore" for folder in root.parents if folder.is_relative_to(top)]
