"""An index that follows the files."""

import gc
import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Unpack

from cartographer.api import Index, index_repo
from cartographer.api.cloning import GIT_URL
from cartographer.api.options import RepoOptions
from cartographer.mcp.snapshot import Snapshot
from cartographer.sources import open_tree
from cartographer.wording import Wording


class LiveIndex:
    """Indexes on the first question, and again whenever a question finds the files changed.

    A git URL is cloned once and stays as it was.
    """

    def __init__(self, repo: str, **options: Unpack[RepoOptions]) -> None:
        # A mistake in the client's settings should stop the server, not fail each of its answers.
        Wording(options.get("language") or "en")
        self._root = None if GIT_URL.match(repo) else open_tree(Path(repo)).root
        self._repo = os.fspath(self._root or repo)
        self._options = options
        self._snapshot: Snapshot | None = None
        self._index: Index | None = None
        # An index builds its tables on first use, and the SDK calls from several threads.
        self._lock = Lock()

    def answer(self, question: Callable[[Index], str]) -> str:
        with self._lock:
            if self._index and self._snapshot and not self._snapshot.is_current():
                self._index = None
                gc.collect()  # An index holds cycles, and two would take twice the memory.
            self._index = self._index or self._build()
            return question(self._index)

    def _build(self) -> Index:
        # The snapshot comes first, so that an edit made during indexing counts as a change.
        if self._root:
            options = self._options
            self._snapshot = Snapshot(
                self._root, options.get("include", ()), options.get("exclude", ())
            )
        return index_repo(self._repo, **self._options)
