"""Gets each dialect's part by the cheapest way: from the cache, in this process, or by a worker."""

import warnings
from collections.abc import Container, Iterator, Mapping
from functools import partial

import msgspec

from cartographer.extraction.lowering import decode_facts, decode_lowered
from cartographer.indexing import GRAPH_STAGES
from cartographer.indexing.dialects import (
    Inputs,
    Output,
    Report,
    link_dialect,
    link_in_worker,
    tree_agrees,
)
from cartographer.indexing.moves import Moves, moved, moves_between
from cartographer.records.files import File
from cartographer.sources.listing import Listing
from cartographer.storage import Cache, fingerprint, key_of
from cartographer.system.parts import Part
from cartographer.workers.messages import Task
from cartographer.workers.pool import Pool, Results

# Linking a line takes about as long as parsing this many bytes.
_COST_PER_LINE = 30

_Version = tuple[bytes, int]  # Of a file: the key of its facts, and its number of lines.


class _Entry(msgspec.Struct, array_like=True):
    versions: list[_Version]  # In the order of the files.
    output: Output


class PendingPart:
    """One dialect of one tree, on its way to being a part.

    The cache has one entry for a dialect with its list of files, which each edit replaces.
    """

    def __init__(
        self, inputs: Inputs, keys: Mapping[str, bytes], outlined: Container[str], cache: Cache
    ) -> None:
        """`keys` are those of the files' facts."""
        self.inputs, self._cache = inputs, cache
        files = inputs.files
        listed = [(file.path, file.language, file.role, file.path in outlined) for file in files]
        self._key = key_of("Part", fingerprint(*GRAPH_STAGES), listed, inputs.own_frameworks)
        self._versions = [(keys[file.path], file.lines) for file in files]
        self._reusable = self._find()
        self._results: Iterator[Results] | None = None
        self.lines = sum(file.lines for file in files if file.path not in outlined)
        self.identity = key_of(self._key, self._versions)

    @property
    def is_needed(self) -> bool:
        return self._reusable is None

    @property
    def is_in_worker(self) -> bool:
        return self._results is not None

    def send_to(self, pool: Pool) -> None:
        tree = self.inputs.tree  # The worker gets a copy that has consulted nothing.
        inputs = self.inputs._replace(tree=tree.relisted(Listing(tree.paths, [])))
        task = Task(partial(link_in_worker, inputs), self.lines * _COST_PER_LINE)
        self._results = pool.start([(self._key, task)])

    def finish(self) -> Part:
        # The other side of a diff may have stored the same dialect since the first look.
        reusable = None if self.is_in_worker else self._reusable or self._find()
        if reusable:
            output, edits = reusable
            part = _part_of(output)
            if reused := moved(part, edits) if edits else part:
                return reused
        # If a worker has failed, linking here raises the error where the caller can see it.
        output = self._from_worker() or link_dialect(self.inputs)
        self._cache.put({self._key: msgspec.msgpack.encode(_Entry(self._versions, output))})
        return _part_of(output)

    def _from_worker(self) -> Output | None:
        answer = next(self._results)[self._key] if self._results else None
        if not isinstance(answer, bytes):
            return None
        output, consulted, messages = msgspec.msgpack.decode(answer, type=Report)
        self.inputs.tree.note(consulted)
        for message in messages:
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return output

    def _find(self) -> tuple[Output, list[Moves]] | None:
        """The stored output and the edits since, if those have changed only lines and comments."""
        if not (stored := self._cache.get(self._key)):
            return None
        entry = msgspec.msgpack.decode(stored, type=_Entry)
        edits = []
        for file, old, new in zip(self.inputs.files, entry.versions, self._versions, strict=True):
            if old != new:
                if not (moves := self._moves(file, old_key=old[0])):
                    return None
                edits.append(moves)
        return (entry.output, edits) if tree_agrees(self.inputs, entry.output) else None

    def _moves(self, file: File, old_key: bytes) -> Moves | None:
        if not (stored := self._cache.get(old_key)):
            return None
        old, new = decode_lowered(stored).facts, self.inputs.facts[file.path]
        try:
            return moves_between(decode_facts(old), decode_facts(new), file)
        except RecursionError:
            return None


def _part_of(output: Output) -> Part:
    return msgspec.msgpack.decode(output.part, type=Part)
