"""Which tests cover a file, and the command that runs them. It judges by names and imports."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.paths.names import folder_of, likeness, name_words, stem, word_set
from cartographer.records.files import folders_above

# The words that mark a file or a folder as tests in any language.
_TEST_WORDS = word_set("test tests spec specs unittest")
# Files with these names stand for their folder.
_FOLDER_NAMES = word_set("base index init lib main mod") | {""}

# Evidence that a test is about a file. Tests import much that they only use, so a name says more.
_SAME_NAME = 3.0
_IMPORTS = 2.0
_IMPORTS_AN_IMPORTER = 0.5
_LIVES_BESIDE = 0.5
# The words that two paths share only decide among equals.
_SHARED_WORDS = 0.4

# What marks a function as a test stands on the line above it.
_MARKER_LINES = 1

_PLACEHOLDER = re.compile(r"\{(?:path|folder|stem|dotted)\}")


class Suite:
    """The repository's tests."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._closeness: dict[str, Mapping[str, float]] = {}
        self._texts: dict[str, str] = {}

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file of test code, with fixtures and helpers."""
        inline = {symbol.file for symbol in self.codebase.graph.symbols if symbol.test}
        files = self.codebase.graph.files
        return [f.path for f in files if f.lines and (f.role == "test" or f.path in inline)]

    @cached_property
    def lines(self) -> int:
        return sum(self.codebase.files[test].lines for test in self.files)

    @cached_property
    def runnable(self) -> Mapping[str, str]:
        """The files that hold tests and not just their fixtures, each with its topic."""
        files = self.codebase.files
        apart = [path for path in self.files if files[path].role == "test"]
        marked = [path for path in apart if word_set(stem(path)) & _TEST_WORDS]
        inline = [path for path in self.files if files[path].role != "test"]
        # Some projects mark only the folder.
        return {path: _topic(path) for path in (marked or apart) + inline}

    def covering(self, path: str) -> list[str]:
        """The test files that import a file or are named after it, the closest first."""
        return [test for test, score in self.closeness(path).items() if score >= _IMPORTS]

    def own_test(self, path: str) -> str:
        """The test file that is named after a file, or nothing."""
        close = self.closeness(path).items()
        return next((test for test, score in close if score >= _SAME_NAME), "")

    def nearest(self, path: str, name: str = "") -> str:
        """Where a new test of a file, or of a name in it, belongs. Empty if there are no tests."""
        close = self.closeness(path) or dict.fromkeys(self.runnable, 0.0)
        return max(close, key=lambda t: close[t] + likeness(f"{path} {name}", t), default="")

    def closeness(self, path: str) -> Mapping[str, float]:
        """The runnable tests that may exercise a file, the closest first."""
        if path not in self._closeness:
            scores = self._evidence(path)
            for test in scores:
                scores[test] += _SHARED_WORDS * likeness(path, test)
            ranked = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
            self._closeness[path] = dict(ranked)
        return self._closeness[path]

    def text(self, test: str) -> str:
        """A file's test code. In a source file, the lines above its tests are left blank."""
        if test not in self._texts:
            lines = self.codebase.lines(test)
            if self.codebase.files[test].role != "test":
                first = next(s for s in self.codebase.symbols_in[test] if s.test)
                above = max(0, first.line - 1 - _MARKER_LINES)
                lines = [""] * above + [*lines[above:]]
            self._texts[test] = "\n".join(lines)
        return self._texts[test]

    def command(self, test: str) -> str:
        """The shell command, from the root, that runs a test file, or failing that all tests."""
        if not test:
            return ""
        language = self.codebase.files[test].language
        packages = [p for p in self.codebase.graph.packages if is_within(test, p.folder)]
        packages.sort(key=lambda package: (package.language != language, -len(package.folder)))
        package = next((package for package in packages if package.test_one), None)
        if package is None:
            commands = (command for package in packages for command in package.commands)
            return next((command.command for command in commands if command.purpose == "test"), "")
        path = PurePosixPath(test).relative_to(package.folder)
        values = {
            "{path}": _operand(path),
            "{folder}": _operand(path.parent),
            "{stem}": path.stem,
            "{dotted}": ".".join(path.with_suffix("").parts),
        }
        command = _PLACEHOLDER.sub(lambda found: shlex.quote(values[found[0]]), package.test_one)
        folder = shlex.quote(_operand(PurePosixPath(package.folder)))
        return f"cd {folder} && {command}" if package.folder else command

    def _evidence(self, path: str) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        importers = self._importers(path)
        for importer in importers:
            if self.codebase.files[importer].role == "source":
                tests = self.runnable.keys() & self._importers(importer)
                scores |= dict.fromkeys(tests, _IMPORTS_AN_IMPORTER)
        scores |= dict.fromkeys(self.runnable.keys() & importers, _IMPORTS)
        home = next((f for f in folders_above(path) if f and f in self._by_home), "")
        for test in self._by_home[home] if home else ():
            scores[test] += _LIVES_BESIDE
        topic = _topic(path)
        for test in self._by_topic.get(topic, ()):
            # The name alone is not enough where other files share it, or the test is kept by
            # other source.
            is_elsewhere = _home(test) in self._source_folders and not is_within(path, _home(test))
            is_plain = test in scores or self._topic_counts[topic] == 1
            if test in importers or (is_plain and not is_elsewhere):
                scores[test] += _SAME_NAME
        if path in self.runnable:
            scores[path] = _SAME_NAME + _IMPORTS
        return scores

    def _importers(self, path: str) -> set[str]:
        return {edge.importer for edge in self.codebase.imports_to.get(path, ())}

    @cached_property
    def _by_topic(self) -> Mapping[str, Sequence[str]]:
        return grouped(self.runnable, self.runnable.__getitem__)

    @cached_property
    def _by_home(self) -> Mapping[str, Sequence[str]]:
        """The tests that each folder keeps, in itself or in a folder of tests directly under it."""
        return grouped(self.runnable, _home)

    @cached_property
    def _source_folders(self) -> set[str]:
        return {folder_of(f.path) for f in self.codebase.graph.files if f.role == "source"}

    @cached_property
    def _topic_counts(self) -> Counter[str]:
        return Counter(_topic(f.path) for f in self.codebase.graph.files if f.role == "source")


def _topic(path: str) -> str:
    """What a file's name says it is about: `parser` for `test_parser.py` and `parser/mod.rs`."""
    for part in reversed([*folder_of(path).split("/"), stem(path)]):
        topic = "".join(word for word in name_words(part) if word not in _TEST_WORDS)
        if topic not in _FOLDER_NAMES:
            return topic.removesuffix("s")
    return ""


def _home(test: str) -> str:
    folder = folder_of(test)
    return folder_of(folder) if folder.rpartition("/")[2].strip("_") in _TEST_WORDS else folder


def _operand(path: PurePosixPath) -> str:
    """A path as no program can mistake it for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
