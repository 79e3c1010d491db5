"""Which tests cover a file, and the command that runs them. It judges by names and imports."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from math import fsum, log
from pathlib import PurePosixPath

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.names import (
    family_of,
    folder_of,
    in_folder,
    likeness,
    name_words,
    operand,
    stem,
    word_set,
)
from cartographer.analysis.testing.openings import first_test
from cartographer.records.files import folders_above
from cartographer.records.layout import Package

# The words that mark a file or a folder as tests in any language.
_TEST_WORDS = word_set("cy it test tests spec specs unittest")
_TEST_MARK = re.compile(
    r"^(?:test_?|Test)|[._-]?(?:[Uu]nit)?(?:[Tt]ests?|[Ss]pecs?)$|(?<=[a-z])(?:IT|\.cy|\.e2e)$"
)
_HELPERS = word_set("app base common fixtures helper helpers setup support util utils")
# Where names mark the tests, they mark at least this share of a folder.
_MARKED = 0.2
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

# This many of the closest files are opened to find one with tests, and not only their helpers.
_MOST_FILES_OPENED = 8

# Most runners take a list of files. Maven and dotnet take one pattern, and Gradle an option each.
_STEM_SEPARATORS = {"-Dtest": ",", "--filter": "|"}
_REPEATED_OPTION = "--tests"
_PLACEHOLDER = re.compile(r"\{(?:path|folder|stem|dotted)\}")


class Suite:
    """The repository's tests."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._closeness: dict[str, Mapping[str, float]] = {}
        self._namesakes: dict[str, list[str]] = {}

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file of test code, with fixtures and helpers."""
        inline = {symbol.file for symbol in self.codebase.graph.symbols if symbol.test}
        files = self.codebase.graph.files
        return [f.path for f in files if f.lines and (f.role == "test" or f.path in inline)]

    @cached_property
    def runnable(self) -> Mapping[str, str]:
        """The files that hold tests and not just their fixtures, each with its topic."""
        files = self.codebase.files
        apart = [p for p in self.files if files[p].role == "test" and not self._is_helper(p)]
        uses_marks = sum(bool(_TEST_MARK.search(stem(p))) for p in apart) > _MARKED * len(apart)
        marked = []
        for folder, paths in grouped(apart, folder_of).items():
            named = [path for path in paths if _TEST_MARK.search(stem(path))]
            # Some projects mark only the folder.
            is_unmarked = "test" in folder.rpartition("/")[2] and len(named) < _MARKED * len(paths)
            if is_unmarked and uses_marks:
                named += [path for path in paths if path not in named and self.holds_tests(path)]
            marked += paths if is_unmarked and not uses_marks else named
        inline = [path for path in self.files if files[path].role != "test"]
        return {path: _topic(path) for path in (marked or apart) + inline}

    def _is_helper(self, path: str) -> bool:
        if stem(path) == "conftest":
            return True
        return subject_of(path).strip("._-").lower() in _HELPERS and not self.holds_tests(path)

    def covering(self, path: str) -> list[str]:
        """The test files that import a file or are named after it, the closest first."""
        return [test for test, score in self.closeness(path).items() if score >= _IMPORTS]

    def own_test(self, path: str) -> str:
        """The test file that is named after a file, or nothing."""
        return next(filter(self.namesakes(path).__contains__, self.closeness(path)), "")

    def namesakes(self, path: str) -> list[str]:
        """Every test file that is named after a file."""
        if path not in self._namesakes:
            named = self._by_topic.get(_topic(path), ())
            self._namesakes[path] = [test for test in named if self._is_about(test, path)]
        return self._namesakes[path]

    def _is_about(self, test: str, path: str) -> bool:
        """Of the files with a test's name, the one that it imports, lies beside or mirrors."""
        if not self.are_kin(path, test):
            return False
        home, imports = _home(test), self.codebase.imports_from.get(test, ())
        if (
            test == path
            or home == folder_of(path)
            or any(edge.imported == path for edge in imports)
        ):
            return True
        if home in self.source_folders and not is_within(path, home):
            return False
        rivals = (other for other in self._sources_by_topic[_topic(path)] if other != path)
        return all(likeness(other, test) < likeness(path, test) for other in rivals)

    def has_namesake(self, path: str) -> bool:
        """A quick guess at whether `own_test` finds one."""
        return path in self.runnable or _topic(path) in self._by_topic

    def nearest(self, path: str, name: str = "") -> str:
        """Where a new test of a file, or of a name in it, belongs. Empty if there are no tests."""
        close = self.closeness(path)
        for tests in (close, [test for test in self.runnable if self.are_kin(path, test)]):
            ranked = sorted(tests, key=lambda t: -close.get(t, 0) - likeness(f"{path} {name}", t))
            if holder := next(filter(self.holds_tests, islice(ranked, _MOST_FILES_OPENED)), ""):
                return holder
        return next(iter(close), ranked[0] if ranked else "")

    def importers(self, path: str) -> set[str]:
        """The runnable tests that import a file."""
        return self.runnable.keys() & self._importers(path)

    def kept_by(self, folder: str) -> Sequence[str]:
        """The tests in a folder, or in a folder of tests directly under it."""
        return self._by_home.get(folder, ())

    def share_spelt(self, test: str, names: str) -> float:
        """How much of a test's name some names spell. Words that few tests have count most."""
        weights = {w: log(1 + len(self.runnable) / self._titles_with[w]) for w in _title(test)}
        spelt = _singulars(names).intersection(weights)
        return fsum(weights[word] for word in spelt) / (fsum(weights.values()) or 1)

    def holds_tests(self, test: str) -> bool:
        return first_test(self.text(test)) is not None

    def closeness(self, path: str) -> Mapping[str, float]:
        """The runnable tests that may exercise a file, the closest first."""
        if path not in self._closeness:
            scores = {
                test: score + _SHARED_WORDS * likeness(path, test)
                for test, score in self._evidence(path).items()
                if self.are_kin(path, test)
            }
            ranked = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
            self._closeness[path] = dict(ranked)
        return self._closeness[path]

    def text(self, test: str) -> str:
        """A file's test code. In a source file, the lines above its tests are left blank."""
        if self.codebase.files[test].role == "test":
            return self.codebase.text(test)
        first = next(symbol for symbol in self.codebase.symbols_in[test] if symbol.test)
        above = max(0, first.line - 1 - _MARKER_LINES)
        return "\n" * above + "\n".join(self.codebase.lines(test)[above:])

    def command(self, test: str) -> str:
        """The shell command, from the root, that runs a test file, or failing that all tests."""
        return self.joint_command([test]) if test else ""

    def joint_command(self, tests: Sequence[str]) -> str:
        """One shell command, from the root, that runs several test files."""
        commands = []
        for package, own in grouped(tests, self._runner).items():
            if package:
                commands.append(in_folder(package.folder, _run_all(package, own)))
            else:
                commands += map(self.command_for_all, own)
        commands = list(dict.fromkeys(filter(None, commands)))
        if len(commands) > 1:  # Each must start from the root.
            commands = [f"({each})" if each.startswith("cd ") else each for each in commands]
        return " && ".join(commands)

    def _runner(self, test: str) -> Package | None:
        """The nearest package that can run a test, with the right one of its commands."""
        for package in self._packages(test):
            for word, command in package.test_one_if:
                if re.search(rf"\b{word}\b", f"{test} {self.text(test)}"):
                    return replace(package, test_one=command)
            if package.test_one:
                return package
        return None

    def command_for_all(self, path: str) -> str:
        """The shell command that runs every test of a file's package, or nothing."""
        commands = (
            in_folder(package.folder, command.command)
            for package in self._packages(path)
            for command in package.commands
            if command.purpose == "test"
        )
        return next(commands, "")

    def _packages(self, path: str) -> list[Package]:
        """The packages that may run a file's tests, the nearest first."""
        family = family_of(self.codebase.files[path].language)
        around = [p for p in self.codebase.graph.packages if is_within(path, p.folder)]
        around.sort(key=lambda package: -len(package.folder))
        # A build with no test runner of its own, such as a Makefile, may run any language's tests.
        own = [package for package in around if family_of(package.language) == family]
        return own or [package for package in around if not package.test_one]

    def are_kin(self, path: str, test: str) -> bool:
        files = self.codebase.files
        return family_of(files[path].language) == family_of(files[test].language)

    def _evidence(self, path: str) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for importer in self._importers(path):
            if self.codebase.files[importer].role == "source":
                scores |= dict.fromkeys(self.importers(importer), _IMPORTS_AN_IMPORTER)
        scores |= dict.fromkeys(self.importers(path), _IMPORTS)
        home = next((f for f in folders_above(path) if f and f in self._by_home), "")
        for test in self.kept_by(home) if home else ():
            scores[test] += _LIVES_BESIDE
        for test in self.namesakes(path):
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
        return grouped(self.runnable, _home)

    @cached_property
    def _titles_with(self) -> Counter[str]:
        return Counter(word for test in self.runnable for word in _title(test))

    @cached_property
    def source_folders(self) -> set[str]:
        return {folder_of(f.path) for f in self.codebase.graph.files if f.role == "source"}

    @cached_property
    def _sources_by_topic(self) -> Mapping[str, Sequence[str]]:
        return grouped((f.path for f in self.codebase.graph.files if f.role == "source"), _topic)


