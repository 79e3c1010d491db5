"""The worker process: it reads batches of tasks, and answers each task as soon as it is done."""

import faulthandler
import gc
import os
import signal
import sys

import msgspec

from cartographer import languages
from cartographer.extraction.digests import add_digests
from cartographer.extraction.messages import Outcome, Task, receive, send
from cartographer.sources.content import decode_as, encoding_of

# Parsing takes under a second a megabyte, so only a parser that is stuck comes near these.
BASE_SECONDS = 10.0
SECONDS_PER_MEGABYTE = 10.0
# Generated code chains hundreds of operators or `elif`s, and each link takes a few frames.
RECURSION_LIMIT = 5000
# Lowering makes many objects and few cycles, so frequent collections would find little.
_ALLOCATIONS_PER_COLLECTION = 50_000


def serve() -> None:
    """Work until the pool closes the pipe, as it also does by dying."""
    # Whatever a parser prints must not end up among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    send(answers, "ready")
    while batch := receive(sys.stdin.buffer):
        for task in msgspec.msgpack.decode(batch, type=list[Task]):
            _end_process_after(BASE_SECONDS + SECONDS_PER_MEGABYTE * len(task.content) / 1e6)
            send(answers, _lower(task))
        # On Windows the limit counts wall time, and the next batch may be long in coming.
        faulthandler.cancel_dump_traceback_later()


def _lower(task: Task) -> Outcome:
    try:
        language = languages.load(task.language)
        encoding = encoding_of(task.content)
        text = decode_as(task.content, encoding)
        if task.outline:
            text = language.outline(text)
        facts = language.lower(task.suffix, text)
        for fault in facts.faults:
            print(f"{task.language}: {fault}", file=sys.stderr)
        add_digests(facts, text)
        return Outcome(msgspec.msgpack.encode(facts), encoding=encoding)
    except RecursionError:
        return Outcome(failure="too deeply nested")
    except Exception:
        sys.excepthook(*sys.exc_info())
        return Outcome(failure="parser crashed")


def _end_process_after(seconds: float) -> None:
    """Set a limit that holds even while a parser spins in C, or after the pool has died."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        # This counts processor time, so a busy machine cannot make a file look stuck.
        signal.setitimer(signal.ITIMER_PROF, seconds)
