"""Facts for a repository's files: from the cache where possible, and otherwise from workers."""

from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from cartographer import languages
from cartographer.errors import CartographerError
from cartographer.extraction.messages import Outcome, Task
from cartographer.extraction.pool import OUTLINE_COST, Pool
from cartographer.records.facts import Facts
from cartographer.records.files import Cause, File, Problem
from cartographer.sources.tree import SourceTree, digest_of
from cartographer.storage import Cache, fingerprint, key_of

# A notebook is JSON, in which a search for import statements finds nothing.
_NEVER_OUTLINED = ".ipynb"

_FACTS = msgspec.msgpack.Decoder(Facts)


class Extraction(NamedTuple):
    facts: dict[str, Facts]  # By path, without the failed files.
    preludes: dict[str, Facts]  # By language.
    problems: list[Problem]


class _Source(NamedTuple):
    """A file of the repository, or a language's prelude."""

    place: str | Path  # Only a prelude has a `Path`.
    language: str
    suffix: str
    outline: bool = False


class Extractor:
    """Lowers files and their languages' preludes. The workers carry on between the two calls."""

    def __init__(
        self, tree: SourceTree, cache: Cache, pool: Pool, outlined: Container[str]
    ) -> None:
        self._tree = tree
        self._cache = cache
        self._pool = pool
        self._outlined = outlined  # Of the files with these paths, only the imports are wanted.
        self._code = fingerprint("extraction", "languages", "records", "sources")
        self._extraction = Extraction({}, {}, [])
        self._to_parse = 0  # It falls as files are found in the cache.
        # Files with the same content share a key, and are parsed once.
        self._awaiting: dict[bytes, list[_Source]] = {}
        self._digests: dict[bytes, bytes] = {}  # Of the content behind each of those keys.

    def start(self, files: Sequence[File]) -> None:
        sources = list(_sources(files, self._outlined))
        self._to_parse = len(sources)
        self._pool.start(self._tasks(sources))

    def finish(self, report: Callable[[int, int], None]) -> Extraction:
        """`report` is told the files parsed, and the files to parse."""
        done = 0
        if self._to_parse:
            report(done, self._to_parse)
        for results in self._pool.results():
            # A failure is not stored, since its cause may be transient, such as a lack of memory.
            self._cache.put({key: each.facts for key, each in results.items() if each.facts})
            for key, outcome in results.items():
                digest = self._digests.pop(key)
                if outcome.encoding:
                    self._tree.encodings[digest] = outcome.encoding
                for source in self._awaiting.pop(key):
                    self._record(source, _decode(outcome))
                    done += 1
            report(done, self._to_parse)
        return self._extraction

    def _tasks(self, sources: Sequence[_Source]) -> Iterator[tuple[bytes, Task]]:
        """What the cache lacks. The workers begin while the later files are being looked up."""
        for source in sources:
            if facts := self._cache.get(self._key(source, self._digest(source))):
                self._record(source, _decode(Outcome(facts)))
                self._to_parse -= 1
                continue
            content = self._read(source)
            # The file may have changed since it was looked up, so the key is made afresh.
            digest = digest_of(content)
            key = self._key(source, digest)
            self._digests[key] = digest
            identical = self._awaiting.setdefault(key, [])
            identical.append(source)
            if len(identical) == 1:
                yield key, Task(source.language, source.suffix, content, source.outline)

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

    def _record(self, source: _Source, result: Facts | Cause) -> None:
        facts, preludes, problems = self._extraction
        if isinstance(source.place, Path):
            if isinstance(result, str):
                hint = "CARTOGRAPHER_DEBUG=1 shows why"
                raise CartographerError(f"the {source.language} parser fails; {hint}")
            preludes[source.language] = result
        elif isinstance(result, str):
            problems.append(Problem(source.place, result))
        else:
            facts[source.place] = result
            # An outline is cut out by a pattern, so its errors need not be the file's.
            if result.has_errors and source.place not in self._outlined:
                problems.append(Problem(source.place, "syntax errors"))
            if result.faults:
                problems.append(Problem(source.place, "parser failed in part"))


def _sources(files: Sequence[File], outlined: Container[str]) -> Iterator[_Source]:
    """The largest files come early, so that none is left running alone at the end."""
    for name in sorted({file.language for file in files}):
        if prelude := languages.load(name).prelude:
            yield _Source(prelude, name, prelude.suffix)

    def cost(file: File) -> float:
        return file.lines * (OUTLINE_COST if file.path in outlined else 1)

    for file in sorted(files, key=cost, reverse=True):
        suffix = languages.suffix_of(file.path)
        outline = file.path in outlined and suffix != _NEVER_OUTLINED
        yield _Source(file.path, file.language, suffix, outline)


def _decode(outcome: Outcome) -> Facts | Cause:
    try:
        return outcome.failure or _FACTS.decode(outcome.facts)
    except RecursionError:
        return "too deeply nested"
