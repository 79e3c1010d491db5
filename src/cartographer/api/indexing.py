"""A tree into its graph: find the files, extract their facts, read the manifests, and link."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from cartographer import languages, linking, sources
from cartographer.api.options import Progress
from cartographer.api.outlining import beyond_the_limit, outlined_by_role
from cartographer.errors import NoSourceError
from cartographer.extraction.extractor import Extractor
from cartographer.extraction.pool import Pool
from cartographer.records.facts import Facts
from cartographer.records.files import File, Problem, Tree
from cartographer.records.graph import Graph
from cartographer.records.settings import Settings
from cartographer.storage import Cache


def build_graph(
    tree: sources.SourceTree,
    settings: Settings,
    complete: bool,
    cache: Cache,
    jobs: int | None,
    progress: Progress,
) -> Graph:
    with Pool(tree.root, jobs) as pool:
        inventory = sources.take_inventory(tree, settings, languages.Conventions())
        excess = [] if complete else beyond_the_limit(inventory.files, settings.focus)
        outlined = set() if complete else {*outlined_by_role(inventory.files), *excess}
        extractor = Extractor(tree, cache, pool, outlined, partial(progress, "parsing"))
        extraction = extractor.extract(inventory.files)
    problems = {*inventory.problems, *extraction.problems}
    problems.update(Problem(path, "beyond the size limit") for path in excess)
    files = [file for file in inventory.files if file.path in extraction.facts]
    if not files:
        found = {f"{file.language} is not supported" for file in inventory.unsupported}
        found |= {f"skipped: {problem.cause}" for problem in problems}
        raise NoSourceError(f"no source to map ({'; '.join(sorted(found)) or _supported()})")

    progress("linking", 0, 0)
    dialects = _dialects(tree, files, extraction.preludes)
    graph = linking.link(files, extraction.facts, dialects)
    problems.update(graph.problems, *(dialect.layout.problems for dialect in dialects))
    return replace(
        graph, problems=tuple(sorted(problems)), unsupported=tuple(inventory.unsupported)
    )


def _dialects(
    tree: Tree, files: Sequence[File], preludes: Mapping[str, Facts]
) -> list[linking.Dialect]:
    """One for each language folder, since languages that share a folder link to each other."""
    by_folder = defaultdict(list)
    for file in files:
        by_folder[languages.TABLE[file.language].folder].append(file)
    dialects = []
    for _, members in sorted(by_folder.items()):
        names = frozenset(file.language for file in members)
        layout = languages.load(min(names)).survey(tree, [file.path for file in members])
        dialects.append(linking.Dialect(names, layout, preludes.get(min(names))))
    return dialects


def _supported() -> str:
    return f"looked for {', '.join(sorted(languages.TABLE))}"
