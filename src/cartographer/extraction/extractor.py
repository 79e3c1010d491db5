"""Facts for a repository's files: from the cache where possible, and otherwise from workers."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from cartographer import languages
from cartographer.errors import CartographerError
from cartographer.extraction.messages import Outcome, Task
from cartographer.extraction.pool import Pool
from cartographer.records.facts import Facts
from cartographer.records.files import Cause, File, Problem
from cartographer.sources import SourceTree
from cartographer.storage import Cache, fingerprint, key_of

# A notebook is JSON, in which a search for import statements finds nothing.
_NEVER_OUTLINED = ".ipynb"

_FACTS = msgspec.msgpack.Decoder(Facts)


@dataclass
class Extraction:
    facts: dict[str, Facts] = field(default_factory=dict)  # By path, without the failed files.
    preludes: dict[str, Facts] = field(default_factory=dict)  # By language.
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class Extractor:
    tree: SourceTree
    cache: Cache
    pool: Pool
    outlined: Container[str]  # Of the files with these paths, only the imports are wanted.
    report: Callable[[int, int], None]  # Told the files parsed, and the files to parse.

    def extract(self, files: Sequence[File]) -> Extraction:
        """Lower the files and their languages' preludes."""
        names = sorted({file.language for file in files})
        preludes = {name: path for name in names if (path := languages.load(name).prelude)}

        def tasks() -> Iterator[Task]:
            for name, path in preludes.items():
                yield Task(name, path.suffix, path.read_bytes())
            for file in files:
                suffix = languages.suffix_of(file.path)
                outline = file.path in self.outlined and suffix != _NEVER_OUTLINED
                content = self.tree.read_bytes(file.path)  # It may have gone since it was listed.
                yield Task(
                    file.language, suffix, content if isinstance(content, bytes) else b"", outline
                )

        results = map(_decode, self._outcomes(tasks()))
        extraction = Extraction()
        for name, result in zip(preludes, results, strict=False):
            if isinstance(result, str):
                raise CartographerError(f"the {name} parser fails; CARTOGRAPHER_DEBUG=1 shows why")
            extraction.preludes[name] = result
        for file, result in zip(files, results, strict=True):
            if isinstance(result, str):
                extraction.problems.append(Problem(file.path, result))
                continue
            extraction.facts[file.path] = result
            # An outline is cut out by a pattern, so its errors need not be the file's.
            if result.has_errors and file.path not in self.outlined:
                extraction.problems.append(Problem(file.path, "syntax errors"))
        return extraction

    def _outcomes(self, tasks: Iterator[Task]) -> list[Outcome]:
        """Each task's outcome, in order. Files with the same content are parsed once."""
        code = fingerprint("extraction", "languages", "records", "sources")
        keys = []
        known: dict[bytes, Outcome] = {}
        missing: dict[bytes, Task] = {}
        for task in tasks:
            key = key_of(code, task)
            keys.append(key)
            if facts := self.cache.get(key):
                known[key] = Outcome(facts)
            else:
                missing[key] = task
        if missing:
            known |= self._parse(missing)
        return [known[key] for key in keys]

    def _parse(self, tasks: Mapping[bytes, Task]) -> dict[bytes, Outcome]:
        outcomes: dict[bytes, Outcome] = {}
        self.report(0, len(tasks))
        for results in self.pool.run(tasks):
            # A failure is not stored, since its cause may be passing, as a lack of memory is.
            self.cache.put({key: each.facts for key, each in results.items() if each.facts})
            outcomes |= results
            self.report(len(outcomes), len(tasks))
        return outcomes


def _decode(outcome: Outcome) -> Facts | Cause:
    try:
        return outcome.failure or _FACTS.decode(outcome.facts)
    except RecursionError:
        return "too deeply nested"
