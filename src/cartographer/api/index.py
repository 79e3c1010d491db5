"""`map_repo`, `index_repo`, and `Index`: every file, symbol, import and call of a repository."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import astuple

from cartographer.agent import ModelChoice, chosen_model
from cartographer.api import graphs
from cartographer.api.answers import Diff, Explanation, ModelAnswer, Places, Route, Routes
from cartographer.api.map import Map, map_of
from cartographer.api.options import DraftOptions, RepoOptions, StrPath
from cartographer.api.pipeline import Pipeline
from cartographer.api.redacting import redacting
from cartographer.drafting import Draft, Proposal
from cartographer.errors import UsageError
from cartographer.records.endpoints import Link
from cartographer.records.files import File, Problem
from cartographer.records.graph import Call, Graph, Import, Symbol
from cartographer.sources.names import as_text

if TYPE_CHECKING:
    from networkx import DiGraph

    from cartographer.analysis import Codebase
    from cartographer.analysis.queries import Knowledge
    from cartographer.redaction import Redactor


def map_repo(
    repo: StrPath = ".",
    *,
    task: str | None = None,
    history: bool = False,
    model: ModelChoice = None,
    **options: Unpack[RepoOptions],
) -> Map:
    """Map a folder or a git URL.

    A `task` turns the path and the first change toward it. `history` adds what git knows. A
    `model` chooses and narrates: by default the one that CARTOGRAPHER_MODEL names, if any.
    """
    pipeline = Pipeline(repo, **options)
    pipeline.idle_work.append(_prepare_for_a_page)
    return _map(pipeline, task, history, model)


def _prepare_for_a_page() -> None:
    from cartographer.rendering.html import compile_templates

    compile_templates()


def index_repo(
    repo: StrPath = ".", *, complete: bool = False, **options: Unpack[RepoOptions]
) -> "Index":
    """Index a folder or a git URL. `complete` builds the complete graph first, not the map's."""
    index = Index(Pipeline(repo, **options))
    # Building a graph now reports bad input here, and not at some later use.
    _ = index._graph if complete else index._knowledge
    return index


def diff_repo(
    repo: StrPath = ".",
    revisions: str | None = None,
    *,
    history: bool = False,
    **options: Unpack[RepoOptions],
) -> Diff:
    """What `Index.diff` gives, without indexing a working tree that the range leaves out."""
    return Index(Pipeline(repo, **options)).diff(revisions, history=history)


# These are redacted where they are made, and a model sees only redacted text.
_REDACTED_EARLIER = ("map", "routes", "diff", "to_json", "ask", "draft")
# The graph's own records are for programs, and are documented as raw.
_RAW = ("files", "symbols", "imports", "calls", "links", "problems", "import_graph", "call_graph")


@redacting(exempt=_REDACTED_EARLIER + _RAW)
class Index:
    """A repository's graph, and the answers to questions about it.

    Queries need only the map's graph. The complete one, with the symbols and calls of tests and
    examples, is built when a member first asks for it.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._inside = pipeline.repository.inside

    def __repr__(self) -> str:
        return f"<Index of {len(self._knowledge.codebase.files):,} files>"

    def where(
        self, task: str, *, limit: int = 5, model: ModelChoice = False, history: bool = False
    ) -> Places:
        """The files and symbols in which a task belongs. It may be a whole bug report.

        A `model` reorders the best twenty. By default none is used, whatever the environment names.
        `history` also matches the task with the subjects of past commits.
        """
        from cartographer.analysis.queries import locate
        from cartographer.sources.history import read_log

        log = read_log(self._pipeline.tree.root) if history else None
        if chosen := chosen_model(model):
            from cartographer.api.narrating import reordered

            return reordered(self._pipeline, as_text(task), limit, chosen, log)
        return Places(*astuple(locate(self._knowledge, as_text(task), limit, log)))

    def explain(self, target: StrPath) -> Explanation:
        """Describe a file, `file:line`, `file::symbol`, a name, a route, an entity or a setting."""
        from cartographer.analysis.queries import explain

        return Explanation(*astuple(explain(self._knowledge, self._inside(target))))

    def trace(self, start: StrPath, end: StrPath | None = None) -> Route:
        """The calls from one target to another, or the main ones onward from the first."""
        from cartographer.analysis.queries import trace

        end = None if end is None else self._inside(end)
        return Route(*astuple(trace(self._knowledge, self._inside(start), end)))

    def routes(self, matching: str = "") -> Routes:
        """Every route, with its clients and tests. `matching` is an address, or words to find."""
        from cartographer.analysis.queries.addresses import list_routes

        codebase = self._complete_codebase
        found = list_routes(codebase, self._pipeline.words, as_text(matching))
        return Routes(*astuple(codebase.redactor.record(found)))

    def diff(self, revisions: str | None = None, *, history: bool = False) -> Diff:
        """What a change does to the system. `revisions` is a range as for `git diff`.

        By default, the working tree is compared with its merge base on the default branch.
        `history` adds the untouched files that usually change with the touched ones.
        """
        from cartographer.api.diffing import diff_of

        return Diff(*astuple(diff_of(self._pipeline, revisions and as_text(revisions), history)))

    def read(self, path: StrPath, start: int = 1, end: int | None = None) -> str:
        """Numbered and redacted lines of an indexed file. It says where a long one was cut."""
        from cartographer.toolbox import read_lines

        return read_lines(self._knowledge.codebase, self._inside(path), start, end)

    def ask(self, question: str, *, model: ModelChoice = None) -> ModelAnswer:
        """Have a model read the code and answer, with citations that are checked."""
        from cartographer.api.narrating import answered

        chosen = chosen_model(model)
        if not chosen:
            raise UsageError("ask needs a model: pass model=, or set CARTOGRAPHER_MODEL")
        return answered(self._pipeline, self, as_text(question), chosen)

    def draft(
        self,
        task: str | None = None,
        *,
        model: ModelChoice = None,
        confirm: Callable[[Proposal], bool] | None = None,
        **options: Unpack[DraftOptions],
    ) -> Draft:
        """Have a model make a change in a scratch copy, and return it as a tested patch.

        Nothing runs unless `confirm` accepts the plan and the test command, which runs the
        repository's and the model's code with your rights.
        """
        from cartographer.api.draft import drafted

        return drafted(self._pipeline, Index, task and as_text(task), model, confirm, **options)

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
    def links(self) -> tuple[Link, ...]:
        """The hops across a boundary, such as from a request to its handler."""
        return self._graph.links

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

    def map(
        self, *, task: str | None = None, history: bool = False, model: ModelChoice = None
    ) -> Map:
        """The map that `map_repo` gives for the same arguments."""
        return _map(self._pipeline, task, history, model)

    def to_json(self) -> str:
        """What `cartographer graph` prints."""
        return graphs.graph_json(self._graph)

    @property
    def _redactor(self) -> "Redactor":
        return self._pipeline.redactor

    @property
    def _knowledge(self) -> "Knowledge":
        return self._pipeline.knowledge

    @cached_property
    def _graph(self) -> Graph:
        return self._pipeline.complete_graph()

    @cached_property
    def _complete_codebase(self) -> "Codebase":
        from cartographer.analysis import Codebase

        return Codebase(self._graph, self._pipeline.tree).focused_on(self._pipeline.settings.focus)


def _map(pipeline: Pipeline, task: str | None, history: bool, model: ModelChoice) -> Map:
    chosen = chosen_model(model)
    data = pipeline.map_data(task and as_text(task), history)
    if not chosen:
        return map_of(pipeline, data)
    from cartographer.api.narrating import narrated

    return narrated(pipeline, Index(pipeline), data, chosen)
