"""Reads a repository's manifests, which may hold anything at all, and picks values out of them."""

import posixpath
import re
from collections.abc import Callable

import tomli

from cartographer.manifests.formats import Table, parse_ini, parse_json, parse_xml, parse_yaml
from cartographer.records.files import Problem, Tree

# Each pattern's group holds a string, in which a comment's mark means nothing.
_STRING = r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_HASH_COMMENT = re.compile(rf"{_STRING}|#(?<!\S#)(?:\[\[(?s:.*?)(?:\]\]|\Z)|.*)")
_SLASH_COMMENT = re.compile(rf"{_STRING}|//.*|/\*(?<![\w*/]/\*)(?s:.*?)(?:\*/|\Z)")
_WITH_SLASH_COMMENTS = (".cs", ".js", ".jsx", ".mjs", ".ts", ".tsx")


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
        """A script or a Makefile without its comments, to be searched for a word."""
        comment = _SLASH_COMMENT if path.endswith(_WITH_SLASH_COMMENTS) else _HASH_COMMENT
        return comment.sub(lambda found: found[1] or "", self.text(path))

    def toml(self, path: str) -> Table:
        return self.parse(path, tomli.loads)

    def json(self, path: str) -> Table:
        return self.parse(path, parse_json)

    def yaml(self, path: str) -> Table:
        return self.parse(path, parse_yaml)

    def xml(self, path: str) -> Table:
        return self.parse(path, parse_xml)

    def ini(self, path: str) -> Table:
        return self.parse(path, parse_ini)

    def parse(self, path: str, parser: Callable[[str], object]) -> Table:
        text = self.text(path)
        try:
            data = parser(text) if text.strip() else {}
        except (ValueError, SyntaxError, RecursionError, MemoryError):
            data = None
        if isinstance(data, dict):
            return data
        self._malformed.add(path)
        return {}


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
