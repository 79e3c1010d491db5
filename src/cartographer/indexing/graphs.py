"""Runs the stages that make a graph, in the order that keeps the processors busy.

The later stages are imported where they are first used, which is while the workers are at work.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from cartographer import languages
from cartographer.errors import NoSourceError
from cartographer.extraction.extractor import Extraction, Extractor
from cartographer.extraction.lowering import warm_up
from cartographer.indexing import outlining
from cartographer.records.files import File, Problem
from cartographer.records.graph import Graph
from cartographer.records.manifests import Manifests
from cartographer.records.settings import Settings
from cartographer.records.templates import Template
from cartographer.sources import SourceTree
from cartographer.sources.inventory import own_files, take_inventory
from cartographer.storage import Cache
from cartographer.workers.pool import Pool

if TYPE_CHECKING:
    from cartographer.indexing.pending import PendingPart

# The main process links this much sooner than a worker, which must first import the stages.
MOST_LINES_HERE = 2_000
# It has time for this many times as much while a worker links something larger.
_TIMES_WHILE_WAITING = 10
# One worker parses this much, which leaves a processor free.
_FEW_LINES = 20_000
# A repository that is too large to link whole gets this many workers, which bounds the memory.
_WORKERS_IF_HUGE = 2


class Run(NamedTuple):
    """The options and services for one build of graphs."""

    settings: Settings
    complete: bool  # Guests are read whole, and not only for their imports.
    cache: Cache
    jobs: int | None
    progress: Callable[[Literal["parsing", "linking"], int, int], None]
    # What the caller is likely to need, such as imports. It is done while the workers are busy.
    idle_work: Sequence[Callable[[], object]]


def build_graphs(trees: Sequence[SourceTree], run: Run) -> list[Graph]:
    """The graphs of versions of one repository, which are linked at the same time."""
    with Pool(trees[0].root, run.jobs) as pool:
        # The first worker loads its libraries while the files are still being found.
        pool.prepare(warm_up)
        builds = [_Build(tree, run, pool) for tree in trees]
        needed = [each for build in builds for each in build.pending if each.needs_linking]
        if needed:
            run.progress("linking", 0, 0)
        if any(build.is_huge for build in builds):
            pool.shrink(_WORKERS_IF_HUGE)
        _send_to_workers(needed, pool)
        pool.close()
        for build in builds:
            build.work_while_waiting()
        return [build.finish() for build in builds]


def no_source(graph: Graph) -> NoSourceError:
    """Why a graph has no files."""
    causes = {f"{file.language} is not supported" for file in graph.unsupported}
    causes |= {f"skipped: {problem.cause}" for problem in graph.problems}
    reason = "; ".join(sorted(causes)) or f"looked for {', '.join(sorted(languages.TABLE))}"
    return NoSourceError(f"no source to map ({reason})")


def _prepare_a_worker(pool: Pool, lines: Counter[str]) -> None:
    """Once it has parsed, it loads what linking the largest dialect needs."""
    from cartographer.indexing.dialects import prepare_to_link

    for folder, count in lines.most_common(1):
        if pool.jobs > 1 and count > MOST_LINES_HERE:
            pool.prepare(partial(prepare_to_link, folder))


def _send_to_workers(pending: Sequence["PendingPart"], pool: Pool) -> None:
    """The largest go first, until what is left is little enough to link here."""
    # A dialect that both sides of a diff share is sent once. The second finds it in the cache.
    distinct = {each.identity: each for each in reversed(pending)}
    waiting = sorted(distinct.values(), key=lambda each: each.lines)
    most_here = MOST_LINES_HERE
    while pool.jobs > 1 and sum(each.lines for each in waiting) > most_here:
        waiting.pop().send_to(pool)
        most_here = MOST_LINES_HERE * _TIMES_WHILE_WAITING


class _Build:
    """One tree, from when its files are parsed until its dialects are joined."""

    def __init__(self, tree: SourceTree, run: Run, pool: Pool) -> None:
        self._tree, self._run, self._pool = tree, run, pool
        self._idle_work = iter([lambda: self._manifests, self._read_templates, *run.idle_work])
        self._inventory = take_inventory(tree, run.settings, languages.Conventions())
        files = self._inventory.files
        excess = [] if run.complete else outlining.beyond_the_limit(files, run.settings.focus)
        self._outlined = set() if run.complete else {*outlining.outlined_by_role(files), *excess}
        extractor = Extractor(tree, files, self._outlined, run.cache, pool)

        from cartographer.manifests.deployments import read_deployments

        self._deployments = read_deployments(tree)
        from cartographer.system.own_rules import own_frameworks

        self._own_frameworks = own_frameworks(tree, languages.TABLE)
        lines: Counter[str] = Counter()
        for file in files:
            lines[_folder_of(file.language)] += 0 if file.path in self._outlined else file.lines
        self.is_huge = lines.total() > outlining.MOST_LINES
        _prepare_a_worker(pool, lines)
        if lines.total() <= _FEW_LINES:
            self.work_while_waiting()
        extraction = extractor.finish(partial(run.progress, "parsing"))
        self._problems = {
            *self._inventory.problems,
            *extraction.problems,
            *self._deployments.problems,
            *(Problem(path, "beyond the size limit") for path in excess),
        }
        self.pending = list(self._pending_parts(extraction))

    def work_while_waiting(self) -> None:
        """Instead of waiting for the workers, do work that needs no facts."""
        while self._pool.is_busy and (job := next(self._idle_work, None)):
            job()

    def finish(self) -> Graph:
        from cartographer import system

        frameworks = {each.inputs.folder: each.inputs.frameworks for each in self.pending}
        here_first = sorted(self.pending, key=lambda each: each.is_in_worker)
        parts = {each: each.finish() for each in here_first}
        in_order = [parts[each] for each in self.pending]
        graph = system.join_parts(in_order, frameworks, self._manifests)
        problems = tuple(sorted({*self._problems, *graph.problems}))
        return replace(graph, problems=problems, unsupported=self._inventory.unsupported)

    @cached_property
    def _manifests(self) -> Manifests:
        from cartographer.manifests.summary import read_manifests

        return read_manifests(self._tree, self._deployments.found, cache(self._templates))

    def _templates(self, has_routes: bool) -> list[Template]:
        from cartographer.indexing.templates import cached_templates
        from cartographer.manifests.templates import template_paths

        paths = template_paths(self._tree.paths, has_routes=has_routes)
        present = {file.language for file in self._inventory.files}
        own = own_files(self._tree, languages.Conventions(), present, paths)
        return cached_templates(self._tree, own, self._run.cache)

    def _read_templates(self) -> None:
        """Read them early, assuming that the project has routes, as most with templates do."""
        with suppress(Exception):  # The system stage will meet the fault again, and report it.
            self._manifests.templates(True)

    def _pending_parts(self, extraction: Extraction) -> Iterator["PendingPart"]:
        from cartographer.indexing.dialects import Inputs
        from cartographer.indexing.pending import PendingPart
        from cartographer.indexing.slices import sliced

        dialects: dict[str, list[File]] = defaultdict(list)
        for file in self._inventory.files:
            if file.path in extraction.facts:
                dialects[_folder_of(file.language)].append(file)
        for folder, files in sorted(dialects.items()):
            inputs = Inputs(
                folder,
                files,
                {file.path: extraction.facts[file.path] for file in files},
                extraction.preludes.get(min(file.language for file in files)),
                [each for each in self._own_frameworks if _folder_of(each.language) == folder],
                self._deployments.found,
                self._tree,
            )
            for each in sliced(inputs, self._outlined) if self.is_huge else [inputs]:
                yield PendingPart(each, extraction.keys, self._outlined, self._run.cache)


def _folder_of(language: str) -> str:
    """Languages that share a folder are one dialect."""
    return languages.TABLE[language].folder
