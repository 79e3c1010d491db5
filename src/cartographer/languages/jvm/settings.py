"""The default settings that Spring, Quarkus and Micronaut read from a module's resources."""

import re
from collections.abc import Iterator

from cartographer.manifests.formats import parse_properties, parse_yaml
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import folders_above

# An earlier file overrides a later one.
_FILES = [
    f"src/main/resources/{name}.{suffix}"
    for name in ("config/application", "application", "bootstrap")
    for suffix in ("properties", "yml", "yaml")
]
# The build replaces `@project.version@`, which YAML does not allow as a value.
_BUILD_PROPERTY = re.compile(r"@([\w.-]+)@")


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
            parser = parse_properties if name.endswith(".properties") else _parse_filtered_yaml
            settings.update(_flattened(self._reader.parse(join(folder, name), parser)))
        return settings


def _parse_filtered_yaml(text: str) -> object:
    return parse_yaml(_BUILD_PROPERTY.sub(r"${\1}", text))


def _flattened(table: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, str):
            yield _relaxed(prefix + key), value


def _relaxed(key: str) -> str:
    """`context-path`, `context_path` and `contextPath` are one key."""
    return key.lower().replace("-", "").replace("_", "")
