"""Worker processes, each fed by a thread.

They are plain subprocesses. Those of `multiprocessing` import the caller's main module again or
fork its threads, which fails in a notebook and in a script with no main guard.
"""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Mapping
from contextlib import suppress
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread

import msgspec

from cartographer.errors import CartographerError
from cartographer.extraction.messages import Outcome, Task, receive, send

# Large enough that a worker seldom waits for its thread, small enough that all finish together.
_BATCH_CHARACTERS = 100_000
# Starting a worker takes about as long as parsing this much.
_CHARACTERS_PER_WORKER = 150_000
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


def run_tasks(tasks: Mapping[bytes, Task], jobs: int, root: Path) -> Generator[Results, None, None]:
    """Yield outcomes under their tasks' keys as they arrive. Closing this ends every worker."""
    batches = _batches(tasks)
    expected = len(batches)
    needed = ceil(sum(map(_cost, tasks.values())) / _CHARACTERS_PER_WORKER)
    command = [sys.executable, "-P", "-S", "-c", _BOOTSTRAP, *_import_path(root)]
    workers = [_Worker(command) for _ in range(min(jobs, expected, max(needed, 1)))]
    arrivals: SimpleQueue[Results | Exception] = SimpleQueue()
    try:
        for worker in workers:
            Thread(target=worker.drain, args=(batches, arrivals), daemon=True).start()
        for _ in range(expected):
            arrival = arrivals.get()
            if isinstance(arrival, Exception):
                raise arrival
            yield arrival
    finally:
        for worker in workers:
            worker.cancel()


class _Worker:
    """One process at a time: a file that ends it is blamed, and a new process takes the rest."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        self._lock = Lock()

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
        finally:
            self._discard_process()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            process = self._process
        if process:
            process.kill()
            process.wait()

    def _attempt(self, batch: Batch) -> Results:
        """The batch's outcomes, up to and including a task that ends the process."""
        process = self._process or self._start()
        assert process.stdin and process.stdout
        with suppress(OSError):  # A dead process shows as a missing answer.
            send(process.stdin, list(batch.values()))
        results = {}
        for key in batch:
            if answer := receive(process.stdout):
                results[key] = msgspec.msgpack.decode(answer, type=Outcome)
                continue
            timed_out = process.wait() == (1 if sys.platform == "win32" else -signal.SIGPROF)
            results[key] = Outcome(failure="parser timed out" if timed_out else "parser crashed")
            self._discard_process()
            break
        return results

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._cancelled:
                raise CartographerError("parsing was cancelled")
            process = self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("CARTOGRAPHER_DEBUG") else subprocess.DEVNULL,
                env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
                # Ctrl-C is for the caller alone, or it would look like a crash of the parser.
                start_new_session=True,
            )
        assert process.stdout
        if not receive(process.stdout):
            raise CartographerError("cannot start a parser; CARTOGRAPHER_DEBUG=1 shows why")
        return process

    def _discard_process(self) -> None:
        if self._process:
            # Leaving the block closes the pipes and waits. Unsent input may fail to flush.
            with suppress(OSError), self._process as process:
                process.kill()
            self._process = None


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
            room = _BATCH_CHARACTERS
        batches[-1][key] = task
        room -= _cost(task)
    return batches


def _cost(task: Task) -> float:
    return len(task.text) * (_OUTLINE_COST if task.outline else 1)


def _import_path(root: Path) -> list[str]:
    """Where a worker finds its libraries, after the standard one.

    The caller's own path often holds the current folder or the repository, whose files must never
    run. A folder there is kept only if cartographer or its parser is installed in it.
    """
    specs = [find_spec(name) for name in ("cartographer", "msgspec", "tree_sitter")]
    homes = [Path(spec.origin).parent.parent for spec in specs if spec and spec.origin]
    others = [Path(entry).resolve() for entry in sys.path]
    current = Path().resolve()
    safe = [folder for folder in others if folder != current and not folder.is_relative_to(root)]
    return list(dict.fromkeys(map(str, [*homes, *safe])))
