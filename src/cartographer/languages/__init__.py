"""One file into language-neutral facts, and manifests into a layout.

A language is one folder and one row of `TABLE`. A folder is imported only when a repository has
files in its language.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from posixpath import basename, splitext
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
    "astro": Row("javascript", ".astro"),
    "go": Row("go", ".go"),
    "rust": Row("rust", ".rs"),
    "java": Row("jvm", ".java"),
    "kotlin": Row("jvm", ".kt"),
    "c": Row("c", ".c .h"),
    "cpp": Row("c", ".cc .cpp .cxx .c++ .cppm .ccm .cxxm .ixx .ino .hh .hpp .hxx .h++"),
    "csharp": Row("csharp", ".cs"),
    "ruby": Row("ruby", ".rb .rake .ru", "ruby"),
    "php": Row("php", ".php .phtml", "php"),
    "swift": Row("swift", ".swift"),
    "dart": Row("dart", ".dart"),
    "scala": Row("scala", ".scala"),
}

# These hold the bodies of templates and inline functions, and are included as headers are.
_INCLUDED_CPP = (".tpp", ".ipp", ".tcc", ".txx", ".inl")

_BY_SUFFIX = {suffix: name for name, row in TABLE.items() for suffix in row.suffixes.split()}
_BY_INTERPRETER = {word: name for name, row in TABLE.items() for word in row.interpreters.split()}


@cache
def load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{TABLE[name].folder}").LANGUAGE
    return language


def suffix_of(path: str) -> str:
    """The suffix of `TABLE` that a file is read as, or else its own in lower case."""
    stem, suffix = splitext(path)
    # Compilers take `.C` for C++, but in `MAIN.C` it is only the name's case.
    if suffix == ".C" and not basename(stem).isupper():
        return ".cpp"
    suffix = suffix.lower()
    if suffix in _INCLUDED_CPP:
        return ".hpp"
    # A C template, such as `config.h.in`, is read as the file that it becomes.
    inner = splitext(stem)[1] if suffix == ".in" else ""
    return inner if _BY_SUFFIX.get(inner) in ("c", "cpp") else suffix


class Conventions:
    """The table's answers about file names: see `FileConventions`."""

    def language_of(self, path: str) -> str | None:
        return _BY_SUFFIX.get(suffix_of(path))

    def language_run_by(self, interpreter: str) -> str | None:
        return _BY_INTERPRETER.get(interpreter.rstrip("0123456789."))

    def role_of(self, path: str, language: str) -> Role | None:
        return load(language).role_of(path)

    def is_package(self, language: str, names: Sequence[str]) -> bool:
        return load(language).package_marker in names
