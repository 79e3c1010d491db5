"""Results go to stdout and remarks to stderr: as UTF-8 with LF, whatever the locale."""

import os
import re
import sys
from typing import TextIO

from cartographer.errors import OutputError

# Control codes, marks that reverse the direction of text, and the bytes of an undecodable name.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def emit(text: str) -> None:
    """Print a result."""
    if sys.stdout.isatty():
        text = "\n".join(map(printable, text.expandtabs().split("\n")))
    _write(sys.stdout, text)


def say(line: str) -> None:
    """Print one line of progress, or an error."""
    _write(sys.stderr, printable(line) + "\n")


def printable(text: str) -> str:
    """The text on one line, without anything that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def _write(stream: TextIO, text: str) -> None:
    unwritten = memoryview(text.encode())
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
