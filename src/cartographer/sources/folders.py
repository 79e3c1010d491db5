"""The role that a folder gives its files.

A folder's name suggests a role. Its position and its contents decide whether it gets it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from posixpath import basename, dirname, join
from typing import NamedTuple

from cartographer.records.files import Role, Tree, folders_above

# A test suite has helpers too, but a library of testing tools has hardly any tests in it.
TEST_SUITE_SHARE = 0.3
# A suite may also be mostly data. Its tests then far outnumber the rest of its code.
_TESTS_PER_HELPER = 3

_TESTS = re.compile(
    r"__(tests?|mocks|fixtures|snapshots)__|.+\.(\w*tests?|specs)|tests|test[-_]?data"
    r"|(unit|perf|self|integration|functional|e2e|smoke|regression)[-_]?tests"
)
_TESTS_IF_FULL_OF_TESTS = re.compile(
    r"(.+[-_.])?tests?([-_.\d].*)?|test(ing|suite|cases|env|utils?|helpers?|support|lib|kit)"
    r"|specs?|t|integration|e2e|fuzz|qa|acceptance|regression|smoke"
)
# Such as `testapp` and `apitests`, but also `testimonials` and `contest`.
_TEST_WITHIN_A_WORD = re.compile(r"test.+|.+tests?")
_TESTS_BESIDE_SOURCE = re.compile(
    r"test|testing|test(s|suite)?[-_].+|.+[-_](tests?|testsuite)|fixtures?|e2e|cypress"
    r"|fuzz(ing|ers?)?|oss-fuzz|test(utils?|helpers?|cases|suite)|(unit|perf|self)test"
)
_TEST_SOURCE_SET = re.compile(r"it|test([A-Z]\w*)?|\w+Test|(it|test|xdocs)-[\w-]+")
_TEST_FILE = re.compile(r"^test|^spec_|[-_.](tests?|spec)\.|(Tests?|Spec)\.|\.t$")

_DOCUMENTATION = re.compile(r"docs?([-_]src)?")
_EXAMPLES = re.compile(r"_?examples?|.+[-_.]examples")
_EXAMPLES_BESIDE_SOURCE = re.compile(
    r"documentation|guides|samples?|demos?|tutorials?|cookbook|playground|showcase"
    r"|(examples?|samples?|demo)[-_].+|.+[-_.](example|samples?|demos?)"
)
_SCRIPTS = re.compile(
    r"_?scripts?|ci|(build|dev|release|ci)[-_]?(aux|tools?|scripts|support|logic)"
)
_SCRIPTS_AT_TOP = re.compile(
    r"_?tools?|tooling|hack|misc|lab|extras|xtask|buildsrc|gradle|cmake|packaging|build"
    r"|maint(enance)?|dev"
)
# The scripts in these run in a browser.
_SERVED_FOLDERS = frozenset({"static", "public", "assets", "wwwroot", "www", "webapp"})
# Alembic keeps this template beside the script that applies migrations.
_MIGRATION_RUNNER = "script.py.mako"
_PROGRAM = re.compile(r"(main|app|index|server|cli|run|bot|agent)\.\w+")
_BENCHMARKS = re.compile(
    r"(micro)?bench(es|marks?|marking|suite)?|.+[-_.](bench|benchmarks?)|asv_bench|jmh"
)

_VENDORED = re.compile(r"_vendor|_?vendored|_?(third|3rd)[-_]?party|godeps")
_VENDORED_IF_MARKED = re.compile(r"vendors?|_?extern(als?)?|deps")
_VENDOR_MARK = re.compile(r"(?i)licen[cs]e|copying|^(modules|vendor)\.txt$|[.-]min\.js$")

_GENERATED = re.compile(r"__generated__|_?generated([-_]sources)?|\.next|\.nuxt|\.svelte-kit")
_BUILD_OUTPUT = re.compile(r"dist([-_].+)?|_?build|out|lib|esm?|cjs|umd|target|obj")
_BUILD_MARKS = frozenset(
    ["CMakeCache.txt", "CACHEDIR.TAG", "project.assets.json", "searchindex.js"]
)

_MANIFESTS = frozenset(
    [
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "package.json",
        "go.mod",
        "Cargo.toml",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "Gemfile",
        "composer.json",
        "configure.ac",
    ]
)
# By convention, what lies beneath these is the product itself.
_SOURCE_ROOTS = frozenset(
    ["src", "lib", "app", "internal", "pkg", "cmd", "include", "source", "sources"]
)
# Beneath these, folders spell a reversed domain name, such as com/example.
_DOMAIN_ROOTS = frozenset({"com", "org", "net", "io"})
_JVM_ROOTS = frozenset({"java", "kotlin", "scala", "groovy"})


class _Place(NamedTuple):
    role: Role = "source"
    in_product: bool = False  # Inside an importable package or a source root.
    in_namespace: bool = False  # Folders from here down spell a package name, not a role.


class Folders:
    def __init__(
        self,
        tree: Tree,
        is_package: Callable[[Sequence[str]], bool],
        is_code: Callable[[str], bool],
        is_named_as_test: Callable[[str], bool],
    ) -> None:
        self._tree = tree
        self._is_code = is_code
        self._is_named_as_test = is_named_as_test
        self._is_package = is_package
        self._files: dict[str, list[str]] = defaultdict(list)
        self._children: dict[str, list[str]] = defaultdict(list)
        for path in tree.paths:
            folder, _, name = path.rpartition("/")
            self._files[folder].append(name)
        known = {""}
        for folder in self._files:
            while folder not in known:
                known.add(folder)
                parent = folder.rpartition("/")[0]
                self._children[parent].append(folder)
                folder = parent
        self._places = {"": _Place(in_product=self._package("") and not self._is_project(""))}

    def role_of(self, folder: str) -> Role:
        return self._place(folder).role

    def is_top(self, folder: str) -> bool:
        """Whether this is the root, or the top of one of several projects."""
        return not folder or (self._is_project(folder) and not self._package(folder))

    def is_beside_packages(self, folder: str, is_package: Callable[[Sequence[str]], bool]) -> bool:
        """Whether a folder lies loose in a project that keeps such packages under `src`."""
        if self._place(folder).in_product or self.is_top(folder):
            return False
        top = next(filter(self.is_top, folders_above(folder)))
        sources = self._children[join(top, "src")]
        return self._is_project(top) and any(is_package(self._files[each]) for each in sources)

    def _is_project(self, folder: str) -> bool:
        return not _MANIFESTS.isdisjoint(self._files[folder])

    def _place(self, folder: str) -> _Place:
        """Classified on demand, from the top down, since many folders hold no source."""
        if folder not in self._places:
            for each in reversed([folder, *folders_above(folder)]):
                if each not in self._places:
                    self._places[each] = self._classify(each)
        return self._places[folder]

    def _classify(self, folder: str) -> _Place:
        parent, _, name = folder.rpartition("/")
        above = self._places[parent]
        if above.role in ("test", "vendored", "generated"):
            return above
        if above.in_namespace:
            is_examples = above.role == "source" and self._is_package_of_examples(folder)
            return above._replace(role="example") if is_examples else above
        role = self._own_role(folder, above)
        if role is None or (above.role != "source" and role in ("script", "example")):
            role = above.role
        in_root = above.in_product or name.lower() in _SOURCE_ROOTS
        in_product = self._package(folder) or (in_root and not self._is_project(folder))
        in_namespace = (name in _JVM_ROOTS and "src" in parent.split("/")[-2:]) or (
            name in _DOMAIN_ROOTS and not self._files[folder]
        )
        return _Place(role, in_product, in_namespace)

    def _own_role(self, folder: str, above: _Place) -> Role | None:
        name = folder.rpartition("/")[2].lower()
        if self._is_vendored(folder, name, above):
            return "vendored"
        if self._is_generated(folder, name):
            return "generated"
        if self._is_tests(folder, name, above):
            return "test"
        # A package with models of its own is a part of the product, which stores examples.
        is_part = self._package(folder) and (
            name == "example" or "models.py" in self._files[folder]
        )
        if _EXAMPLES.fullmatch(name) and not is_part:
            return "example"
        if _MIGRATION_RUNNER in self._files[folder]:
            return "script"
        if name.startswith(".") or (_BENCHMARKS.fullmatch(name) and not self._package(folder)):
            return "script"
        if above.in_product:
            return None
        return self._role_beside_source(folder, name)

    def _role_beside_source(self, folder: str, name: str) -> Role | None:
        if _DOCUMENTATION.fullmatch(name):
            return "example"
        if name == "scripts" and basename(dirname(folder)).lower() in _SERVED_FOLDERS:
            return None
        if _SCRIPTS.fullmatch(name) or _BENCHMARKS.fullmatch(name):
            return "script"
        # The remaining names are also given to parts of applications, but not to a whole site.
        if self._package(folder) and "manage.py" not in self._files[folder]:
            return None
        if _EXAMPLES_BESIDE_SOURCE.fullmatch(name):
            return "example"
        parent = folder.rpartition("/")[0]
        # Outside npm's packages, a sandbox is as likely to be a part of the product.
        if name == "sandbox" and "package.json" in self._files[parent]:
            return None if self._is_used_from(parent, name) else "example"
        if _SCRIPTS_AT_TOP.fullmatch(name) and self.is_top(parent):
            return None if self._is_used_from(parent, name) else "script"
        return None

    def _is_used_from(self, parent: str, name: str) -> bool:
        """Whether a program beside the folder loads code from it."""
        use = re.compile(rf"^(from|import) {name}\b|(from |require\()['\"]\./{name}\b", re.M)
        programs = filter(_PROGRAM.fullmatch, self._files[parent])
        return any(use.search(self._tree.read(join(parent, program))) for program in programs)

    def _is_tests(self, folder: str, name: str, above: _Place) -> bool:
        parent, _, spelling = folder.rpartition("/")
        if _TESTS.fullmatch(name):
            return True
        if f"/{parent}".endswith("/src") and _TEST_SOURCE_SET.fullmatch(spelling):
            return True
        may_be_product = above.in_product or (self._package(folder) and name != "test")
        if not may_be_product and _TESTS_BESIDE_SOURCE.fullmatch(name):
            return True
        if not _TESTS_IF_FULL_OF_TESTS.fullmatch(name):
            return bool(_TEST_WITHIN_A_WORD.fullmatch(name)) and self._is_mostly_tests(folder)
        # A package of testing tools may keep its own tests in a subfolder.
        may_be_tools = self._package(folder) and (above.in_product or "test" in name)
        names = self._files[folder] if may_be_tools else list(self._beneath(folder))
        others = list(filterfalse(_TEST_FILE.search, names))
        tests = len(names) - len(others)
        if tests >= TEST_SUITE_SHARE * len(names):
            return True
        return tests > _TESTS_PER_HELPER * sum(map(self._is_code, others))

    def _is_mostly_tests(self, folder: str) -> bool:
        """Judged by each language's own rule for naming tests."""
        code = list(filter(self._is_code, self._beneath(folder)))
        return 2 * sum(map(self._is_named_as_test, code)) > len(code)

    def _is_package_of_examples(self, folder: str) -> bool:
        """Whether a package among a library's own is named for examples, and can be run."""
        parent, _, name = folder.rpartition("/")
        is_alone = not self._files[parent] and len(self._children[parent]) == 1
        if name != "examples" or is_alone:
            return False
        return any(" main(" in self._tree.read(join(folder, file)) for file in self._files[folder])

    def _is_vendored(self, folder: str, name: str, above: _Place) -> bool:
        if _VENDORED.fullmatch(name):
            return True
        if not _VENDORED_IF_MARKED.fullmatch(name):
            return False
        if name == "vendor" and not above.in_product and not self._package(folder):
            return True
        return any(_VENDOR_MARK.search(file) for file in self._beneath(folder))

    def _is_generated(self, folder: str, name: str) -> bool:
        if _GENERATED.fullmatch(name) or not _BUILD_MARKS.isdisjoint(self._files[folder]):
            return True
        parent = folder.rpartition("/")[0]
        if not _BUILD_OUTPUT.fullmatch(name) or self._package(folder):
            return False
        if not self.is_top(parent):
            return False
        siblings = [other for other in self._children[parent] if other != folder]
        sources = [other for other in siblings if other.rpartition("/")[2] in ("src", "lib")]
        if name.startswith("dist") and sources:
            return True
        if name == "lib" and not any(file.endswith(".js") for file in self._beneath(folder)):
            return False
        # A build repeats the names of the files that it was made from.
        sources += filter(self._package, siblings)
        stems = {_stem(file) for source in sources for file in self._beneath(source)}
        copies = [_stem(file) in stems for file in self._beneath(folder)]
        return 2 * sum(copies) > len(copies)

    def _package(self, folder: str) -> bool:
        return self._is_package(self._files[folder])

    def _beneath(self, folder: str) -> Iterator[str]:
        """The names of all the files in a folder, at any depth."""
        pending = [folder]
        while pending:
            folder = pending.pop()
            yield from self._files[folder]
            pending += self._children[folder]


def _stem(name: str) -> str:
    return name.partition(".")[0]
