"""What passes between the pool and a worker. Each message is preceded by its length."""

from collections.abc import Callable
from typing import IO, NamedTuple

_LENGTH_BYTES = 8


class Task(NamedTuple):
    """A function for a worker to run. It is sent pickled, and only its bytes come back."""

    run: Callable[[], bytes]
    cost: float  # As the bytes of source that could be parsed in the same time.
    seconds: float = 0  # Of processor time, after which the worker ends. Zero is no limit.


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other side has gone."""
    header = pipe.read(_LENGTH_BYTES)
    length = int.from_bytes(header)
    message = pipe.read(length)
    return message if len(header) == _LENGTH_BYTES and len(message) == length else None
