"""A key-value cache for results that can always be computed again."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

# Room for the facts of a kernel-sized repository beside a few dozen ordinary ones.
SIZE_LIMIT = 2 * 1024**3
# Eviction frees more than it must, so that a full cache is not trimmed on every run.
_SHARE_KEPT = 0.5
# Another run holds the write lock for milliseconds. A longer wait costs more than a miss.
_LOCK_WAIT_SECONDS = 2.0
# A hit renews an entry only this often, so that a warm run writes nothing.
_RENEWAL_SECONDS = 24 * 3600

_CORRUPTION_ERRORS = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

_DATABASE = "cache-1.sqlite3"  # A new schema takes a new name.
_SETUP = """
    PRAGMA page_size = 16384;  -- A large value takes half as long as with the default.
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used INT, checksum INT, value BLOB);
"""
_EVICT = """
    DELETE FROM entries WHERE rowid IN (
        SELECT rowid FROM (
            SELECT rowid, sum(length(value)) OVER (ORDER BY used DESC, rowid DESC) AS newer
            FROM entries
        ) WHERE newer > ?
    )
"""


class Cache:
    """Bytes by key, shared between runs, for use in a `with` block on one thread.

    No method raises. A cache that is damaged, locked, full or read-only just misses, and a cache
    without a folder always does.
    """

    def __init__(self, folder: Path | None, size_limit: int = SIZE_LIMIT) -> None:
        self._file = folder / "derived" / _DATABASE if folder else None
        self._size_limit = size_limit
        self._connection: sqlite3.Connection | None = None
        self._to_renew: list[bytes] = []

    def __enter__(self) -> Self:
        if self._file:
            with self._tolerating_failure():
                create_private(self._file)
                self._connection = sqlite3.connect(self._file, timeout=_LOCK_WAIT_SECONDS)
                self._connection.execute("PRAGMA synchronous = OFF")
                if not self._connection.execute("PRAGMA table_info(entries)").fetchall():
                    self._connection.executescript(_SETUP)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._connection:
            with self._tolerating_failure():
                self._tidy(self._connection)
        self._disconnect()

    def get(self, key: bytes) -> bytes | None:
        if not self._connection:
            return None
        with self._tolerating_failure():
            query = "SELECT used + 0, checksum, CAST(value AS BLOB) FROM entries WHERE key = ?"
            for used, checksum, value in self._connection.execute(query, (key,)).fetchall():
                if isinstance(value, bytes) and checksum == _checksum(key, value):
                    if (used or 0) < time.time() - _RENEWAL_SECONDS:
                        self._to_renew.append(key)
                    return value
        return None

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        """Store the entries at once, so that they outlive a run that is killed."""
        if not self._connection:
            return
        now = int(time.time())
        rows = [(key, now, _checksum(key, value), value) for key, value in entries.items()]
        with self._tolerating_failure(), self._connection as connection:
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)

    def _tidy(self, connection: sqlite3.Connection) -> None:
        """Renew the entries that were used, then drop the oldest if the cache is too large."""
        with connection:
            if self._to_renew:
                renewals = [(int(time.time()), key) for key in self._to_renew]
                connection.executemany("UPDATE entries SET used = ? WHERE key = ?", renewals)
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if connection.execute(query).fetchone()[0] > self._size_limit:
                connection.execute(_EVICT, (self._size_limit * _SHARE_KEPT,))

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        """Do without the cache for the rest of this run, and start a damaged one afresh."""
        try:
            yield
        except (sqlite3.DataError, OverflowError):
            pass  # One value is too large for SQLite. Later ones can still be stored.
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            self._disconnect()
            # SQLite's message about a damaged schema quotes it, and so may not be UTF-8.
            is_garbled = isinstance(error, UnicodeDecodeError)
            if is_garbled or getattr(error, "sqlite_errorname", "").startswith(_CORRUPTION_ERRORS):
                for suffix in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        Path(f"{self._file}{suffix}").unlink()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def storage_folder() -> Path:
    """The user's folder for cartographer. Only `derived` within it is ever evicted."""
    if chosen := os.environ.get("CARTOGRAPHER_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("cartographer", appauthor=False)


def create_private(file: Path) -> None:
    """The cache holds pieces of source code, and is trusted, so only its owner may open it."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "getuid") and file.parent.stat().st_uid != os.getuid():
        raise PermissionError(f"{file.parent} belongs to another user")
    with suppress(FileExistsError):
        file.touch(mode=0o600, exist_ok=False)
        # Some CI services can keep a cache only inside the checkout.
        file.with_name(".gitignore").write_text("*\n", encoding="utf-8")


def _checksum(key: bytes, value: bytes) -> int:
    # The key is included because a damaged index can lead to another entry's row.
    return zlib.crc32(value, zlib.crc32(key))
