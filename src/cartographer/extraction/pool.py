"""Worker processes, each fed by a thread."""

import signal
import sys
from collections.abc import Iterable, Iterator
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

# The cost of finding only a file's imports, as a share of parsing all of it.
OUTLINE_COST = 0.1
# Large enough that a worker seldom waits for its thread, small enough that all finish together.
_BATCH_BYTES = 100_000
# Starting a worker takes about as long as parsing this much.
_BYTES_PER_WORKER = 150_000
# With less to parse than this, the last processor is better left to the main process.
_BYTES_FOR_LAST_WORKER = 600_000
# About a second's work for each worker. Later files are read only as results come back.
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
        self._finished: SimpleQueue[Results | Exception] = SimpleQueue()
        self._expected = 0  # Batches that were handed out and have not come back.
        self._total_cost = 0.0

    def __enter__(self) -> Self:
        # The first worker loads its libraries while the caller is still finding the tasks.
        self._add_worker()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_workers()
        for worker in self._workers:
            worker.join()

    def start(self, tasks: Iterable[tuple[bytes, Task]]) -> None:
        """Begin on tasks with their keys. `tasks` is read only a little ahead of the workers."""
        self._unread = _batches(tasks)
        self._hand_out(_BATCHES_AHEAD * self._jobs)

    def results(self) -> Iterator[Results]:
        """Yield outcomes under their tasks' keys as they arrive, and then end the workers."""
        while self._expected:
            result = self._finished.get()
            if isinstance(result, Exception):
                raise result
            self._expected -= 1
            self._hand_out(1)
            yield result
        self._stop_workers()

    def _hand_out(self, count: int) -> None:
        for batch in islice(self._unread, count):
            if len(self._workers) < self._workers_wanted():
                self._add_worker()
            self._waiting.put(batch)
            self._expected += 1
            self._total_cost += sum(map(_cost, batch.values()))

    def _workers_wanted(self) -> float:
        most = self._jobs if self._total_cost > _BYTES_FOR_LAST_WORKER else self._jobs - 1
        return min(most, self._total_cost / _BYTES_PER_WORKER)

    def _add_worker(self) -> None:
        try:
            worker = _Worker(self._root, self._waiting, self._finished)
            worker.start()
        except (OSError, RuntimeError) as error:  # The machine allows no further process or thread.
            if not self._workers:
                raise CartographerError(f"cannot start a parser: {error}") from error
            self._jobs = len(self._workers)
        else:
            self._workers.append(worker)

    def _stop_workers(self) -> None:
        for worker in self._workers:
            worker.cancel()
        self._waiting.put(None)


class _Worker(Thread):
    """Feeds one process. If a file kills it, that file fails and a new process takes the rest."""

    def __init__(
        self,
        root: Path,
        waiting: SimpleQueue[Batch | None],
        finished: SimpleQueue[Results | Exception],
    ) -> None:
        super().__init__(daemon=True)
        self._root = root
        self._waiting = waiting
        self._finished = finished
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
                self._finished.put(results)
        except Exception as error:
            self._finished.put(error)
        finally:
            # Pass the stop signal on. Ctrl-C may have left a running worker off the pool's list.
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
