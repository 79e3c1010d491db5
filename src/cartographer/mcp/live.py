"""An index that follows the files."""

import gc
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Unpack

from cartographer.api import Index
from cartographer.api.cloning import GIT_URL
from cartographer.api.options import RepoOptions
from cartographer.api.pipeline import Pipeline
from cartographer.mcp.snapshot import Snapshot
from cartographer.sources import SourceTree, open_tree
from cartographer.wording import Wording

# The files are watched for this long after each question.
WATCHED_SECONDS = 300.0
_SHORTEST_PAUSE = 0.1
# After each look at the files, the watcher pauses this many times as long: 4% of a processor.
_PAUSE_PER_LOOK = 25

Question = Callable[[Index], str]


class LiveIndex:
    """An index that follows edits to the files.

    Indexes on the first question, and again whenever a question finds the files changed.

    With `watch`, a thread indexes soon after each edit, so that the next question need not wait.
    A git URL is cloned once and stays as it was.
    """

    def __init__(self, repo: str, *, watch: bool = False, **options: Unpack[RepoOptions]) -> None:
        # A mistake in the client's settings should stop the server, not fail each of its answers.
        Wording(options.get("language") or "en")
        self._repo = repo if GIT_URL.match(repo) else os.fspath(open_tree(Path(repo)).root)
        self._options = options
        self._snapshot: Snapshot | None = None
        self._index: Index | None = None
        self._tree: SourceTree | None = None
        self._may_watch = watch
        self._is_watching = False
        self._last_question: Question = repr
        self._last_asked = self._resting_until = 0.0
        self._catch_ups = 0  # How often the watcher has indexed since the last question.
        # An index builds its tables on first use, and the SDK calls from several threads.
        self._lock = Lock()

    def answer(self, question: Question) -> str:
        with self._lock:
            self._last_question, self._last_asked = question, time.monotonic()
            self._catch_ups = 0
            index = self._current()
            if self._may_watch and not self._is_watching:
                self._is_watching = True
                Thread(target=self._watch, daemon=True).start()
            answer = question(index)
            # An edit during the call could pair the old graph's lines with the new text.
            is_torn = self._tree and self._tree.has_mixed_versions
            return question(self._current()) if is_torn else answer

    def _current(self) -> Index:
        if self._snapshot and not self._snapshot.matches(self._snapshot.look()):
            self._index = self._snapshot = None
            gc.collect()  # An index holds cycles, and two would take twice the memory.
        if not self._index:
            started = time.time_ns()
            pipeline = Pipeline(self._repo, **self._options)
            # No source has been read yet, so an edit made during indexing counts as a change.
            if not pipeline.repository.is_clone:
                self._snapshot = Snapshot(pipeline.selected, started)
            self._index, self._tree = Index(pipeline), pipeline.tree
        return self._index

    def _watch(self) -> None:
        pause, earlier = _SHORTEST_PAUSE, None
        while True:
            time.sleep(pause)
            with self._lock:
                if not self._snapshot or time.monotonic() > self._last_asked + WATCHED_SECONDS:
                    self._is_watching = False
                    return
                if self._catch_ups and time.monotonic() < self._resting_until:
                    continue
                started = time.thread_time()
                stamps = self._snapshot.look()
                pause = max(_SHORTEST_PAUSE, _PAUSE_PER_LOOK * (time.thread_time() - started))
                if self._snapshot.matches(stamps):
                    earlier = None
                    continue
                if stamps == earlier:  # The edits have stopped.
                    self._catch_up()
                elif earlier is None:  # An edit has begun, so the next look comes soon.
                    pause = _SHORTEST_PAUSE
                earlier = stamps

    def _catch_up(self) -> None:
        """Asking the last question again builds the tables that the next one is likely to need."""
        started = time.monotonic()
        with suppress(Exception):  # The next question will meet the fault, if it lasts.
            self._last_question(self._current())
        # A log or a database in the folder may change all the time, so each rest is longer.
        finished = time.monotonic()
        self._resting_until = finished + (2**self._catch_ups - 1) * (finished - started)
        self._catch_ups += 1
