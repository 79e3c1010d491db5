"""What passes between the pool and a worker: msgpack, each message preceded by its length."""

from typing import IO

import msgspec
from msgspec import Struct

from cartographer.records.files import Cause

_LENGTH_BYTES = 8


class Task(Struct, frozen=True, array_like=True):
    """Everything on which one file's facts depend."""

    language: str
    suffix: str
    content: bytes  # Decoding is costly, so it is left to the workers.
    outline: bool = False  # Only the imports are wanted.


class Outcome(Struct, frozen=True, array_like=True):
    """Encoded facts, or the reason that there are none."""

    facts: bytes = b""
    failure: Cause | None = None
    encoding: str = ""  # As detected, which spares the main process detecting it again.


def send(pipe: IO[bytes], message: object) -> None:
    body = msgspec.msgpack.encode(message)
    pipe.write(len(body).to_bytes(_LENGTH_BYTES) + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, still encoded, or None once the other side has gone."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    body = pipe.read(length)
    return body if length and len(body) == length else None
