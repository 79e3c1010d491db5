"""The worker process: it reads batches of tasks, and answers each task as soon as it is done."""

import faulthandler
import gc
import os
import pickle
import signal
import sys

from cartographer.workers.messages import Task, receive, send

# Generated code chains hundreds of operators or `elif`s, and each link takes a few frames.
_RECURSION_LIMIT = 5000


def serve() -> None:
    """Work until the pool closes the pipe, as it also does by dying."""
    # Whatever a parser prints must not end up among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # A task's objects live until it ends, so garbage is collected only between batches.
    gc.disable()
    send(answers, b"ready")
    while batch := _next_batch():
        for task in batch:
            _end_process_after(task.seconds)
            send(answers, _answer(task))
        _end_process_after(0)
        gc.collect(0)


def _next_batch() -> list[Task]:
    message = receive(sys.stdin.buffer)
    return pickle.loads(message) if message else []


def _answer(task: Task) -> bytes:
    """Empty if the task raises."""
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
