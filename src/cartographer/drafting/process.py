"""One shell command, with a time limit, that leaves nothing of its process group behind."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread

# Far more than is ever shown, so that redaction sees the start of a secret that spans lines.
_KEPT_BYTES = 64 * 1024
# The time for a container's client to pass a signal on, or for the last output to arrive.
_GRACE_SECONDS = 2

# A watchdog in the group waits for its input to close, which happens if this process is killed.
_GUARDED = """
exec 3<&0 </dev/null
(trap '' TERM; read -r line <&3; kill -s TERM 0; sleep 1; kill -s KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$0" 3<&-
"""


def run_shell(
    command: str, folder: Path, environment: Mapping[str, str], seconds: float
) -> tuple[int | None, bytes]:
    """The exit code, which is None if the time ran out, and the end of the output."""
    output = bytearray()
    reading, writing = os.pipe()
    collector = Thread(target=_collect, args=(reading, output), daemon=True)
    collector.start()
    with (
        os.fdopen(writing, "wb") as sink,
        subprocess.Popen(
            ["/bin/sh", "-c", _GUARDED, command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
        ) as process,
    ):
        try:
            code = process.wait(seconds)
        except subprocess.TimeoutExpired:
            code = None
        finally:
            _end_group(process)
    # A daemon that left the group may hold the pipe open for ever.
    collector.join(_GRACE_SECONDS)
    return code, bytes(output)


def _collect(descriptor: int, output: bytearray) -> None:
    with os.fdopen(descriptor, "rb", buffering=0) as stream:
        while chunk := stream.read(_KEPT_BYTES):
            output += chunk
            del output[:-_KEPT_BYTES]


def _end_group(process: subprocess.Popen[bytes]) -> None:
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, request)
            process.wait(_GRACE_SECONDS)
