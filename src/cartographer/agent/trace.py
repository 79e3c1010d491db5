"""A record of every model and tool call, as JSON Lines."""

import json
import os
import time
from pathlib import Path

from cartographer.agent.model import without_key
from cartographer.errors import OutputError
from cartographer.redaction import redact_recognised


class Trace:
    """Appends each event at once, so that a killed run and its resumption share one record."""

    def __init__(self, file: str | os.PathLike[str] | None, key: str) -> None:
        self._key = key
        self._file = Path(file) if file else None
        self._append("")  # A bad path should fail before anything is paid for.

    def record(self, event: str, started: float, **fields: object) -> None:
        if self._file:
            seconds = round(time.monotonic() - started, 3)
            line = {"event": event, "time": round(time.time(), 3), "seconds": seconds, **fields}
            self._append(json.dumps(_redacted(line, self._key)) + "\n")

    def _append(self, text: str) -> None:
        if not self._file:
            return
        try:
            with self._file.open("a", encoding="utf-8", newline="") as stream:
                stream.write(text)
        except OSError as error:
            raise OutputError(f"cannot write {self._file}: {error.strerror}") from error


def _redacted(value: object, key: str) -> object:
    if isinstance(value, dict):
        return {name: _redacted(item, key) for name, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, key) for item in value]
    return redact_recognised(without_key(value, key)) if isinstance(value, str) else value
