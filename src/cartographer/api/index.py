"""`Index`: every file, symbol, import and call of a repository."""

from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from cartographer.api import graphs
from cartographer.api.map import Map, map_of
from cartographer.api.options import RepoOptions
from cartographer.api.pipeline import Pipeline
from cartographer.api.repository import StrPath
from cartographer.records.files import File, Problem
from cartographer.records.graph import Call, Import, Symbol

if TYPE_CHECKING:
    from networkx import DiGraph


def index_repo(repo: StrPath = ".", **options: Unpack[RepoOptions]) -> "Index":
    """Index a folder or a git URL, tests and examples included."""
    return Index(Pipeline(repo, **options))


class Index:
    """A repository as it was when `index_repo` read it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._graph = pipeline.complete_graph()

    def __repr__(self) -> str:
        return f"<Index of {len(self.files):,} files and {len(self.symbols):,} symbols>"

    @property
    def files(self) -> tuple[File, ...]:
        return self._graph.files

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return self._graph.symbols

    @property
    def imports(self) -> tuple[Import, ...]:
        return self._graph.imports

    @property
    def calls(self) -> tuple[Call, ...]:
        return self._graph.calls

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What was left out or read only in part, and why."""
        return self._graph.problems

    @cached_property
    def import_graph(self) -> "DiGraph[str]":
        """Paths, with an edge from each file to each file that it imports."""
        return graphs.import_graph(self._graph)

    @cached_property
    def call_graph(self) -> "DiGraph[str]":
        """Symbol ids, with an edge from each caller to each of its callees."""
        return graphs.call_graph(self._graph)

    def map(self) -> Map:
        """The map that `map_repo` gives for the same arguments."""
        return map_of(self._pipeline)

    def to_json(self) -> str:
        """What `cartographer graph` prints."""
        return graphs.graph_json(self._graph)
