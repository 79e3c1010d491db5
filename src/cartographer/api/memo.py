"""Whole results, kept for as long as every file that went into them is unchanged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from cartographer.sources import SourceTree
from cartographer.sources.content import Encodings
from cartographer.storage import Cache, fingerprint, key_of

_Result = TypeVar("_Result")

# Enough for the ignore files and settings of many repositories.
_MOST_ENCODINGS = 1000


class _Entry(msgspec.Struct, array_like=True):
    consulted: dict[str, bytes]  # Digests of content. A file's time and size prove nothing.
    encodings: Encodings  # They are of use even once the result is stale.
    result: msgspec.Raw  # Decoded only once it is known to be current.


class Memo:
    """Caches whole results for one tree.

    A result may depend only on the tree and on the `inputs` that are given with it.
    """

    def __init__(self, cache: Cache, tree: SourceTree) -> None:
        self.cache = cache
        self.tree = tree
        self._storing = True

    def recall(
        self, kind: type[_Result], inputs: object, compute: Callable[[], _Result]
    ) -> _Result:
        """The stored result, or else a new one."""
        if (result := self.find(kind, inputs)) is None:
            result = compute()
            self.store(kind, inputs, result)
        return result

    def find(self, kind: type[_Result], inputs: object) -> _Result | None:
        stored = self._current(self._key(kind, inputs, self.tree.commit))
        # The working tree may have been at this commit when it was last mapped.
        if not stored and self.tree.commit and (stored := self._current(self._key(kind, inputs))):
            self.store(kind, inputs, stored)
        return msgspec.msgpack.decode(stored, type=kind) if stored else None

    def store(self, kind: type, inputs: object, result: object) -> None:
        if self._storing:
            consulted, known = self.tree.consulted, self.tree.encodings
            encodings = {each: known[each] for each in consulted.values() if each in known}
            entry = msgspec.msgpack.encode((consulted, encodings, result))
            self.cache.put({self._key(kind, inputs, self.tree.commit): entry})

    def stop_storing(self) -> None:
        """Keep the result being computed out of the cache, and everything built on it."""
        self._storing = False

    def _key(self, kind: type, inputs: object, commit: str = "") -> bytes:
        # A commit has a key of its own, so that it and the working tree do not evict each other.
        return key_of(kind.__name__, repr(inputs), self.tree.paths, self.tree.problems, commit)

    def _current(self, key: bytes) -> msgspec.Raw | None:
        if not (stored := self.cache.get(key)):
            return None
        entry = msgspec.msgpack.decode(stored, type=_Entry)
        self.tree.encodings.update(entry.encodings)
        return entry.result if self.tree.matches(entry.consulted) else None


@contextmanager
def stored_encodings(cache: Cache) -> Iterator[Encodings]:
    """Cache the encodings of files that are read before any lookup, such as `.gitignore`.

    Loading the detector for them would add half to the time of an unchanged run.
    """
    key = key_of("Encodings", fingerprint("sources"))
    stored = cache.get(key)
    encodings = msgspec.msgpack.decode(stored, type=Encodings) if stored else {}
    known = len(encodings)
    yield encodings
    if len(encodings) > known:
        newest = dict(list(encodings.items())[-_MOST_ENCODINGS:])
        cache.put({key: msgspec.msgpack.encode(newest)})
