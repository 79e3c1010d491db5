"""The `cartographer` command: each request becomes one call of the API."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence

_INTERRUPTED = 130
_TERMINATED = 143
# Linking makes millions of long-lived objects, which frequent collections would scan in vain. Only
# the command tunes the collector: the library runs in processes that belong to other programs.
_ALLOCATIONS_PER_COLLECTION = 2_000_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    try:
        if arguments is None:
            _prepare_process()
        # Everything else is loaded in here, where Ctrl-C leaves no traceback.
        from cartographer.cli.dispatch import dispatch

        return dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except (KeyboardInterrupt, RuntimeError) as error:
        # Python 3.11 wraps an interrupt that comes while a class is being made.
        if isinstance(error.__cause__ or error, KeyboardInterrupt):
            return _INTERRUPTED
        raise
    finally:
        if arguments is None:  # Only the exit is left, and Python's handler would be noisy.
            signal.signal(signal.SIGINT, signal.SIG_DFL)


def _prepare_process() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Collecting on the way out would add a tenth to a large run.
    # Exit through the `finally` blocks, so that temporary files are gone when the process is.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(_TERMINATED))
    # Python has None for a stream that the caller closed.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
