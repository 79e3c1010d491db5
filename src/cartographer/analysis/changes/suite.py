"""Which tests cover a file or a symbol, and the command that runs them."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.paths.names import folder_of, name_words, short_name
from cartographer.records.graph import Symbol
from cartographer.records.map import Place

# The words that mark a file as a test in any language.
_TEST_WORDS = frozenset({"test", "tests", "spec", "specs", "unittest"})
# Files with these names stand for their folder.
_FOLDER_NAMES = frozenset({"", "init", "index", "mod", "base", "main", "lib"})

# Evidence that a test is about a file. Tests import much that they only use, so a name says more.
_SAME_NAME = 3.0
_IMPORTS = 2.0
_IMPORTS_AN_IMPORTER = 0.5
_SHARES_A_WORD = 0.5

# A symbol's tests are looked for in this many of the files closest to it.
_MOST_FILES_READ = 12
# A suite of this many lines is searched whole, in a few hundredths of a second.
_MOST_LINES_READ = 100_000

_PLACEHOLDER = re.compile(r"\{(?:path|folder|stem|dotted)\}")


class Suite:
    """The repository's tests. It judges by names and imports first, and reads few files."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._closeness: dict[str, Mapping[str, float]] = {}
        self._texts: dict[str, str] = {}

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file of test code, with fixtures and helpers."""
        inline = {symbol.file for symbol in self._codebase.graph.symbols if symbol.test}
        files = self._codebase.graph.files
        return [f.path for f in files if f.lines and (f.role == "test" or f.path in inline)]

    def covering(self, path: str) -> list[str]:
        """The test files that import a file or are named after it, the closest first."""
        return [test for test, score in self.closeness(path).items() if score >= _IMPORTS]

    def nearest(self, path: str) -> str:
        """The file in which a new test of this file belongs. Empty if there is none."""
        if close := self.closeness(path):
            return next(iter(close))
        wanted = _stems(name_words(path))
        return max(self._runnable, key=lambda t: _likeness(wanted, self._runnable[t]), default="")

    def named_after(self, symbol: Symbol) -> Place | None:
        """The test file that bears the name of a symbol or of the file that it has to itself."""
        own_file = _topic(symbol.file) in _topic(symbol.name + ".") or symbol.kind == "module"
        tests = self._by_topic.get(_topic(symbol.file if own_file else symbol.name + "."), ())
        return next((Place(test, 1) for test in self.closeness(symbol.file) if test in tests), None)

    def naming(self, symbol: Symbol, name: str = "") -> Place | None:
        """Where one of the tests closest to a symbol uses its name, or another that it goes by."""
        for test in list(self.closeness(symbol.file))[:_MOST_FILES_READ]:
            if line := self.line_naming(test, name or short_name(symbol)):
                return Place(test, line)
        return None

    @cached_property
    def is_read_in_full(self) -> bool:
        """Whether `may_name` searches every test, or only those close to the symbol."""
        return sum(self._codebase.files[test].lines for test in self.files) <= _MOST_LINES_READ

    def may_name(self, symbol: Symbol) -> bool:
        """Whether a symbol's name appears in the tests, even as part of a test's own name."""
        tests: Sequence[str] = self.files
        if not self.is_read_in_full:
            covering = self.covering(symbol.file)
            # Silence means nothing unless the tests that know the file can all be read.
            if not 0 < len(covering) <= _MOST_FILES_READ:
                return True
            tests = list(self.closeness(symbol.file))[: _MOST_FILES_READ * 2]
        name = short_name(symbol)
        return any(name in self.text(test) for test in tests)

    def line_naming(self, test: str, name: str) -> int | None:
        """The first line of a test file that uses a name, past the imports if possible."""
        text = self.text(test)
        if name not in text:
            return None
        lines = lines_naming(text.split("\n"), name)
        indented = (number for number, line in lines if line[0].isspace() and "(" in line)
        return next(indented, lines[-1][0] if lines else None)

    def text(self, test: str) -> str:
        """A file's test code. In a source file, the lines outside its tests are left blank."""
        if test not in self._texts:
            text = self._codebase.tree.read(test)
            if self._codebase.files[test].role != "test":
                first = min(s.line for s in self._codebase.symbols_in[test] if s.test) - 1
                text = "\n" * first + "\n".join(text.split("\n")[first:])
            self._texts[test] = text
        return self._texts[test]

    def command(self, test: str) -> str:
        """The shell command, from the root, that runs one test file. Empty if none is known."""
        language = self._codebase.files[test].language
        packages = [p for p in self._codebase.graph.packages if is_within(test, p.folder)]
        packages.sort(key=lambda package: (package.language != language, -len(package.folder)))
        package = next((package for package in packages if package.test_one), None)
        if package is None:
            return ""
        path = PurePosixPath(test).relative_to(package.folder)
        values = {
            "{path}": f"./{path}" if str(path).startswith("-") else str(path),
            "{folder}": str(path.parent),
            "{stem}": path.stem,
            "{dotted}": ".".join(path.with_suffix("").parts),
        }
        command = _PLACEHOLDER.sub(lambda found: shlex.quote(values[found[0]]), package.test_one)
        return f"cd {shlex.quote(package.folder)} && {command}" if package.folder else command

    def closeness(self, path: str) -> Mapping[str, float]:
        """The runnable tests that may exercise a file, the closest first."""
        if path not in self._closeness:
            self._closeness[path] = self._measure_closeness(path)
        return self._closeness[path]

    def _measure_closeness(self, path: str) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for importer in self._importers(path):
            if importer in self._runnable:
                scores[importer] = _IMPORTS
            elif self._codebase.files[importer].role == "source":
                for test in self._runnable.keys() & self._importers(importer):
                    scores[test] = max(scores[test], _IMPORTS_AN_IMPORTER)
        topic = _topic(path)
        for test in self._by_topic.get(topic, ()):
            # Where many files share a name, the name alone does not say which one is tested.
            if (
                test in scores
                or self._topic_counts[topic] == 1
                or folder_of(test) == folder_of(path)
            ):
                scores[test] += _SAME_NAME
        if path in self._runnable:
            scores[path] = _SAME_NAME + _IMPORTS
        wanted = _stems(name_words(path.rpartition(".")[0]))
        for test in scores:
            scores[test] += _SHARES_A_WORD * _likeness(wanted, self._runnable[test])
        return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))

    def _importers(self, path: str) -> set[str]:
        return {edge.importer for edge in self._codebase.imports_to.get(path, ())}

    @cached_property
    def _runnable(self) -> Mapping[str, frozenset[str]]:
        """The files that hold tests and not just their fixtures, with the words of their paths."""
        files = self._codebase.files
        marked = [
            path
            for path in self.files
            if files[path].role != "test"
            or not _TEST_WORDS.isdisjoint(name_words(path.rpartition("/")[2]))
        ]
        # Some projects mark only the folder.
        paths = marked if any(files[path].role == "test" for path in marked) else self.files
        return {path: _stems(name_words(path.rpartition(".")[0])) for path in paths}

    @cached_property
    def _by_topic(self) -> Mapping[str, Sequence[str]]:
        tests = defaultdict(list)
        for test in self._runnable:
            tests[_topic(test)].append(test)
        return tests

    @cached_property
    def _topic_counts(self) -> Counter[str]:
        return Counter(_topic(f.path) for f in self._codebase.graph.files if f.role == "source")


def lines_naming(lines: Iterable[str], name: str) -> list[tuple[int, str]]:
    """The numbers and text of the lines that hold a name as a whole word."""
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return [(n, line) for n, line in enumerate(lines, 1) if name in line and word.search(line)]


def _topic(path: str) -> str:
    """What a file's name says it is about: `parser` for `test_parser.py` and `parser/mod.rs`."""
    for part in reversed(path.rpartition(".")[0].split("/")):
        topic = "".join(word for word in name_words(part) if word not in _TEST_WORDS)
        if topic not in _FOLDER_NAMES:
            return topic.removesuffix("s")
    return ""


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words if word not in _TEST_WORDS)


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
