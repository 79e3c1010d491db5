"""What the languages share in reading manifests: which project holds a file, and task runners."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache
from typing import Literal

from cartographer.manifests.reader import ManifestReader, join
from cartographer.manifests.tasks import declared_targets
from cartographer.records.files import folders_above
from cartographer.records.layout import Command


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


def task_commands(reader: ManifestReader, folder: str) -> list[Command]:
    """The install, build and test targets of a folder's Makefile or justfile."""
    commands = []
    for name, runner in _TASK_RUNNERS.items():
        path = join(folder, name)
        declared = declared_targets(reader.text(path), runner)
        for purpose, targets in _TARGETS.items():
            if target := next((target for target in targets if target in declared), None):
                commands.append(Command(purpose, f"{runner} {target}", path, declared[target]))
    return commands
