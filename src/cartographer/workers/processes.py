"""Further Python processes, started so that none of the repository's code can run.

They are plain subprocesses. Those of `multiprocessing` import the caller's main module again or
fork its threads, which fails in a notebook and in a script with no main guard.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

Process = subprocess.Popen[bytes]

_SET_PATH = "import sys; sys.path += sys.argv[1:]\n"


def start_python(code: str, root: Path) -> Process:
    """Run code that talks through its standard input and output. `root` is the repository."""
    return subprocess.Popen(
        [sys.executable, "-P", "-S", "-c", _SET_PATH + code, *_import_path(root)],
        # Each read may wait for the interpreter's lock, so one should take all that has arrived.
        bufsize=2**16,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("CARTOGRAPHER_DEBUG") else subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        # Ctrl-C is for the caller alone, or it would look like a crash.
        start_new_session=True,
    )


def end(process: Process) -> None:
    # Leaving the block closes the pipes and waits. Unsent input may fail to flush.
    with suppress(OSError), process:
        process.kill()


def _import_path(root: Path) -> list[str]:
    """Where the process finds its libraries, after the standard one.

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
