"""The labelled projects that weights are fitted on. Each is linked once, and its graph is kept."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import clones
import msgspec
from corpus import BENCHMARKS, CORPUS, Json, fetch, read_json

from cartographer.analysis import Codebase
from cartographer.analysis.centrality import Ranking, rank
from cartographer.analysis.entries import Entry, find_entries
from cartographer.api.pipeline import Pipeline
from cartographer.records.graph import Graph

# held-out/ is left out on purpose: it is for scoring only.
FOLDERS = {"apps": "application", "apps-fitting": "application", "labels": "library"}
GRAPHS = CORPUS / "graphs"


class Project:
    def __init__(self, label: Json, kind: str) -> None:
        self.label = label
        self.kind = kind
        self.name: str = label["name"]

    @cached_property
    def folder(self) -> Path:
        if self.kind == "library":
            return fetch(self.label, CORPUS / "maps")
        if self.kind == "sweep":
            return fetch(self.label, CORPUS / "sweep")
        return clones.tree(self.name, self.label["commit"], CORPUS / "apps")

    @cached_property
    def codebase(self) -> Codebase:
        # A graph whose records have since changed shape is linked again.
        with suppress(FileNotFoundError, msgspec.DecodeError):
            graph = msgspec.msgpack.decode(self._stored.read_bytes(), type=Graph)
            return Codebase(graph, Pipeline(self.folder).tree)
        return self.link()

    @cached_property
    def entries(self) -> list[Entry]:
        return list(find_entries(self.codebase))

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.codebase, self.entries)

    def link(self) -> Codebase:
        codebase = Pipeline(self.folder).knowledge.codebase
        GRAPHS.mkdir(parents=True, exist_ok=True)
        unfinished = self._stored.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(msgspec.msgpack.encode(codebase.graph))
        unfinished.replace(self._stored)
        return codebase

    @property
    def _stored(self) -> Path:
        return GRAPHS / f"{self.name}.msgpack"


def labelled_projects(names: list[str] | None = None, *, sweep: bool = False) -> list[Project]:
    """All of them, or those with the given names or kinds.

    `sweep` adds the projects of sweep-labels.json, which names only entry points and core files.
    """
    projects = [
        Project(read_json(path), kind)
        for folder, kind in FOLDERS.items()
        for path in sorted((BENCHMARKS / folder).glob("*.json"))
    ]
    labels = read_json(BENCHMARKS / "sweep-labels.json") if sweep else {}
    pinned = (each for each in read_json(BENCHMARKS / "projects.json") if each["name"] in labels)
    projects += [Project(each | labels[each["name"]], "sweep") for each in pinned]
    return [each for each in projects if not names or {each.name, each.kind} & set(names)]
