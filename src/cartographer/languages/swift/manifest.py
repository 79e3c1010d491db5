"""Package.swift, which is read as syntax and never run."""

from typing import NamedTuple

from cartographer.languages.swift.grammar import lower
from cartographer.records.expressions import Text, plain_name
from cartographer.records.facts import Site

# Each kind of target, with the folder in which SwiftPM looks for it by default.
_FOLDERS = {
    "target": "Sources",
    "executableTarget": "Sources",
    "macro": "Sources",
    "testTarget": "Tests",
    "plugin": "Plugins",
}


class Target(NamedTuple):
    name: str
    kind: str
    folder: str  # From the package's folder.


def read_manifest(text: str) -> tuple[str, list[Target]]:
    """The package's name, and its targets."""
    package, targets = "", []
    for site in lower(".swift", text).sites:
        kind, name = plain_name(site.callee), _text(site, "name")
        if kind == "Package":
            package = package or name
        elif kind in _FOLDERS and name:
            targets.append(Target(name, kind, _text(site, "path") or f"{_FOLDERS[kind]}/{name}"))
    return package, targets


def _text(site: Site, label: str) -> str:
    value = (site.keywords or {}).get(label)
    return value.text if type(value) is Text else ""
