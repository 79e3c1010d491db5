"""HTML pages, which take longer to get ready for than a small repository takes to link."""

import weakref
from contextlib import suppress
from pathlib import Path

import msgspec

from cartographer.extraction.processes import Process, end, start_python
from cartographer.records.map import MapData
from cartographer.rendering import Options
from cartographer.storage import Cache, fingerprint, key_of

_STANDBY = "from cartographer.rendering.html.standby import serve; serve({!a}, {!a})"


class Pages:
    """Takes a page from the cache, or else from a process that stands by, or else renders it."""

    def __init__(self, storage: Path | None = None) -> None:
        self._storage = storage
        self._standby: Process | None = None

    def prepare(self, root: Path, language: str) -> None:
        """Have an idle processor compile the templates and this language's lexer."""
        if self._standby:
            return
        with suppress(OSError):  # The machine may allow no further process.
            self._standby = start_python(_STANDBY.format(str(self._storage or ""), language), root)
            weakref.finalize(self, end, self._standby)

    def render(self, data: MapData, options: Options) -> str:
        with Cache(self._storage) as cache:
            key = key_of(fingerprint(), data, options)
            if stored := cache.get(key):
                return stored.decode()
            if not (page := self._ask_standby(data, options)):
                from cartographer.rendering import html

                page = html.renderer(cache)(data, options)
            cache.put({key: page.encode()})
            return page

    def _ask_standby(self, data: MapData, options: Options) -> str | None:
        """The page, unless the process has failed or has already served its one."""
        process, self._standby = self._standby, None
        if process and process.stdin and process.stdout:
            with suppress(OSError, msgspec.DecodeError):
                process.stdin.write(msgspec.json.encode((data, options)) + b"\n")
                process.stdin.flush()
                return msgspec.json.decode(process.stdout.readline(), type=str)
        return None
