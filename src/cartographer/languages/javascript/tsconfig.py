"""What tsconfig.json and jsconfig.json say of where modules are."""

import re
from functools import cache
from posixpath import dirname
from typing import NamedTuple

from cartographer.languages.javascript.projects import Project
from cartographer.manifests.reader import ManifestReader, join, list_at, table_at, text_at, texts_at
from cartographer.records.files import folders_above

_NAME = re.compile(r"(?:^|/)[tj]sconfig[^/]*\.json$")


class Configuration(NamedTuple):
    """A file's options after `extends`. Folders are paths in the repository."""

    folders: dict[str, str]  # `baseUrl`, `rootDir` and `outDir`, and where `paths` was stated.
    paths: dict[str, list[str]]
    included: list[str]

    @property
    def paths_base(self) -> str:
        return self.folders.get("baseUrl", self.folders.get("paths", ""))


class Configurations:
    def __init__(self, reader: ManifestReader, projects: dict[str, Project]) -> None:
        self._reader = reader
        self._folders = {project.name: folder for folder, project in projects.items()}
        self._read: dict[str, Configuration] = {}
        self._governing: dict[str, list[Configuration]] = {}
        self._json = cache(reader.json)
        self._references = cache(self._read_references)
        self._in_folder: dict[str, list[str]] = {}
        documents = [path for path in reader.tree.paths if path.endswith(".json")]
        for path in sorted(filter(_NAME.search, documents), key=len):
            self._in_folder.setdefault(dirname(path), []).append(path)
            self._load(path)

    def in_folder(self, folder: str) -> list[Configuration]:
        return [self._load(path) for path in self._in_folder.get(folder, ())]

    def governing(self, folder: str) -> list[Configuration]:
        """The configurations that may apply to a folder's files, the likeliest first."""
        if folder not in self._governing:
            homes = (each for each in folders_above(f"{folder}/") if each in self._in_folder)
            paths = self._in_folder.get(next(homes, ""), [])
            referenced = [self._load(each) for path in paths for each in self._references(path)]
            covering = [each for each in referenced if _covers(each, folder)]
            self._governing[folder] = covering + [self._load(path) for path in paths]
        return self._governing[folder]

    def _read_references(self, path: str) -> list[str]:
        listed = list_at(self._json(path), "references")
        return [self._file(join(dirname(path), text_at(each, "path"))) for each in listed]

    def _load(self, path: str) -> Configuration:
        if path in self._read:
            return self._read[path]
        # It is known before its bases are read, so a cycle of `extends` ends.
        self._read[path] = merged = Configuration({}, {}, [])
        data, folder = self._json(path), dirname(path)
        for base in texts_at(data, "extends"):
            inherited = self._load(self._base_path(folder, base))
            merged.folders.update(inherited.folders)
            merged = merged._replace(paths=inherited.paths or merged.paths)
        options = table_at(data, "compilerOptions")
        for option in ("baseUrl", "rootDir", "outDir"):
            if value := text_at(options, option):
                merged.folders[option] = join(folder, value)
        if "paths" in options:
            merged.folders["paths"] = folder
            stated = {key: texts_at(options, "paths", key) for key in table_at(options, "paths")}
            merged = merged._replace(paths=stated)
        included = texts_at(data, "include") or ["."]
        merged.included.extend(join(folder, each.partition("*")[0]) for each in included)
        self._read[path] = merged
        return merged

    def _base_path(self, folder: str, base: str) -> str:
        package, rest = split_specifier(base)
        if not base.startswith(".") and package in self._folders:
            return self._file(join(self._folders[package], rest))
        return self._file(join(folder, base))

    def _file(self, path: str) -> str:
        options = (path, f"{path}.json", join(path, "tsconfig.json"))
        return next((each for each in options if each in self._reader.paths), path)


def split_specifier(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the path inside it."""
    steps = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(steps[:length]), "/".join(steps[length:])


def _covers(configuration: Configuration, folder: str) -> bool:
    return any(above in configuration.included for above in folders_above(f"{folder}/"))
