"""Compiled templates, kept in the cache because compiling takes longer than rendering."""

from jinja2.bccache import Bucket, BytecodeCache

from cartographer.storage import Cache, fingerprint, key_of


class CompiledTemplates(BytecodeCache):
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def load_bytecode(self, bucket: Bucket) -> None:
        if stored := self._cache.get(_key(bucket)):
            bucket.bytecode_from_string(stored)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._cache.put({_key(bucket): bucket.bytecode_to_string()})


def _key(bucket: Bucket) -> bytes:
    return key_of(fingerprint(), bucket.key)
