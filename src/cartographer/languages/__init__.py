"""One file into language-neutral facts, and manifests into a layout.

A language is one folder and one row of `TABLE`. A folder is imported only when a repository has
files in its language.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from posixpath import splitext
from typing import NamedTuple

from cartographer.languages.language import Language
from cartographer.records.files import Role


class Row(NamedTuple):
    folder: str
    suffixes: str
    interpreters: str = ""


TABLE = {
    "python": Row("python", ".py .pyw .ipynb", "python pypy uv"),
    "javascript": Row("javascript", ".js .jsx .mjs .cjs", "node nodejs"),
    "typescript": Row("javascript", ".ts .tsx .mts .cts"),
    "vue": Row("javascript", ".vue"),
    "svelte": Row("javascript", ".svelte"),
    "go": Row("go", ".go"),
    "rust": Row("rust", ".rs"),
    "java": Row("jvm", ".java"),
    "kotlin": Row("jvm", ".kt"),
    "c": Row("c", ".c .h"),
    "cpp": Row("c", ".cc .cpp .cxx .hh .hpp .hxx"),
    "csharp": Row("csharp", ".cs"),
    "ruby": Row("ruby", ".rb .rake .ru", "ruby"),
    "php": Row("php", ".php", "php"),
}

_BY_SUFFIX = {suffix: name for name, row in TABLE.items() for suffix in row.suffixes.split()}
_BY_INTERPRETER = {word: name for name, row in TABLE.items() for word in row.interpreters.split()}


@cache
def load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{TABLE[name].folder}").LANGUAGE
    return language


def suffix_of(path: str) -> str:
    """A file's suffix. A C template, such as `config.h.in`, has that of the file it becomes."""
    stem, suffix = splitext(path)
    inner = splitext(stem)[1] if suffix == ".in" else ""
    return inner if _BY_SUFFIX.get(inner) in ("c", "cpp") else suffix


class Conventions:
    """The table's answers about file names: see `FileConventions`."""

    def language_of(self, path: str) -> str | None:
        return _BY_SUFFIX.get(suffix_of(path))

    def language_run_by(self, interpreter: str) -> str | None:
        return _BY_INTERPRETER.get(interpreter.rstrip("0123456789."))

    def role_of(self, path: str, language: str) -> Role | None:
        roles = load(language).roles
        return next((role for role, pattern in roles.items() if pattern.search(path)), None)

    def is_package(self, language: str, names: Sequence[str]) -> bool:
        return load(language).package_marker in names
