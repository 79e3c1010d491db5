"""The default settings that Spring, Quarkus and Micronaut read from a module's resources."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from cartographer.languages.nominal.layout import stem
from cartographer.manifests.reader import ManifestReader, join
from cartographer.manifests.settings_files import read_properties
from cartographer.records.files import folders_above

_SUFFIXES = (".properties", ".yml", ".yaml")
_SERVED_FROM = re.compile(r"src/main/resources/.*/|config[^/]*/[^/]+$")
# An earlier file overrides a later one.
_FILES = [
    f"src/main/resources/{name}{suffix}"
    for name in ("config/application", "application", "bootstrap")
    for suffix in _SUFFIXES
]


class Settings:
    def __init__(self, reader: ManifestReader) -> None:
        self._reader = reader
        self._by_folder: dict[str, dict[str, str]] = {}

    def value(self, path: str, key: str) -> str | None:
        """A key's value in the module that holds a file, with no profile active."""
        for folder in folders_above(path):
            if folder not in self._by_folder:
                self._by_folder[folder] = self._read(folder)
            if settings := self._by_folder[folder]:
                return settings.get(_relaxed(key))
        return None

    def _read(self, folder: str) -> dict[str, str]:
        settings: dict[str, str] = {}
        for name in reversed(_FILES):
            settings.update(self._in_file(join(folder, name)))
        # A configuration server keeps each application's settings in a file of that name.
        for path in self._by_stem.get(settings.get("spring.application.name", ""), ())[:1]:
            settings.update(self._in_file(path))
        return settings

    def _in_file(self, path: str) -> Iterator[tuple[str, str]]:
        for key, value in read_properties(self._reader, path):
            yield _relaxed(key), str(value)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._reader.tree.paths:
            if path.endswith(_SUFFIXES) and _SERVED_FROM.search(path):
                found[stem(path)].append(path)
        return found


def _relaxed(key: str) -> str:
    """`context-path`, `context_path` and `contextPath` are one key."""
    return key.lower().replace("-", "").replace("_", "")
