"""The worker process: it reads batches of tasks, and answers each task as soon as it is done."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import IO

from cartographer.workers.messages import Task, receive, send

# Generated code chains hundreds of operators or `elif`s, and each link takes a few frames.
_RECURSION_LIMIT = 5000


def serve() -> None:
    """Work until the pool closes the pipe, as it also does by dying."""
    # The pipes move to new descriptors, so that what a parser prints cannot become an answer.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # A task's objects live until it ends, so garbage is collected only between batches.
    gc.disable()
    batches: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, batches), daemon=True).start()
    send(answers, b"ready")
    while True:
        for task in pickle.loads(batches.get()):
            _end_process_after(task.seconds)
            send(answers, _answer(task))
        _end_process_after(0)
        gc.collect(0)


def _listen(requests: IO[bytes], batches: SimpleQueue[bytes]) -> None:
    """Queue each batch, and exit when the pool has gone, even in the middle of a task."""
    while batch := receive(requests):
        batches.put(batch)
        del batch  # It may be a whole dialect's facts.
    os._exit(0)


def _answer(task: Task) -> bytes:
    """The task's result, or empty bytes if it raises."""
    try:
        return task.run()
    except Exception:
        sys.excepthook(*sys.exc_info())
        return b""


def _end_process_after(seconds: float) -> None:
    """Set a limit that holds even while a parser spins in C, or after the pool has died."""
    if sys.platform != "win32":
        # This counts processor time, so a busy machine cannot make a file look stuck.
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
