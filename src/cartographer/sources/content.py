"""One file's bytes and text. These functions hold no state, so worker processes can call them."""

import os
import stat
from hashlib import sha256
from pathlib import Path

from cartographer.records.files import Cause
from cartographer.sources.names import on_disk

# SQLite's amalgamation, about the largest source file in common use, has 9 MB.
MAX_FILE_BYTES = 16 * 2**20

# Git looks this far for a zero byte. It also reaches past the longest licence headers.
HEAD_BYTES = 8000

# These spell other scripts in ASCII, so that code such as `~{` or an escape would be misread.
_SEVEN_BIT_ENCODINGS = ("hz", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext", "iso2022_kr")

# A file may have become a link or a pipe since it was listed. Windows lacks the first two flags.
_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

Encodings = dict[bytes, str]
"""Those that have been detected, by the digest of the content."""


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
    return decode_as(content, encoding_of(content))


def text_of(content: bytes | Cause, encodings: Encodings) -> str:
    """As `decode`, but no content has its encoding detected twice. Empty if it was not read."""
    if not isinstance(content, bytes):
        return ""
    digest = digest_of(content)
    if digest not in encodings:
        encodings[digest] = encoding_of(content)
    return decode_as(content, encodings[digest])


def decode_as(content: bytes, encoding: str) -> str:
    """As `decode`, for content whose encoding has been detected already."""
    text = content.decode(encoding, errors="replace")
    if "\0" in text[:HEAD_BYTES]:
        return ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(content: bytes) -> str:
    import chardet

    detected = chardet.detect(
        content,
        max_bytes=MAX_FILE_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=_SEVEN_BIT_ENCODINGS,
        prefer_superset=True,
    )
    return detected["encoding"] or "utf-8"


def digest_of(content: bytes) -> bytes:
    return sha256(content).digest()
