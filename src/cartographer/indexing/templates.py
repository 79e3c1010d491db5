"""A tree's templates, each read only once for its path and content."""

from collections.abc import Iterable

import msgspec

from cartographer.manifests.templates import read_templates
from cartographer.records.templates import Template
from cartographer.sources import SourceTree
from cartographer.storage import Cache, fingerprint, key_of

_decode = msgspec.msgpack.Decoder(list[Template]).decode


def cached_templates(tree: SourceTree, paths: Iterable[str], cache: Cache) -> list[Template]:
    """What `read_templates` gives."""
    code = fingerprint("manifests", "records", "sources")

    def key(path: str) -> bytes:
        return key_of("Template", code, path, tree.digest(path))

    templates: list[Template] = []
    new: dict[bytes, bytes] = {}
    for path in paths:
        if not (encoded := cache.get(key(path))):
            encoded = msgspec.msgpack.encode(list(read_templates(tree, [path])))
            new[key(path)] = encoded  # Made afresh, since the file may have changed meanwhile.
        templates += _decode(encoded)
    cache.put(new)
    return templates
