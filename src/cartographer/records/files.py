"""A repository's files, before any of them is parsed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, Protocol

from msgspec import Struct

Role = Literal["source", "test", "example", "script", "generated", "vendored"]

GUEST_ROLES: tuple[Role, ...] = ("test", "example", "vendored")
"""Code beside the project's own. The map asks only what it imports, and it is often the bulk."""

Cause = Literal[
    "binary",
    "too large",
    "unreadable",
    "link",
    "minified",
    "installed packages",
    "submodule",
    "excluded",
    "not checked out",
    "syntax errors",
    "too deeply nested",
    "parser crashed",
    "parser failed in part",
    "parser timed out",
    "rule failed",
    "malformed manifest",
    "linked in slices",
    "beyond the size limit",
]


class File(Struct, frozen=True):
    path: str
    language: str
    role: Role
    lines: int


class Problem(Struct, frozen=True, order=True):
    """A file or folder that was left out, or read only in part."""

    path: str
    cause: Cause


class Tree(Protocol):
    """Read access to the repository, and to nothing outside it."""

    @property
    def paths(self) -> Sequence[str]:
        """Every file that is not ignored, source or not, in sorted order."""

    def read(self, path: str) -> str:
        """A file's text with `\\n` line ends: empty if it is missing, binary or unreadable."""


class FileConventions(Protocol):
    """What the languages know about file names, so that finding files needs no syntax."""

    def language_of(self, path: str) -> str | None:
        """The supported language that a file's name implies."""

    def language_run_by(self, interpreter: str) -> str | None:
        """The supported language of a script whose `#!` line names this program."""

    def role_of(self, path: str, language: str) -> Role | None:
        """The role that the language's own naming rules give a file, such as `_test.go`."""

    def is_package(self, language: str, names: Sequence[str]) -> bool:
        """Whether a folder with these entries is an importable package."""


AUXILIARY = re.compile(
    r"(?:^|/)(?:_*tests?_*|testing|test[-_]?data|fixtures?|_?examples?|samples?|demos?|docs?"
    r"|benchmarks?|templates?|_?vendor(?:ed)?|third[-_]?party|\.devcontainer|\.github)(?:/|$)"
)
"""Finds the folders whose manifests serve a project without being part of it."""

MIGRATIONS = re.compile(
    r"(?i)(?:^|/)(?:(?:\w*migrations?|migrate|alembic|changelogs?)/"
    r"|(?=(?:\d{3,}[-_]|v[\d._]+__)[^/]*\.sql$))"
)
"""Finds the folder that holds a migration: one named for them, or any with numbered SQL files."""


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, from its own to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path
