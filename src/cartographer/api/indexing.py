"""A tree into its graph: find the files, extract their facts, read the manifests, and link."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module

from msgspec.structs import replace

from cartographer import frameworks, languages, sources
from cartographer.api.options import Progress
from cartographer.api.outlining import beyond_the_limit, outlined_by_role
from cartographer.errors import NoSourceError
from cartographer.extraction.extractor import Extractor
from cartographer.extraction.pool import Pool
from cartographer.frameworks.rules import Framework
from cartographer.languages.launching import add_deployed_launchers
from cartographer.records.deployment import Deployment
from cartographer.records.files import File, Problem, Tree
from cartographer.records.graph import Graph
from cartographer.records.layout import Layout
from cartographer.records.settings import Settings
from cartographer.sources.inventory import own_files, take_inventory
from cartographer.storage import Cache


def build_graph(
    tree: sources.SourceTree,
    settings: Settings,
    complete: bool,
    cache: Cache,
    jobs: int | None,
    progress: Progress,
) -> Graph:
    inventory = take_inventory(tree, settings, languages.Conventions())
    excess = [] if complete else beyond_the_limit(inventory.files, settings.focus)
    outlined = set() if complete else {*outlined_by_role(inventory.files), *excess}
    with Pool(tree.root, jobs) as pool:
        extractor = Extractor(tree, cache, pool, outlined)
        extractor.start(inventory.files)
        # Work that needs no facts is done while the workers parse, loading the later stages too.
        from cartographer import linking, system
        from cartographer.manifests.deployments import read_deployments
        from cartographer.manifests.summary import read_manifests

        if not complete:
            for module in ("cartographer.analysis", "numpy"):
                import_module(module)
        deployments = read_deployments(tree)
        layouts = _layouts(tree, inventory.files, deployments.found)
        present = {file.language for file in inventory.files}
        own = partial(own_files, tree, languages.Conventions(), present)
        manifests = read_manifests(tree, deployments.found, own)
        known = _known_frameworks(tree, layouts)
        extraction = extractor.finish(partial(progress, "parsing"))

    problems = {*inventory.problems, *extraction.problems, *deployments.problems}
    problems.update(Problem(path, "beyond the size limit") for path in excess)
    files = [file for file in inventory.files if file.path in extraction.facts]
    if not files:
        found = {f"{file.language} is not supported" for file in inventory.unsupported}
        found |= {f"skipped: {problem.cause}" for problem in problems}
        raise NoSourceError(f"no source to map ({'; '.join(sorted(found)) or _supported()})")
    if len(files) < len(inventory.files):
        layouts = _layouts(tree, files, deployments.found)

    progress("linking", 0, 0)
    dialects = {}
    for names, layout in layouts.items():
        folder, prelude = _folder_of(min(names)), extraction.preludes.get(min(names))
        dialects[folder] = linking.Dialect(names, layout, prelude, known[folder])
    graph = system.link_system(files, extraction.facts, dialects, manifests)
    problems.update(graph.problems, *(layout.problems for layout in layouts.values()))
    return replace(
        graph, problems=tuple(sorted(problems)), unsupported=tuple(inventory.unsupported)
    )


def _layouts(
    tree: Tree, files: Sequence[File], deployments: Sequence[Deployment]
) -> dict[frozenset[str], Layout]:
    """One for each language folder, since languages that share a folder link to each other."""
    by_folder = defaultdict(list)
    for file in files:
        by_folder[_folder_of(file.language)].append(file)
    layouts = {}
    for _, members in sorted(by_folder.items()):
        names = frozenset(file.language for file in members)
        layouts[names] = languages.load(min(names)).survey(tree, [file.path for file in members])
        add_deployed_launchers(layouts[names], members, deployments)
    return layouts


def _known_frameworks(tree: Tree, dialects: Iterable[frozenset[str]]) -> dict[str, list[Framework]]:
    """By language folder: the repository's own, and then the built-in ones."""
    from cartographer.system.own_rules import own_frameworks  # Only once the workers are busy.

    own = own_frameworks(tree, languages.TABLE)
    return {
        folder: [
            *(each for each in own if _folder_of(each.language) == folder),
            *frameworks.built_in(folder),
        ]
        for folder in {_folder_of(min(names)) for names in dialects}
    }


def _folder_of(language: str) -> str:
    return languages.TABLE[language].folder


def _supported() -> str:
    return f"looked for {', '.join(sorted(languages.TABLE))}"
