"""Whole results, kept for as long as every file that went into them is unchanged."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from cartographer.sources import SourceTree
from cartographer.storage import Cache, key_of

_Result = TypeVar("_Result")


class _Entry(msgspec.Struct, array_like=True):
    consulted: dict[str, bytes]  # Digests of content. A file's time and size prove nothing.
    result: msgspec.Raw  # Decoded only once it is known to be current.


class Memo:
    def __init__(self, cache: Cache, tree: SourceTree) -> None:
        self.cache = cache
        self._tree = tree
        self._storing = True

    def recall(
        self, kind: type[_Result], inputs: object, compute: Callable[[], _Result]
    ) -> _Result:
        """The stored result, or else a new one. It may depend only on the tree and `inputs`."""
        tree = self._tree
        shared_key = key_of(kind.__name__, repr(inputs), tree.paths, tree.problems)
        # A commit has a key of its own, so that it and the working tree do not evict each other.
        key = key_of(shared_key, tree.commit) if tree.commit else shared_key
        if stored := self._current(key):
            return msgspec.msgpack.decode(stored, type=kind)
        # The working tree may have been at this commit when it was last mapped.
        inherited = self._current(shared_key) if tree.commit else None
        result = msgspec.msgpack.decode(inherited, type=kind) if inherited else compute()
        if self._storing:
            encoded = msgspec.msgpack.encode((tree.consulted, inherited or result))
            self.cache.put({key: encoded})
        return result

    def stop_storing(self) -> None:
        """Keep the result being computed out of the cache, and everything built on it."""
        self._storing = False

    def _current(self, key: bytes) -> msgspec.Raw | None:
        if not (stored := self.cache.get(key)):
            return None
        entry = msgspec.msgpack.decode(stored, type=_Entry)
        # Checking consults the same files, so a result built on this one inherits them.
        is_current = all(self._tree.digest(path) == old for path, old in entry.consulted.items())
        return entry.result if is_current else None
