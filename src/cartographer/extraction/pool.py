"""Worker processes, each fed by a thread."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Self

import msgspec

from cartographer.errors import CartographerError
from cartographer.extraction.messages import Outcome, Task, receive, send
from cartographer.extraction.processes import Process, end, start_python
from cartographer.extraction.processors import usable_processors

# An outline is a search through the text, and a parse of a few lines.
OUTLINE_COST = 0.1
# Large enough that a worker seldom waits for its thread, small enough that all finish together.
_BATCH_BYTES = 100_000
# Starting a worker takes about as long as parsing this much.
_BYTES_PER_WORKER = 150_000
# With less to parse than this, the caller's own work makes better use of the last processor.
_BYTES_FOR_LAST_WORKER = 600_000
# About a second's work, so that the caller may look away. The other files are not yet read.
_BATCHES_AHEAD = 20

_BOOTSTRAP = "from cartographer.extraction.worker import serve; serve()"

Batch = dict[bytes, Task]
Results = dict[bytes, Outcome]


class Pool:
    """Workers for one round of tasks. Leaving the `with` block in any way ends them."""

    def __init__(self, root: Path, jobs: int | None) -> None:
        self._root = root
        self._jobs = jobs or usable_processors()
        self._workers: list[_Worker] = []
        self._unread: Iterator[Batch] = iter(())
        self._waiting: SimpleQueue[Batch | None] = SimpleQueue()
        self._arrivals: SimpleQueue[Results | Exception] = SimpleQueue()
        self._expected = 0  # Batches that were handed out and have not come back.
        self._total_cost = 0.0
        self._successor: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        # The first worker loads its libraries while the caller is still finding the tasks.
        self._hire()
        return self

    def __exit__(self, *exception: object) -> None:
        self._dismiss()
        for worker in self._workers:
            worker.join()

    def start(self, tasks: Iterable[tuple[bytes, Task]]) -> None:
        """Begin on tasks with their keys. They are drawn only a little ahead of the workers."""
        self._unread = _batches(tasks)
        self._hand_out(_BATCHES_AHEAD * self._jobs)

    def when_idle(self, action: Callable[[], None]) -> None:
        """Act as soon as a processor is needed by neither the workers nor the caller, if ever."""
        if len(self._workers) < self._jobs:
            action()
        elif self._jobs > 1:
            self._successor = action

    def results(self) -> Iterator[Results]:
        """Yield outcomes under their tasks' keys as they arrive, and then end the workers."""
        while self._expected:
            arrival = self._arrivals.get()
            if isinstance(arrival, Exception):
                raise arrival
            self._expected -= 1
            self._hand_out(1)
            yield arrival
        self._dismiss()
        if self._successor:
            self._successor()

    def _hand_out(self, count: int) -> None:
        for batch in islice(self._unread, count):
            if len(self._workers) < self._workers_wanted():
                self._hire()
            self._waiting.put(batch)
            self._expected += 1
            self._total_cost += sum(map(_cost, batch.values()))

    def _workers_wanted(self) -> float:
        most = self._jobs if self._total_cost > _BYTES_FOR_LAST_WORKER else self._jobs - 1
        return min(most, self._total_cost / _BYTES_PER_WORKER)

    def _hire(self) -> None:
        try:
            worker = _Worker(self._root, self._waiting, self._arrivals)
            worker.start()
        except (OSError, RuntimeError) as error:  # The machine allows no further process or thread.
            if not self._workers:
                raise CartographerError(f"cannot start a parser: {error}") from error
            self._jobs = len(self._workers)
        else:
            self._workers.append(worker)

    def _dismiss(self) -> None:
        for worker in self._workers:
            worker.cancel()
        self._waiting.put(None)


class _Worker(Thread):
    """One process at a time: a file that ends it is blamed, and a new process takes the rest."""

    def __init__(
        self,
        root: Path,
        waiting: SimpleQueue[Batch | None],
        arrivals: SimpleQueue[Results | Exception],
    ) -> None:
        super().__init__(daemon=True)
        self._root = root
        self._waiting = waiting
        self._arrivals = arrivals
        self._is_cancelled = False
        self._lock = Lock()  # No process may start once the worker is cancelled.
        self._launch()

    def run(self) -> None:
        try:
            while batch := self._waiting.get():
                results: Results = {}
                while batch:
                    results |= self._attempt(batch)
                    batch = {key: task for key, task in batch.items() if key not in results}
                self._arrivals.put(results)
        except Exception as error:
            self._arrivals.put(error)
        finally:
            # Each passes the end on, so it also reaches one that Ctrl-C kept off the pool's list.
            self._waiting.put(None)
            end(self._process)

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            self._process.kill()

    def _launch(self) -> None:
        with self._lock:
            if self._is_cancelled:
                raise CartographerError("parsing was cancelled")
            self._is_ready = False
            self._process: Process = start_python(_BOOTSTRAP, self._root)

    def _attempt(self, batch: Batch) -> Results:
        """The batch's outcomes, up to and including a task that ends the process."""
        process = self._process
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
            end(process)
            self._launch()
            break
        return results


def _batches(tasks: Iterable[tuple[bytes, Task]]) -> Iterator[Batch]:
    batch: Batch = {}
    cost = 0.0
    for key, task in tasks:
        batch[key] = task
        cost += _cost(task)
        if cost >= _BATCH_BYTES:
            yield batch
            batch, cost = {}, 0.0
    if batch:
        yield batch


def _cost(task: Task) -> float:
    return len(task.content) * (OUTLINE_COST if task.outline else 1)
