"""The source files of a tree, each with its language, role and size."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cartographer.records.files import Cause, File, FileConventions, Problem, Role
from cartographer.records.graph import Graph
from cartographer.records.settings import Settings
from cartographer.sources import evidence, unsupported
from cartographer.sources.content import HEAD_BYTES, decode
from cartographer.sources.patterns import Patterns, normalise_patterns
from cartographer.sources.roles import Roles, is_tooling
from cartographer.sources.tree import SourceTree

# The roles that count as source in a repository that has none, in order of preference.
_FALLBACK_ROLES: tuple[tuple[Role, ...], ...] = (("script", "example"), ("generated",), ("test",))


class Inventory(Struct, frozen=True):
    files: tuple[File, ...]
    unsupported: tuple[File, ...]  # Source in languages that cannot be mapped.
    problems: tuple[Problem, ...]


def take_inventory(tree: SourceTree, settings: Settings, conventions: FileConventions) -> Inventory:
    """Classify the files of `tree.select(settings)`, holding only one in memory at a time."""
    candidates = list(_candidates(tree, conventions))
    supported = {language for _, language, is_supported in candidates if is_supported}
    roles = Roles(tree, conventions, supported)
    include = Patterns(normalise_patterns(settings.include))
    files: list[File] = []
    others: list[File] = []
    problems = [
        problem
        for problem in tree.problems
        if problem.cause != "not checked out" or roles.is_code(problem.path)
    ]
    for path, language, is_supported in candidates:
        content = _source_bytes(tree, path)
        is_included = bool(settings.include) and include.covers(path)
        if not isinstance(content, bytes):
            problems.append(Problem(path, content))
        elif not is_included and evidence.is_minified(path, content):
            problems.append(Problem(path, "minified"))
        else:
            role = "source" if is_included else roles.role_of(path, language, content)
            file = File(path, language, role, evidence.count_lines(content))
            (files if is_supported else others).append(file)
    return Inventory(_with_source(files), tuple(others), tuple(sorted(problems)))


def own_files(
    tree: SourceTree, conventions: FileConventions, languages: Collection[str], paths: Sequence[str]
) -> list[str]:
    """Those of these files that are the project's own, by the rules that give source its role."""
    if not paths:
        return []
    roles = Roles(tree, conventions, languages)
    contents = ((path, tree.read_bytes(path)) for path in paths)
    return [
        path
        for path, content in contents
        if isinstance(content, bytes) and roles.role_of(path, "", content) == "source"
    ]


def promote_imported_scripts(graph: Graph) -> Graph:
    """What the project's source imports is source, though its name or folder suggests a script."""
    scripts = {file.path for file in graph.files if file.role == "script"}
    imported = defaultdict(set)
    for edge in graph.imports:
        if edge.imported in scripts and not is_tooling(edge.imported):
            imported[edge.importer].add(edge.imported)
    pending = [file.path for file in graph.files if file.role == "source"]
    promoted: set[str] = set()
    while pending:
        found = imported.pop(pending.pop(), set())
        promoted |= found
        pending += found
    files = (
        replace(file, role="source") if file.path in promoted else file for file in graph.files
    )
    return replace(graph, files=tuple(files))


def _candidates(tree: SourceTree, conventions: FileConventions) -> Iterator[tuple[str, str, bool]]:
    """Each source file with its language, and whether that is supported."""
    for path in tree.paths:
        if language := conventions.language_of(path):
            yield path, language, True
        elif language := unsupported.language_of(path):
            yield path, language, False
        elif "." not in path.rpartition("/")[2]:
            content = tree.read_bytes(path)
            if not isinstance(content, bytes) or not (program := evidence.interpreter_of(content)):
                continue
            if language := conventions.language_run_by(program):
                yield path, language, True
            elif language := unsupported.language_run_by(program):
                yield path, language, False


def _source_bytes(tree: SourceTree, path: str) -> bytes | Cause:
    content = tree.read_bytes(path)
    # Zero bytes mean binary content, or else text with wide characters.
    if isinstance(content, bytes) and b"\0" in content[:HEAD_BYTES]:
        return decode(content).encode() or "binary"
    return content


def _with_source(files: list[File]) -> tuple[File, ...]:
    """If there is no source, treat the scripts, examples or tests as source."""
    present = {file.role for file in files if file.lines}
    if "source" in present:
        return tuple(files)
    roles = next((roles for roles in _FALLBACK_ROLES if present.intersection(roles)), ())
    candidates = {file.path for file in files if file.role in roles}
    chosen = {path for path in candidates if not is_tooling(path)} or candidates
    return tuple(replace(file, role="source") if file.path in chosen else file for file in files)
