"""The module tree: which file declares which, from each crate's root downwards."""

import re
from collections.abc import Sequence
from posixpath import basename, dirname

from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import folders_above

_DECLARATION = re.compile(
    r'^[ \t]*(?:#\[path\s*=\s*"([^"]+)"\]\s*)?(?:#\[.*\]\s*)*(pub(?:\([^)]*\))? +)?'
    r"mod +(?:r#)?(\w+) *;",
    re.MULTILINE,
)
# How a declaration ends. It opens with a literal, so it is found many times faster than the whole.
_DECLARATION_END = re.compile(r"mod +[\w#]+ *;")
_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


class ModuleTree:
    def __init__(self, reader: ManifestReader, paths: Sequence[str], roots: Sequence[str]) -> None:
        self._reader, self._paths = reader, frozenset(paths)
        self._parents: dict[str, str | None] = dict.fromkeys(roots)
        self._children: dict[str, dict[str, str]] = {}
        self._public: set[str] = set()
        # The files whose submodules lie beside them, and not in a folder of their own name.
        self._owners = {*roots, *[path for path in paths if basename(path) in _FOLDER_OWNERS]}
        for root in roots:
            self._explore(root)
        for path in sorted(paths, key=lambda path: (path.count("/"), path not in self._owners)):
            if path not in self._parents:
                self._parents[path] = self._nearest_above(path)
                self._explore(path)

    def parent(self, path: str) -> str | None:
        return self._parents.get(path)

    def root(self, path: str) -> str:
        while parent := self._parents.get(path):
            path = parent
        return path

    def child(self, path: str, name: str) -> str | None:
        return self._children.get(path, {}).get(name)

    def declared(self, path: str, module: str) -> str | None:
        """The file behind `mod name;`."""
        stem = join(dirname(path) if path in self._owners else path.removesuffix(".rs"), module)
        return next((f for f in (f"{stem}.rs", f"{stem}/mod.rs") if f in self._paths), None)

    def stated(self, path: str, relative: str) -> str | None:
        """The file behind `#[path = "..."] mod name;`."""
        file = join(dirname(path), relative)
        return file if file in self._paths else None

    def public_modules(self, root: str) -> list[str]:
        """A library's root, and the files that `pub mod` leads to from it."""
        found = [root]
        for path in found:
            children = self._children.get(path, {}).values()
            found += [child for child in children if child in self._public and child not in found]
        return found

    def _explore(self, start: str) -> None:
        pending = [start]
        while pending:
            path = pending.pop()
            children = self._children[path] = {}
            for stated, visibility, name in _declarations(self._reader.text(path)):
                file = self.stated(path, stated) if stated else self.declared(path, name)
                if file is None:
                    continue
                children.setdefault(name, file)
                if file not in self._parents:
                    self._parents[file] = path
                    self._owners.update([file] if stated else [])
                    self._public.update([file] if visibility.strip() == "pub" else [])
                    pending.append(file)

    def _nearest_above(self, path: str) -> str | None:
        """The likely parent of a file that a macro or an inline module declares."""
        for folder in folders_above(path):
            for file in (f"{folder}.rs", *[join(folder, name) for name in _FOLDER_OWNERS]):
                if file in self._parents:
                    return file
        return None


def _declarations(text: str) -> list[tuple[str, str, str]]:
    """The stated path, visibility and name of each `mod name;`."""
    last = max((end.end() for end in _DECLARATION_END.finditer(text)), default=0)
    return _DECLARATION.findall(text, 0, last)
