"""Gets each dialect's part by the cheapest way: from the cache, in this process, or by a worker."""

import warnings
from collections.abc import Container, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import msgspec

from cartographer.extraction.lowering import decode_facts, decode_lowered
from cartographer.indexing import GRAPH_STAGES
from cartographer.indexing.dialects import (
    Basis,
    Inputs,
    Report,
    is_current,
    link_dialect,
    link_in_worker,
)
from cartographer.indexing.moves import Moves, moved, moves_between
from cartographer.records.files import File
from cartographer.sources.listing import Listing
from cartographer.storage import Cache, fingerprint, key_of
from cartographer.system.parts import Part, decode_part, encode_part
from cartographer.workers.messages import Task
from cartographer.workers.pool import Pool, Results

# Linking a line takes about as long as parsing this many bytes.
_COST_PER_LINE = 30


class _Version(NamedTuple):
    """One file's facts, as they were when a part was linked."""

    key: bytes  # Of its facts.
    lines: int


class _Entry(NamedTuple):
    versions: list[_Version]  # In the order of the files.
    basis: Basis
    part: msgspec.Raw  # Decoded only once it is known to be current.


class PendingPart:
    """One dialect of one tree, or one slice of it, on its way to being a part.

    The cache has one entry for a dialect with its list of files, which each edit replaces.
    """

    def __init__(
        self, inputs: Inputs, keys: Mapping[str, bytes], outlined: Container[str], cache: Cache
    ) -> None:
        """`keys` are those of the files' facts."""
        self.inputs, self._cache = inputs, cache
        self._files = files = inputs.files_read
        listed = [(file.path, file.language, file.role, file.path in outlined) for file in files]
        code, cut = fingerprint(*GRAPH_STAGES), (inputs.place, sorted(inputs.borrowed))
        self._key = key_of("Part", code, listed, cut, inputs.own_frameworks)
        self._versions = [_Version(keys[file.path], file.lines) for file in files]
        self._reusable = self._find()
        self._results: Iterator[Results] | None = None
        self.lines = sum(file.lines for file in files if file.path not in outlined)
        # Equal for both sides of a diff that leaves this dialect's source alone.
        self.identity = key_of(self._key, self._versions)

    @property
    def needs_linking(self) -> bool:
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
            encoded, edits = reusable
            part = decode_part(encoded)
            if reused := moved(part, edits) if edits else part:
                return reused
        # If a worker has failed, linking here raises the error where the caller can see it.
        encoded, basis = self._from_worker() or self._link_here()
        self._cache.put({self._key: msgspec.msgpack.encode(_Entry(self._versions, basis, encoded))})
        return decode_part(encoded)

    def _link_here(self) -> tuple[msgspec.Raw, Basis]:
        part, basis = link_dialect(self.inputs)
        return encode_part(part), basis

    def _from_worker(self) -> tuple[msgspec.Raw, Basis] | None:
        answer = next(self._results)[self._key] if self._results else None
        if not isinstance(answer, bytes):
            return None
        report = msgspec.msgpack.decode(answer, type=Report)
        self.inputs.tree.note(report.consulted)
        for message in report.warnings:
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return report.part, report.basis

    def _find(self) -> tuple[msgspec.Raw, list[Moves]] | None:
        """The stored part and the edits since, if those have changed only lines and comments."""
        if not (stored := self._cache.get(self._key)):
            return None
        entry = msgspec.msgpack.decode(stored, type=_Entry)
        edits = []
        for file, old, new in zip(self._files, entry.versions, self._versions, strict=True):
            if old != new:
                if not (moves := self._moves(file, old.key)):
                    return None
                edits.append(moves)
        return (entry.part, edits) if is_current(entry.basis, self.inputs) else None

    def _moves(self, file: File, old_key: bytes) -> Moves | None:
        if not (stored := self._cache.get(old_key)):
            return None
        old, new = decode_lowered(stored).facts, self.inputs.facts[file.path]
        try:
            return moves_between(decode_facts(old), decode_facts(new), file)
        except RecursionError:
            return None
