"""Worker processes, each fed by a thread."""

import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Literal, NamedTuple, Self

from cartographer.errors import CartographerError
from cartographer.workers.messages import Task, receive, send
from cartographer.workers.processes import Process, end, start_python
from cartographer.workers.processors import usable_processors

# Costs are counted in bytes of source to parse.
# Large enough that a worker seldom waits for its thread, small enough that all finish together.
_BATCH_COST = 100_000
# Starting a worker takes about as long as this much work.
_COST_PER_WORKER = 150_000
# With less work than this, the last processor is better left to the main process.
_COST_FOR_LAST_WORKER = 600_000
# About a second's work for each worker. Later tasks are made only as results come back.
_BATCHES_AHEAD = 20

_BOOTSTRAP = "from cartographer.workers.worker import serve; serve()"

Failure = Literal["crashed", "timed out"]
Results = dict[bytes, bytes | Failure]


class _Batch(NamedTuple):
    tasks: dict[bytes, Task]
    finished: SimpleQueue[Results | Exception]  # Where its results go.
    is_awaited: bool = True


# One worker ends on "retire", and all of them on "close".
_Order = _Batch | Literal["retire", "close"]


class Pool:
    """A pool of up to `jobs` worker processes. Leaving the `with` block in any way ends them."""

    def __init__(self, root: Path, jobs: int | None) -> None:
        self._root = root
        self.jobs = jobs or usable_processors()
        self._workers: list[_Worker] = []
        self._waiting: SimpleQueue[_Order] = SimpleQueue()
        self._batches_started = 0
        self._total_cost = 0.0

    def __enter__(self) -> Self:
        self._add_worker()
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.cancel()
        self.close()
        for worker in self._workers:
            worker.join()

    def start(self, tasks: Iterable[tuple[bytes, Task]]) -> Iterator[Results]:
        """Begin on tasks at once. The results come under their tasks' keys, as they arrive.

        `tasks` is read only a little ahead of the workers.
        """
        finished: SimpleQueue[Results | Exception] = SimpleQueue()
        unread = (_Batch(batch, finished) for batch in _batches(tasks))

        def results(expected: int) -> Iterator[Results]:
            while expected:
                result = finished.get()
                if isinstance(result, Exception):
                    raise result
                expected += self._hand_out(unread, 1) - 1
                yield result

        return results(self._hand_out(unread, _BATCHES_AHEAD * self.jobs))

    def prepare(self, load: Callable[[], bytes]) -> None:
        """Have the next free worker load what later tasks will need. Nothing waits for this."""
        self._waiting.put(_Batch({b"": Task(load, cost=0)}, SimpleQueue(), is_awaited=False))

    @property
    def is_busy(self) -> bool:
        return self._batches_started > sum(worker.batches_done for worker in self._workers)

    def shrink(self, jobs: int) -> None:
        """Run no more than this many of the later tasks at once."""
        for _ in range(jobs, min(self.jobs, len(self._workers))):
            self._waiting.put("retire")
        self.jobs = min(self.jobs, jobs)

    def close(self) -> None:
        """No further task will be started, so each worker ends as soon as it is idle."""
        self._waiting.put("close")

    def _hand_out(self, batches: Iterator[_Batch], most: int) -> int:
        """Queue up to `most` batches, and return how many were queued."""
        before = self._batches_started
        for batch in islice(batches, most):
            if len(self._workers) < self._workers_wanted():
                self._add_worker()
            self._waiting.put(batch)
            self._batches_started += 1
            self._total_cost += sum(task.cost for task in batch.tasks.values())
        return self._batches_started - before

    def _workers_wanted(self) -> float:
        most = self.jobs if self._total_cost > _COST_FOR_LAST_WORKER else self.jobs - 1
        return min(most, self._total_cost / _COST_PER_WORKER)

    def _add_worker(self) -> None:
        try:
            worker = _Worker(self._root, self._waiting)
            worker.start()
        except (OSError, RuntimeError) as error:  # The machine allows no further process or thread.
            if not self._workers:
                raise CartographerError(f"cannot start a parser: {error}") from error
            self.jobs = len(self._workers)
        else:
            self._workers.append(worker)


class _Worker(Thread):
    """Feeds one process. If a task kills it, that task fails and a new process takes the rest."""

    def __init__(self, root: Path, waiting: SimpleQueue[_Order]) -> None:
        super().__init__(daemon=True)
        self._root = root
        self._waiting = waiting
        self.batches_done = 0
        self._is_cancelled = False
        self._lock = Lock()  # No process may start once the worker is cancelled.
        self._launch()

    def run(self) -> None:
        while isinstance(batch := self._waiting.get(), _Batch):
            try:
                batch.finished.put(self._complete(batch.tasks))
            except Exception as error:
                batch.finished.put(error)
            self.batches_done += batch.is_awaited
        if batch == "close":
            # Pass it on. Ctrl-C may have left a running worker off the pool's list.
            self._waiting.put(batch)
        end(self._process)

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            self._process.kill()

    def _launch(self) -> None:
        with self._lock:
            if self._is_cancelled:
                raise CartographerError("the work was cancelled")
            self._is_ready = False
            self._process: Process = start_python(_BOOTSTRAP, self._root)

    def _complete(self, tasks: dict[bytes, Task]) -> Results:
        results: Results = {}
        while tasks:
            results |= self._attempt(tasks)
            tasks = {key: task for key, task in tasks.items() if key not in results}
        return results

    def _attempt(self, tasks: dict[bytes, Task]) -> Results:
        """The tasks' results, up to and including a task that ends the process."""
        if self._process.returncode is not None:
            try:
                self._launch()
            except OSError as error:
                raise CartographerError(f"cannot start a parser: {error}") from error
        process = self._process
        assert process.stdin and process.stdout
        if not self._is_ready and not receive(process.stdout):
            raise CartographerError("cannot start a parser; CARTOGRAPHER_DEBUG=1 shows why")
        self._is_ready = True
        with suppress(OSError):  # A dead process shows as a missing answer.
            send(process.stdin, pickle.dumps(list(tasks.values())))
        results: Results = {}
        for key in tasks:
            if (answer := receive(process.stdout)) is not None:
                results[key] = answer or "crashed"
                continue
            timed_out = process.wait() == (1 if sys.platform == "win32" else -signal.SIGPROF)
            results[key] = "timed out" if timed_out else "crashed"
            end(process)
            break
        return results


def _batches(tasks: Iterable[tuple[bytes, Task]]) -> Iterator[dict[bytes, Task]]:
    batch: dict[bytes, Task] = {}
    cost = 0.0
    for key, task in tasks:
        batch[key] = task
        cost += task.cost
        if cost >= _BATCH_COST:
            yield batch
            batch, cost = {}, 0.0
    if batch:
        yield batch
