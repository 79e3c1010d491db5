"""A file's role, from the strongest evidence that there is."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from cartographer.records.files import FileConventions, Role
from cartographer.sources import unsupported
from cartographer.sources.evidence import is_copied_library, is_generated, tests_nothing
from cartographer.sources.folders import Folders
from cartographer.sources.patterns import Patterns
from cartographer.sources.tree import SourceTree

# Files that build tools look for, by name, at the top of a project.
_BUILD_SCRIPT = re.compile(
    r"(setup|noxfile|fabfile|pavement|dodo|versioneer|ez_setup|conanfile|(hatch|pdm)_build)\.py"
    r"|build\.rs|configure(\.py)?|(gradle|mvn)w|magefile\.go|(?i:(gulp|grunt|rake)file(\..+)?)"
    r"|.+\.(config|conf)\.[cm]?[jt]s|.+\.gradle\.kts|\..+"
    r"|(run[-_]?tests?|release|publish|bump[-_]?version)(\.\w+)?"
)
# A tool starts each database migration and gives it a number, a date or a hash.
_MIGRATION = re.compile(
    r"(?:^|/)(?:migrations?|migrate|versions)/"
    r"(?:(?:version|[mv])?\d{3,}|v\d+_|[0-9a-f]{12})[-_.][^/]+$",
    re.IGNORECASE,
)
_TEST_PROGRAM = re.compile(r"[-_.](perftest|unittest|fuzzer|bench)\.\w+$")
_LINGUIST = re.compile(
    r"(?<=\s)([-!]?)linguist-(generated|vendored|documentation)(=false)?(?:=true)?(?!\S)"
)
_WHOLE_LANGUAGE = re.compile(r"\*\.\w+|/?(?:[\w/]+/)?(?:templates|views)/[*/]*")
_LINGUIST_ROLES: dict[str, Role] = {
    "generated": "generated",
    "vendored": "vendored",
    "documentation": "example",
}


class Roles:
    def __init__(
        self, tree: SourceTree, conventions: FileConventions, languages: Collection[str]
    ) -> None:
        self._conventions = conventions
        self._languages = languages
        self._attributes = _read_attributes(tree)
        self._folders = Folders(
            tree,
            lambda names: any(conventions.is_package(one, names) for one in languages),
            self.is_code,
            self._is_named_as_test,
        )

    def is_code(self, path: str) -> bool:
        return bool(self._conventions.language_of(path) or unsupported.language_of(path))

    def _is_named_as_test(self, name: str) -> bool:
        language = self._conventions.language_of(name)
        return bool(language and self._conventions.role_of(name, language) == "test")

    def role_of(self, path: str, language: str, content: bytes) -> Role:
        declared = self._declared(path)
        if stated := next((role for role, holds in declared.items() if holds), None):
            return stated
        role = self._inferred(path, language, content)
        return "source" if role in declared else role

    def _inferred(self, path: str, language: str, content: bytes) -> Role:
        folder, _, name = path.rpartition("/")
        role = self._folders.role_of(folder)
        if role in ("test", "vendored", "generated"):
            return role
        if is_copied_library(path, content):
            return "vendored"
        if is_generated(content) or _MIGRATION.search(path):
            return "generated"
        if language in self._languages and (named := self._conventions.role_of(path, language)):
            # A script becomes source later, if the project's source turns out to import it.
            is_namesake = named == "test" and role == "source" and tests_nothing(name, content)
            return "script" if is_namesake else named
        if _TEST_PROGRAM.search(name):
            return "test"
        is_build_script = _BUILD_SCRIPT.fullmatch(name) and self._folders.is_top(folder)
        is_loose = language in self._languages and self._folders.is_beside_packages(
            folder, partial(self._conventions.is_package, language)
        )
        return "script" if role == "source" and (is_build_script or is_loose) else role

    def _declared(self, path: str) -> dict[Role, bool]:
        """The roles that .gitattributes files grant or deny. The nearest file has the last word."""
        declared: dict[Role, bool] = {}
        for folder, role, patterns in self._attributes:
            if path.startswith(folder):
                verdict = patterns.verdict(path.removeprefix(folder), is_folder=False)
                if verdict is not None:
                    declared[role] = verdict
        return declared


def is_tooling(path: str) -> bool:
    """Whether a path names a build tool's file, or lies in a dot-folder."""
    return _BUILD_SCRIPT.fullmatch(path) is not None


def _read_attributes(tree: SourceTree) -> list[tuple[str, Role, Patterns]]:
    attributes = []
    for path in sorted((p for p in tree.paths if p.endswith(".gitattributes")), key=len):
        lines = defaultdict(list)
        for line in tree.read(path).split("\n"):
            for unset, attribute, false in _LINGUIST.findall(line):
                pattern = line.split()[0]
                # Laravel's skeleton hides `*.js` from GitHub's statistics, and others their views.
                is_blanket = "/" not in path and _WHOLE_LANGUAGE.fullmatch(pattern)
                if not pattern.startswith("#") and not (is_blanket and attribute == "vendored"):
                    lines[_LINGUIST_ROLES[attribute]].append(
                        f"!{pattern}" if unset or false else pattern
                    )
        folder = path.removesuffix(".gitattributes")
        attributes += [(folder, role, Patterns(patterns)) for role, patterns in lines.items()]
    return attributes
