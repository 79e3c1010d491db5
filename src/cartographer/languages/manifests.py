"""What every language needs to read manifests, which may hold anything at all."""

import json
import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from configparser import Error as IniError
from configparser import RawConfigParser
from functools import cache
from typing import Literal

from cartographer.records.files import Problem, Tree, folders_above
from cartographer.records.layout import Command

Table = dict[str, object]

# Each pattern's group holds a string, in which a comment's mark means nothing.
_STRING = r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_HASH_COMMENT = re.compile(rf"{_STRING}|#(?<!\S#)(?:\[\[(?s:.*?)(?:\]\]|\Z)|.*)")
_SLASH_COMMENT = re.compile(rf"{_STRING}|//.*|/\*(?<![\w*/]/\*)(?s:.*?)(?:\*/|\Z)")
_COMMENTS = {
    **dict.fromkeys((".xml", ".csproj", ".html"), re.compile(r"()<!--.*?(?:-->|\Z)", re.DOTALL)),
    **dict.fromkeys(
        (".gradle", ".kts", ".mod", ".work", ".cs", ".js", ".jsx", ".mjs", ".ts", ".tsx"),
        _SLASH_COMMENT,
    ),
    ".ini": re.compile(r"()^[ \t]*[#;].*", re.MULTILINE),
}


class ManifestReader:
    """Parses manifests. A missing one is empty. A malformed one is empty and is reported."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.paths = frozenset(tree.paths)
        self._malformed: set[str] = set()

    @property
    def problems(self) -> list[Problem]:
        return [Problem(path, "malformed manifest") for path in sorted(self._malformed)]

    def text(self, path: str) -> str:
        return self.tree.read(path) if path in self.paths else ""

    def code(self, path: str) -> str:
        """A file's text without its comments, for searching. Most formats start one with `#`."""
        comment = _COMMENTS.get(posixpath.splitext(path)[1], _HASH_COMMENT)
        return comment.sub(lambda found: found[1] or "", self.text(path))

    def toml(self, path: str) -> Table:
        return self.parse(path, tomllib.loads)

    def json(self, path: str) -> Table:
        return self.parse(path, _parse_json)

    def ini(self, path: str) -> Table:
        return self.parse(path, _parse_ini)

    def parse(self, path: str, parser: Callable[[str], object]) -> Table:
        text = self.text(path)
        try:
            return table_at(parser(text)) if text else {}
        except (ValueError, SyntaxError, IniError, RecursionError, MemoryError):
            self._malformed.add(path)
            return {}


def _parse_json(text: str) -> object:
    data = json.loads(text)
    if not isinstance(data, dict):
        raise ValueError("a manifest is an object")
    return data


def _parse_ini(text: str) -> Table:
    parser = RawConfigParser(strict=False, inline_comment_prefixes=("#",), delimiters=("=", ":"))
    # Keys can be the names of commands and packages, so their case matters.
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    parser.read_string(text)
    return {section: dict(parser[section]) for section in parser.sections()}


def value_at(data: object, *keys: str) -> object:
    """What nested tables hold under these keys, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: object, *keys: str) -> Table:
    value = value_at(data, *keys)
    return value if isinstance(value, dict) else {}


def text_at(data: object, *keys: str) -> str:
    value = value_at(data, *keys)
    return value if isinstance(value, str) else ""


def list_at(data: object, *keys: str) -> list[object]:
    """A list's items. A lone value counts as a list of one, as most manifests allow."""
    value = value_at(data, *keys)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def texts_at(data: object, *keys: str) -> list[str]:
    return [item for item in list_at(data, *keys) if isinstance(item, str)]


def join(folder: str, *relative: str) -> str:
    """A normalised path in the repository, where the root is the empty string."""
    path = posixpath.normpath(posixpath.join(folder, *relative))
    return "" if path == "." else path


def nearest_folder(path: str, folders: Container[str]) -> str | None:
    """The innermost of these folders that holds a path."""
    return next((folder for folder in folders_above(path) if folder in folders), None)


def files_by_folder(paths: Iterable[str], folders: Container[str]) -> dict[str, list[str]]:
    """Each path under the innermost of these folders, or else under the root."""
    home_of = cache(lambda parent: nearest_folder(f"{parent}/", folders) or "")
    grouped: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        grouped[home_of(path.rpartition("/")[0])].append(path)
    return grouped


def folders_holding(paths: Iterable[str]) -> set[str]:
    """Every folder that has one of these paths somewhere below it."""
    parents = {path.rpartition("/")[0] for path in paths}
    return {folder for parent in parents for folder in folders_above(f"{parent}/")}


_TASK_RUNNERS = {
    "GNUmakefile": "make",
    "Makefile": "make",
    "makefile": "make",
    "justfile": "just",
    "Justfile": "just",
    ".justfile": "just",
}
_TARGETS: dict[Literal["install", "build", "test"], tuple[str, ...]] = {
    "install": ("install",),
    "build": ("build",),
    "test": ("test", "tests"),
}
# What stands before a rule's colon. An assignment has `:=` or `::=` there.
_RULE = re.compile(r"^@?(\w[^:#\n]*):(?!:?=)", re.MULTILINE)


def task_commands(reader: ManifestReader, folder: str) -> list[Command]:
    """The install, build and test targets of a folder's Makefile or justfile."""
    commands = []
    for name, runner in _TASK_RUNNERS.items():
        path = join(folder, name)
        declared = _declared_targets(runner, reader.text(path))
        for purpose, targets in _TARGETS.items():
            if target := next((target for target in targets if target in declared), None):
                commands.append(Command(purpose, f"{runner} {target}", path))
    return commands


def _declared_targets(runner: str, text: str) -> set[str]:
    heads = _RULE.findall(text)
    if runner == "just":
        # The words after a recipe's name are its parameters.
        return {head.split()[0] for head in heads}
    return {target for head in heads if "=" not in head for target in head.split()}
