"""Facts for a repository's files: from the cache where possible, and otherwise from workers."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cartographer import languages
from cartographer.errors import CartographerError
from cartographer.extraction.lowering import Lowered, decode_lowered, lower
from cartographer.records.files import File, Problem
from cartographer.sources import SourceTree
from cartographer.sources.content import digest_of
from cartographer.storage import Cache, fingerprint, key_of
from cartographer.workers.messages import Task
from cartographer.workers.pool import Failure, Pool

# Parsing takes under a second a megabyte, so only a parser that is stuck comes near these.
BASE_SECONDS = 10.0
SECONDS_PER_MEGABYTE = 10.0
# The cost of finding only a file's imports, as a share of parsing all of it.
_OUTLINE_COST = 0.1
# A notebook is JSON, in which a search for import statements finds nothing.
_NEVER_OUTLINED = ".ipynb"

_FAILED: dict[Failure, Lowered] = {
    "crashed": Lowered(b"", ["parser crashed"]),
    "timed out": Lowered(b"", ["parser timed out"]),
}


class Extraction(NamedTuple):
    facts: dict[str, bytes]  # Encoded, by path, without the failed files.
    keys: dict[str, bytes]  # By path: where the cache holds those facts.
    preludes: dict[str, bytes]  # Encoded facts, by language.
    problems: list[Problem]


class _Source(NamedTuple):
    """A file of the repository, or a language's prelude."""

    place: str | Path  # Only a prelude has a `Path`.
    language: str
    suffix: str
    outline: bool = False


class Extractor:
    """Lowers files and their languages' preludes. The workers start at once.

    Of the `outlined` paths, only the imports are wanted.
    """

    def __init__(
        self,
        tree: SourceTree,
        files: Sequence[File],
        outlined: Container[str],
        cache: Cache,
        pool: Pool,
    ) -> None:
        self._tree = tree
        self._cache = cache
        self._code = fingerprint("extraction", "languages", "manifests", "records", "sources")
        self._extraction = Extraction({}, {}, {}, [])
        # Files with the same content share a key, and are parsed once.
        self._awaiting: dict[bytes, list[_Source]] = {}
        self._digests: dict[bytes, bytes] = {}  # Of the content behind each of those keys.
        sources = list(_sources(files, outlined))
        self._to_parse = len(sources)  # It falls as files are found in the cache.
        self._results = pool.start(self._tasks(sources))

    def finish(self, report: Callable[[int, int], None]) -> Extraction:
        """`report` is told the files parsed, and the files to parse."""
        done = 0
        if self._to_parse:
            report(done, self._to_parse)
        for results in self._results:
            # A failure is not stored, since its cause may be transient, such as a lack of memory.
            self._cache.put({key: each for key, each in results.items() if isinstance(each, bytes)})
            for key, result in results.items():
                digest = self._digests.pop(key)
                for source in self._awaiting.pop(key):
                    self._record(source, key, digest, result)
                    done += 1
            report(done, self._to_parse)
        return self._extraction

    def _tasks(self, sources: Sequence[_Source]) -> Iterator[tuple[bytes, Task]]:
        """What the cache lacks. The workers begin while the later files are being looked up."""
        for source in sources:
            digest = self._digest(source)
            if stored := self._cache.get(key := self._key(source, digest)):
                self._record(source, key, digest, stored)
                self._to_parse -= 1
                continue
            content = self._read(source)
            # The file may have changed since it was looked up, so the key is made afresh.
            digest = self._digest(source)
            key = self._key(source, digest)
            self._digests[key] = digest
            identical = self._awaiting.setdefault(key, [])
            identical.append(source)
            if len(identical) == 1:
                yield key, _task(source, content)

    def _key(self, source: _Source, digest: bytes) -> bytes:
        return key_of(self._code, source.language, source.suffix, source.outline, digest)

    def _digest(self, source: _Source) -> bytes:
        if isinstance(source.place, Path):
            return digest_of(self._read(source))
        return self._tree.digest(source.place)

    def _read(self, source: _Source) -> bytes:
        if isinstance(source.place, Path):
            return source.place.read_bytes()
        content = self._tree.read_bytes(source.place)  # It may have gone since it was listed.
        return content if isinstance(content, bytes) else b""

    def _record(self, source: _Source, key: bytes, digest: bytes, result: bytes | Failure) -> None:
        facts, keys, preludes, problems = self._extraction
        lowered = _FAILED[result] if isinstance(result, str) else decode_lowered(result)
        if isinstance(source.place, Path):
            if not lowered.facts:
                hint = "CARTOGRAPHER_DEBUG=1 shows why"
                raise CartographerError(f"the {source.language} parser fails; {hint}")
            preludes[source.language] = lowered.facts
            return
        problems += (Problem(source.place, cause) for cause in lowered.problems)
        if lowered.facts:
            facts[source.place], keys[source.place] = lowered.facts, key
            self._tree.encodings[digest] = lowered.encoding


def _sources(files: Sequence[File], outlined: Container[str]) -> Iterator[_Source]:
    """The largest files come early, so that none is left running alone at the end."""
    for name in sorted({file.language for file in files}):
        if prelude := languages.load(name).prelude:
            yield _Source(prelude, name, prelude.suffix)

    def cost(file: File) -> float:
        return file.lines * (_OUTLINE_COST if file.path in outlined else 1)

    for file in sorted(files, key=cost, reverse=True):
        suffix = languages.suffix_of(file.path)
        outline = file.path in outlined and suffix != _NEVER_OUTLINED
        yield _Source(file.path, file.language, suffix, outline)


def _task(source: _Source, content: bytes) -> Task:
    return Task(
        partial(lower, source.language, source.suffix, source.outline, content),
        cost=len(content) * (_OUTLINE_COST if source.outline else 1),
        seconds=BASE_SECONDS + SECONDS_PER_MEGABYTE * len(content) / 1e6,
    )
