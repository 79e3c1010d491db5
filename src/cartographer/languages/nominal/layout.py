"""Namespaces that are declared in files, wherever those files lie."""

from collections.abc import Sequence
from posixpath import splitext

from cartographer.records.layout import Layout

_KEY = "namespace:"
# Each number converts to those after it.
_WIDENING = ("byte", "short", "char", "int", "long", "float", "double")
_BOXES = {"integer": "int", "character": "char", "bool": "boolean", "int32": "int", "int64": "long"}


class NominalLayout(Layout):
    implicit_receiver = True
    overloads = True
    imports_by_use = True

    def __init__(self) -> None:
        self._declared = {""}

    def namespace(self, path: str, declared: str) -> str:
        """The linker asks this of every file before any import, so names are noted here."""
        name = declared
        while name not in self._declared:
            self._declared.add(name)
            name = name.rpartition(".")[0]
        return _KEY + declared

    def locate(self, importer: str, module: str) -> str | None:
        return _KEY + module if module in self._declared else None

    def child(self, key: str, name: str) -> str | None:
        return self.locate("", f"{key.removeprefix(_KEY)}.{name}".removeprefix("."))

    def accepts(self, parameter: str, argument: str) -> bool:
        wanted, given = (_BOXES.get(name, name) for name in (parameter.lower(), argument.lower()))
        if wanted in (given, "object", "any"):
            return True
        if given not in _WIDENING:
            return False
        return wanted == "number" or (
            wanted != "char" and wanted in _WIDENING[_WIDENING.index(given) :]
        )


def front_files(name: str, paths: Sequence[str]) -> tuple[str, ...]:
    """A library's API: the files of its outermost folder, led by those that bear its name."""
    depth = min((path.count("/") for path in paths), default=0)
    outermost = [path for path in paths if path.count("/") == depth]
    return tuple(sorted(outermost, key=lambda path: stem(path).lower() not in name.lower()))


def stem(path: str) -> str:
    return splitext(path.rpartition("/")[2])[0]
