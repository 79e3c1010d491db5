"""What a patch does to the tests, since a weakened test also makes the command pass."""

from collections import defaultdict
from collections.abc import Collection

from cartographer.drafting.job import Project
from cartographer.drafting.results import TouchedTest
from cartographer.drafting.workspace import Workspace
from cartographer.errors import NoSourceError
from cartographer.sources import SourceTree


def touched_tests(project: Project, workspace: Workspace) -> tuple[TouchedTest, ...]:
    """Each changed file of tests, and by name each old test that is changed or gone."""
    trees = (project.tree, workspace.tree)
    test_files = {f.path for tree in trees for f in project.roles(tree) if f.role == "test"}
    revisions = workspace.revisions
    touched = [
        TouchedTest(revision.path, "", "added" if revision.before is None else "edited")
        for revision in revisions
        if revision.path in test_files
    ]
    originals = {path: before for path, before, _ in revisions if before is not None}
    with workspace.holding(originals):
        old = _tests_in(project, workspace.part(list(originals)), test_files)
    new = _tests_in(project, workspace.part(list(originals)), test_files)
    touched += [
        TouchedTest(*test, "edited" if test in new else "removed")
        for test, lines in old.items()
        if new.get(test) != lines
    ]
    return tuple(sorted(touched, key=lambda test: (test.file, test.name)))


def _tests_in(
    project: Project, tree: SourceTree, test_files: Collection[str]
) -> dict[tuple[str, str], list[str]]:
    """The lines of each function of test code, by its file and name."""
    try:
        symbols = project.index(tree).symbols
    except NoSourceError:
        return {}
    lines = {path: tree.read(path).split("\n") for path in tree.paths}
    tests: dict[tuple[str, str], list[str]] = defaultdict(list)
    for symbol in symbols:
        if symbol.kind in ("function", "method") and (symbol.test or symbol.file in test_files):
            tests[symbol.file, symbol.name] += lines[symbol.file][symbol.line - 1 : symbol.end_line]
    return tests
