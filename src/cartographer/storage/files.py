"""Temporary files and atomic writes that leave nothing behind, even if this process is killed."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

# `read` returns when its input closes, which happens however this process ends.
_WATCHDOG = 'read -r line; chmod -R u+rwX "$0"; rm -rf "$0"'


@contextmanager
def temporary_folder(prefix: str) -> Iterator[Path]:
    temporary = TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)
    folder = Path(temporary.name).resolve()
    with _removed_if_killed(folder), temporary:
        yield folder


def write_atomically(file: Path, content: bytes, new_mode: int = 0o666) -> None:
    """Write a file whole or not at all. An existing file keeps its permissions."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.absolute().with_name(f".cartographer-{os.urandom(6).hex()}.tmp")
    with _removed_if_killed(temporary):
        try:
            temporary.touch(new_mode, exist_ok=False)
            with temporary.open("wb") as stream:
                with suppress(FileNotFoundError):
                    shutil.copymode(file, temporary)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(file)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _removed_if_killed(path: Path) -> Iterator[None]:
    """A watchdog process removes the path if this process dies inside the block."""
    with ExitStack() as stack:
        # Windows has no such shell, and a machine may allow no further process.
        with suppress(OSError):
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, path],
                cwd="/",  # PATH may name the current folder, which is often the repository.
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.enter_context(watchdog)
            stack.callback(watchdog.kill)
        yield
