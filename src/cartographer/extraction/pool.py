"""Worker processes, each fed by a thread.

They are plain subprocesses. Those of `multiprocessing` import the caller's main module again or
fork its threads, which fails in a notebook and in a script with no main guard.
"""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import ceil
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Self

import msgspec

from cartographer.errors import CartographerError
from cartographer.extraction.messages import Outcome, Task, receive, send
from cartographer.extraction.processors import usable_processors

# Large enough that a worker seldom waits for its thread, small enough that all finish together.
_BATCH_BYTES = 100_000
# Starting a worker takes about as long as parsing this much.
_BYTES_PER_WORKER = 150_000
# An outline is a search through the text, and a parse of a few lines.
_OUTLINE_COST = 0.1

_BOOTSTRAP = """
import sys
sys.path += sys.argv[1:]
from cartographer.extraction.worker import serve
serve()
"""

Batch = dict[bytes, Task]
Results = dict[bytes, Outcome]


class Pool:
    """Workers for one round of tasks. Leaving the `with` block in any way ends them."""

    def __init__(self, root: Path, jobs: int | None) -> None:
        self._command = [sys.executable, "-P", "-S", "-c", _BOOTSTRAP, *_import_path(root)]
        self._jobs = jobs or usable_processors()
        self._workers = [_Worker(self._command)]
        self._threads: list[Thread] = []

    def __enter__(self) -> Self:
        # The first worker loads its libraries while the caller is still finding the tasks.
        self._workers[0].launch()
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.cancel()
        for thread in self._threads:
            thread.join()
        for worker in self._workers:
            worker.discard_process()

    def run(self, tasks: Mapping[bytes, Task]) -> Iterator[Results]:
        """Yield outcomes under their tasks' keys, as they arrive."""
        batches = _batches(tasks)
        expected = len(batches)
        worthwhile = ceil(sum(map(_cost, tasks.values())) / _BYTES_PER_WORKER)
        self._workers += [
            _Worker(self._command) for _ in range(1, min(self._jobs, expected, worthwhile))
        ]
        arrivals: SimpleQueue[Results | Exception] = SimpleQueue()
        for worker in self._workers:
            thread = Thread(target=worker.drain, args=(batches, arrivals), daemon=True)
            thread.start()
            self._threads.append(thread)
        for _ in range(expected):
            arrival = arrivals.get()
            if isinstance(arrival, Exception):
                raise arrival
            yield arrival


class _Worker:
    """One process at a time: a file that ends it is blamed, and a new process takes the rest."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._is_ready = False
        self._is_cancelled = False
        self._lock = Lock()  # No process may start once the worker is cancelled.

    def drain(self, batches: deque[Batch], arrivals: SimpleQueue[Results | Exception]) -> None:
        try:
            while batch := _take(batches):
                results: Results = {}
                while batch:
                    results |= self._attempt(batch)
                    batch = {key: task for key, task in batch.items() if key not in results}
                arrivals.put(results)
        except Exception as error:
            arrivals.put(error)

    def launch(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_cancelled:
                raise CartographerError("parsing was cancelled")
            self._is_ready = False
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("CARTOGRAPHER_DEBUG") else subprocess.DEVNULL,
                env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
                # Ctrl-C is for the caller alone, or it would look like a crash of the parser.
                start_new_session=True,
            )
            return self._process

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            if process := self._process:
                process.kill()

    def discard_process(self) -> None:
        if self._process:
            # Leaving the block closes the pipes and waits. Unsent input may fail to flush.
            with suppress(OSError), self._process:
                self._process = None

    def _attempt(self, batch: Batch) -> Results:
        """The batch's outcomes, up to and including a task that ends the process."""
        process = self._process or self.launch()
        assert process.stdin and process.stdout
        if not self._is_ready and not receive(process.stdout):
            raise CartographerError("cannot start a parser; CARTOGRAPHER_DEBUG=1 shows why")
        self._is_ready = True
        with suppress(OSError):  # A dead process shows as a missing answer.
            send(process.stdin, list(batch.values()))
        results = {}
        for key in batch:
            if answer := receive(process.stdout):
                results[key] = msgspec.msgpack.decode(answer, type=Outcome)
                continue
            timed_out = process.wait() == (1 if sys.platform == "win32" else -signal.SIGPROF)
            results[key] = Outcome(failure="parser timed out" if timed_out else "parser crashed")
            self.discard_process()
            break
        return results


def _take(batches: deque[Batch]) -> Batch | None:
    try:
        return batches.popleft()
    except IndexError:
        return None


def _batches(tasks: Mapping[bytes, Task]) -> deque[Batch]:
    """The largest files come first, so that none is left running alone at the end."""
    batches: deque[Batch] = deque()
    room = 0.0
    for key, task in sorted(tasks.items(), key=lambda item: -_cost(item[1])):
        if room <= 0:
            batches.append({})
            room = _BATCH_BYTES
        batches[-1][key] = task
        room -= _cost(task)
    return batches


def _cost(task: Task) -> float:
    return len(task.content) * (_OUTLINE_COST if task.outline else 1)


def _import_path(root: Path) -> list[str]:
    """Where a worker finds its libraries, after the standard one.

    The caller's own path often holds the current folder or the repository, whose files must never
    run. A folder there is kept only if cartographer or its libraries are installed in it.
    """
    homes = [Path(__file__).parents[2], Path(msgspec.__file__).parents[1]]
    # The current folder may have been deleted, and then it has no name to resolve.
    others = [entry.resolve() for entry in map(Path, sys.path) if _lies_elsewhere(entry)]
    safe = [folder for folder in others if not folder.is_relative_to(root)]
    return list(dict.fromkeys(map(str, [*homes, *safe])))


def _lies_elsewhere(entry: Path) -> bool:
    """Whether an entry of the import path exists, and is not the current folder."""
    try:
        return not entry.samefile(os.curdir)
    except OSError:
        return False
