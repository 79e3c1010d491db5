"""One file's bytes and text. These functions hold no state, so worker processes can call them."""

import math
import os
import re
import stat
from pathlib import Path

from cartographer.records.files import Cause
from cartographer.sources.names import on_disk

# SQLite's amalgamation, about the largest source file in common use, has 9 MB.
MAX_FILE_BYTES = 16 * 2**20

# Git looks this far for a zero byte. It also reaches past the longest licence headers.
HEAD_BYTES = 8000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# Python and Ruby obey this comment in a file's first two lines.
_CODING_LINE = re.compile(rb"(?:#[^\n]*\n|\r?\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([\w.-]+)")

# A file may have become a link or a pipe since it was listed. Windows lacks the first two flags.
_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_text(root: Path, path: str) -> str:
    """A listed file's text: empty if it is missing, binary, too large or unreadable."""
    content = read_bytes(root, path)
    return decode(content) if isinstance(content, bytes) else ""


def read_bytes(root: Path, path: str) -> bytes | Cause:
    """A listed file's bytes, or the reason why they cannot be had."""
    try:
        descriptor = os.open(on_disk(root, path), os.O_RDONLY | _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                return "unreadable"
            if status.st_size > MAX_FILE_BYTES:
                return "too large"
            return os.read(descriptor, status.st_size)
        finally:
            os.close(descriptor)
    except OSError:
        return "unreadable"


def decode(content: bytes) -> str:
    """Text with `\\n` line ends, or nothing for binary content."""
    from charset_normalizer import from_bytes

    declared = _CODING_LINE.match(content, endpos=HEAD_BYTES)
    # Weighing samples of code as if they were prose misreads valid UTF-8, and so does heeding any
    # `encoding="latin-1"` in it. With one tiny sample, the first encoding that fits is taken.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[declared[1].decode(), *_ENCODINGS] if declared else _ENCODINGS,
        preemptive_behaviour=bool(declared),
    )
    text = str(matches.best() or "")
    if "\0" in text[:HEAD_BYTES]:
        return ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
