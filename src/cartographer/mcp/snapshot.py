"""Tells whether a folder has changed, without reading its files."""

import os
import time
from pathlib import Path

from cartographer.sources import SourceTree, git
from cartographer.sources.names import on_disk

# In nanoseconds. File systems keep time in ticks, and two edits within one leave the same stamp.
_SECOND = 10**9
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND  # Of those that keep only whole seconds.

Stamps = list[tuple[int, ...]]


class Snapshot:
    """A stamp of each listed file, and of each folder in which a new one could appear."""

    def __init__(self, tree: SourceTree, started: int) -> None:
        """`started` is when the listing of the tree began."""
        # Settings apply even where they exclude themselves.
        paths = (*tree.folders, *tree.paths, "cartographer.toml", "pyproject.toml")
        self._paths = [on_disk(tree.root, path) for path in paths] + _ignore_files_above(tree.root)
        self._stamps = self.look()
        finished = time.time_ns()
        # A file that was written about now could change again and keep its stamp.
        self._is_settled = not any(
            started - _tick(moment) <= moment <= finished
            for stamp in self._stamps
            for moment in stamp[:2]
        )

    def look(self) -> Stamps:
        return list(map(_stamp, self._paths))

    def matches(self, stamps: Stamps) -> bool:
        """Whether a look shows no change."""
        return self._is_settled and stamps == self._stamps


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
