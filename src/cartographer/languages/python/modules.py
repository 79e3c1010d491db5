"""The importable files of a repository, and the names that they have inside each folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cartographer.languages.manifests import folders_holding
from cartographer.manifests.reader import join

INIT = "__init__.py"


class Modules:
    """A repository's Python modules.

    A module's key is its file. A namespace package has none, so its key is `folder/`.
    """

    def __init__(self, paths: Sequence[str]) -> None:
        files = [path for path in paths if path.endswith((".py", ".pyw"))]
        self.files = files
        self.packages = {folder for folder, name in map(_split, files) if name == INIT}
        namespaces = folders_holding(files) - self.packages

        # A later entry replaces an earlier one: a package hides a module, which hides a namespace.
        entries = [(folder, self.key_of(folder)) for folder in sorted(namespaces)]
        entries += [(path.rpartition(".")[0], path) for path in reversed(files)]
        entries += [(folder, self.key_of(folder)) for folder in sorted(self.packages)]
        self._children: dict[str, dict[str, str]] = defaultdict(dict)
        for place, key in entries:
            folder, name = _split(place)
            if name:
                self._children[folder][name] = key

    def key_of(self, folder: str) -> str:
        return join(folder, INIT) if folder in self.packages else f"{folder}/"

    def inside(self, folder: str | None) -> Mapping[str, str]:
        """The keys of a folder's modules and packages, by name."""
        return {} if folder is None else self._children.get(folder, {})

    def base_of(self, folder: str) -> str:
        """The nearest folder that is no package: this one, or the one above its top package."""
        while folder and folder in self.packages:
            folder = _split(folder)[0]
        return folder


def folder_of(key: str) -> str | None:
    """The folder that holds a package's submodules. A plain module has none."""
    folder, name = _split(key)
    return folder if name in ("", INIT) else None


def is_namespace(key: str) -> bool:
    return key.endswith("/")


def _split(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name
