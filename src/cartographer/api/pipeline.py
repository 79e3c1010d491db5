"""Runs the stages in order, and skips those whose inputs have not changed.

A stage is imported when it has work to do, so an unchanged run loads no parser and no analysis.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from cartographer import sources
from cartographer.api.memo import Memo, stored_encodings
from cartographer.api.options import Progress, StrPath
from cartographer.api.own_maps import without_own_maps
from cartographer.api.repository import Repository
from cartographer.errors import UsageError
from cartographer.indexing import GRAPH_STAGES
from cartographer.records.graph import Graph
from cartographer.records.map import MapData
from cartographer.records.settings import Settings
from cartographer.sources import git
from cartographer.storage import Cache, fingerprint, storage_folder
from cartographer.wording import Wording

if TYPE_CHECKING:
    from cartographer.analysis import Codebase
    from cartographer.analysis.queries import Knowledge
    from cartographer.redaction import Redactor

_Table = TypeVar("_Table")

_NEEDED_LATER = ("cartographer.analysis", "numpy", "networkx")
# The machine may be the cause, as when memory runs out, so the next run tries the file again.
_TRANSIENT_FAULTS = ("parser crashed", "parser timed out")


class Pipeline:
    """Runs the stages for one repository. The keyword arguments are as for `map_repo`."""

    def __init__(
        self,
        location: StrPath,
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        focus: str | None = None,
        language: str | None = None,
        jobs: int | None = None,
        cache: bool = True,
        progress: Progress | None = None,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs}")
        self._jobs = jobs
        self.progress: Progress = progress or (lambda stage, done, total: None)
        self.storage = storage_folder() if cache else None
        with Cache(self.storage) as opened, stored_encodings(opened) as encodings:
            self.repository = Repository(location, self.progress, encodings)
            own = sources.read_settings(self.repository.tree)
            self.settings = replace(
                own,
                include=own.include + _patterns(include),
                exclude=own.exclude + _patterns(exclude),
                focus=own.focus if focus is None else self.repository.inside(focus),
                language=language or own.language,
            )
            self.words = Wording(self.settings.language)
            self.selected = self.repository.tree.select(self.settings)
            self.tree = without_own_maps(self.selected)
        # Work that the map will need, which is done while waiting for the workers.
        self.idle_work: list[Callable[[], object]] = [
            partial(import_module, m) for m in _NEEDED_LATER
        ]
        self._kept_codebase: Codebase | None = None
        self._kept_map: MapData | None = None

    def over(self, tree: sources.SourceTree, settings: Settings | None = None) -> "Pipeline":
        """The same settings and cache for other files. Only those that differ are parsed again."""
        settings = settings or self.settings
        if tree is self.tree and settings == self.settings:
            return self
        other = copy(self)
        other.tree, other.settings = tree, settings
        other._kept_codebase = other._kept_map = None
        vars(other).pop("knowledge", None)
        return other

    def complete_graph(self) -> Graph:
        with self._memo() as memo:
            return self._graph(memo, complete=True)

    def map_data(self, task: str | None = None, history: bool = False) -> MapData:
        if self._kept_map is None:
            with self._memo() as memo:
                name = git.remote_name(self.tree.root)
                inputs = (fingerprint(), self.settings, name)
                self._kept_map = memo.recall(MapData, inputs, partial(self._analyse, memo, name))
        data = self._kept_map
        if task is not None:
            from cartographer.analysis.queries.task_map import map_for_task

            data = map_for_task(self.knowledge, data, task)
        if history:
            from cartographer.analysis.history import describe_history
            from cartographer.sources.history import read_log

            log = read_log(self.tree.root)
            past = describe_history(self.knowledge.codebase, log, data.first_changes, self.words)
            data = replace(data, history=past)
        # The stored map is redacted already, so an unchanged run has nothing to do.
        return self.redactor.record(data) if task is not None or history else data

    @property
    def redactor(self) -> "Redactor":
        return self.knowledge.codebase.redactor

    @cached_property
    def knowledge(self) -> "Knowledge":
        """What queries work on: the map's graph, and tables that are cached on first use."""
        from cartographer.analysis.queries import Knowledge

        with self._memo() as memo:
            return Knowledge(self._codebase(memo), self.settings, self.words, self._recall)

    def _recall(self, kind: type[_Table], compute: Callable[[], _Table]) -> _Table:
        with self._memo() as memo:
            return memo.recall(kind, (fingerprint(), replace(self.settings, language="")), compute)

    def _analyse(self, memo: Memo, remote_name: str) -> MapData:
        codebase = self._codebase(memo)
        self.progress("mapping", 0, 0)
        from cartographer.analysis import build_map

        return codebase.redactor.record(build_map(codebase, self.settings, self.words, remote_name))

    def _codebase(self, memo: Memo) -> "Codebase":
        """One for the map and the queries, so that they share the tables that it builds."""
        if self._kept_codebase is None:
            graph = self._graph(memo, complete=False)
            from cartographer.analysis import Codebase

            self._kept_codebase = Codebase(graph, self.tree)
        return self._kept_codebase

    def codebases_with(self, other: "Pipeline") -> tuple["Codebase", "Codebase"]:
        """This codebase and that of a pipeline from `over`, built at once. Either may be empty."""
        with Cache(self.storage) as cache:
            missing = [each for each in (self, other) if each._kept_codebase is None]
            memos = [Memo(cache, each.tree) for each in missing]
            graphs = self._graphs(memos, focus="", complete=False)
        from cartographer.analysis import Codebase

        for pipeline, graph in zip(missing, graphs, strict=True):
            pipeline._kept_codebase = Codebase(graph, pipeline.tree)
        assert self._kept_codebase and other._kept_codebase
        return self._kept_codebase, other._kept_codebase

    def _graph(self, memo: Memo, *, complete: bool) -> Graph:
        (graph,) = self._graphs([memo], focus="", complete=complete)
        focus = self.settings.focus
        if focus and any(problem.cause == "beyond the size limit" for problem in graph.problems):
            del graph  # Two graphs of this size may not fit in memory.
            (graph,) = self._graphs([memo], focus=focus, complete=complete)
        if not graph.files:
            from cartographer.indexing.graphs import no_source

            raise no_source(graph)
        return graph

    def _graphs(self, memos: Sequence[Memo], *, focus: str, complete: bool) -> list[Graph]:
        # The other settings shape only the map, so maps that differ in them share one graph.
        settings = Settings(self.settings.include, self.settings.exclude, focus=focus)
        inputs = (fingerprint(*GRAPH_STAGES), settings, complete)
        graphs = {memo: graph for memo in memos if (graph := memo.find(Graph, inputs))}
        if missing := [memo for memo in memos if memo not in graphs]:
            from cartographer.indexing.graphs import Run, build_graphs

            idle_work = () if complete else self.idle_work
            run = Run(settings, complete, missing[0].cache, self._jobs, self.progress, idle_work)
            built = build_graphs([memo.tree for memo in missing], run)
            for memo, graph in zip(missing, built, strict=True):
                if _has_transient_fault(graph):
                    memo.stop_storing()
                memo.store(Graph, inputs, graph)
                graphs[memo] = graph
        return [graphs[memo] for memo in memos]

    @contextmanager
    def _memo(self) -> Iterator[Memo]:
        with Cache(self.storage) as cache:
            memo = Memo(cache, self.tree)
            if self._kept_codebase and _has_transient_fault(self._kept_codebase.graph):
                memo.stop_storing()
            yield memo


def _has_transient_fault(graph: Graph) -> bool:
    return any(problem.cause in _TRANSIENT_FAULTS for problem in graph.problems)


def _patterns(given: Sequence[str]) -> tuple[str, ...]:
    # A lone string is a sequence too, of letters.
    return (given,) if isinstance(given, str) else tuple(given)