def subject_of(test: str) -> str:
    """A test file's name without its marks: `user.service` for `user.service.spec.ts`."""
    return _TEST_MARK.sub("", stem(test))


def _run_all(package: Package, tests: Sequence[str]) -> str:
    """The package's command for one test file, with its last word filled in for each."""
    start, _, last = package.test_one.rpartition(" ")
    paths = [PurePosixPath(test).relative_to(package.folder) for test in tests]
    if "{stem}" in last:
        stems = list(dict.fromkeys(path.stem for path in paths))
        separator = _STEM_SEPARATORS.get(
            last.partition("=")[0] if "=" in last else start.split()[-1]
        )
        if separator:
            return f"{start} {last.replace('{stem}', shlex.quote(separator.join(stems)))}"
    operands = list(dict.fromkeys(_filled(last, path) for path in paths))
    option = start.rpartition(" ")[2]
    return f"{start} " + (f" {option} " if option == _REPEATED_OPTION else " ").join(operands)


def _filled(template: str, path: PurePosixPath) -> str:
    values = {
        "{path}": operand(str(path)),
        "{folder}": operand(str(path.parent)),
        "{stem}": path.stem,
        "{dotted}": ".".join(path.with_suffix("").parts),
    }
    filled = _PLACEHOLDER.sub(lambda found: shlex.quote(values[found[0]]), template)
    return "." if filled == "./." else filled


@lru_cache(maxsize=1 << 14)
def _title(path: str) -> tuple[str, ...]:
    """What a file's name says it is about: `parser` for `test_parsers.py` and `parser/mod.rs`."""
    for part in reversed([*folder_of(path).split("/"), stem(path)]):
        words = [word for word in name_words(part) if word not in _TEST_WORDS]
        if "".join(words) not in _FOLDER_NAMES:
            return tuple(word.removesuffix("s") for word in words)
    return ()


def _topic(path: str) -> str:
    return "".join(_title(path))


@lru_cache(maxsize=1)
def _singulars(names: str) -> frozenset[str]:
    """Each word, and each name as one word, since `CharField` is tested by `test_charfield`."""
    return frozenset(word.removesuffix("s") for word in name_words(f"{names} {names.lower()}"))


def _home(test: str) -> str:
    folder = folder_of(test)
    return folder_of(folder) if folder.rpartition("/")[2].strip("_") in _TEST_WORDS else folder
