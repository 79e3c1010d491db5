"""Results go to stdout and remarks to stderr: as UTF-8 with LF, whatever the locale."""

import os
import sys
from typing import TextIO

from cartographer.errors import OutputError
from cartographer.wording.characters import printable


def emit(text: str) -> None:
    """Print a result."""
    if sys.stdout.isatty():
        text = "\n".join(map(printable, text.expandtabs().split("\n")))
    _write(sys.stdout, text)


def say(line: str) -> None:
    """Print one line of progress, or an error."""
    from cartographer.sources.names import as_text  # Its package would double the time of --help.

    _write(sys.stderr, printable(as_text(line)) + "\n")


def _write(stream: TextIO, text: str) -> None:
    unwritten = memoryview(text.encode(errors="surrogateescape"))  # A path may be any bytes.
    try:
        while unwritten:  # Under `python -u`, a write may take only a part.
            unwritten = unwritten[stream.buffer.write(unwritten) :]
        stream.buffer.flush()
    except OSError as error:
        # Python flushes the stream again as it exits, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has seen enough, such as `head`, is no failure.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise OutputError(f"cannot write to standard output: {error.strerror}") from error
