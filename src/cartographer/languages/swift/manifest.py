"""Package.swift, which is read as syntax and never run."""

from collections.abc import Iterator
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


class Manifest(NamedTuple):
    name: str
    targets: list[Target]


def read_manifest(text: str) -> Manifest:
    sites = lower(".swift", text).sites
    names = [_text(site, "name") for site in sites if plain_name(site.callee) == "Package"]
    return Manifest(next(iter(names), ""), [*_targets(sites)])


def _targets(sites: list[Site]) -> Iterator[Target]:
    for site in sites:
        kind, name = plain_name(site.callee), _text(site, "name")
        if kind in _FOLDERS and name:
            yield Target(name, kind, _text(site, "path") or f"{_FOLDERS[kind]}/{name}")


def _text(site: Site, label: str) -> str:
    value = (site.keywords or {}).get(label)
    return value.text if type(value) is Text else ""
