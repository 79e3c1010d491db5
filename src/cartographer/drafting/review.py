"""What a patch does to the tests and their runner: weakening either also gives exit code 0."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from cartographer.drafting.job import Project
from cartographer.drafting.results import TouchedTest
from cartographer.drafting.runners import changes_runner, is_used_by
from cartographer.drafting.workspace import Revision, Workspace
from cartographer.errors import NoSourceError
from cartographer.sources.content import decode

# Expected outputs and other data of tests, which have no role because they are not source.
_TEST_DATA = re.compile(r"(?:^|/)(?:tests?|specs?|testdata|__\w+__)/|\.(?:snap|golden)$")
# A new test often needs a name added to an import.
_IMPORT_OR_BLANK = re.compile(r"\s*(?:$|(?:import|from|use|using)\s|const .* = require\()")
_ASSERTION_OR_BLANK = re.compile(r"\s*(?:$|(?:self\.|\$this->)?(?:assert|expect|require\.))", re.I)
_CLOSING = re.compile(r"\W*(?:end\W*)?")
_SILENCING = re.compile(
    r"""(?x)
    \.(?:skip|skipif|skipIf|skipUnless|skipTest|Skip|Skipf|SkipNow|xfail|only|todo)\b
    | \b(?:importorskip|expectedFailure|__test__|TestMain|markTestSkipped|markTestIncomplete)\b
    | @(?:skip|Disabled|Ignore) | \#\[ignore | \[Ignore | \bSkip\s*= | //go:build
    | ^\s*(?:skip|pending|[xf]it|[xf]describe|xtest|xcontext)[\s(]
    | ^\s*return;?\s*$ | \bif\s*\(?(?:false|False|0)\b | (?:\b_?exit|\.Exit)\(0?\)
    """
)

_Lines = Sequence[str]
_Tests = dict[tuple[str, str], list[_Lines]]


class Review:
    def __init__(self, project: Project, workspace: Workspace) -> None:
        self._revisions = workspace.revisions
        trees = (project.tree, workspace.tree)
        self._roles = {file.path: file.role for tree in trees for file in project.roles(tree)}
        self.test_revisions = [each for each in self._revisions if self._is_test(each.path)]
        originals = {path: before for path, before, _ in self._revisions if before is not None}
        with workspace.holding(originals):
            self._old = self._tests_in(project, workspace, list(originals))
        self._new = self._tests_in(project, workspace, list(originals))

    def touched_tests(self) -> tuple[TouchedTest, ...]:
        """Each changed file of tests, and by name each old test that is changed or gone."""
        touched = [
            TouchedTest(path, "", "added" if before is None else "edited")
            for path, before, _ in self.test_revisions
        ]
        touched += [
            TouchedTest(*test, "edited" if test in self._new else "removed")
            for test, bodies in self._old.items()
            if self._new.get(test) != bodies
        ]
        return tuple(sorted(touched, key=lambda test: (test.file, test.name)))

    def doubts(self, test_command: str) -> Iterator[str]:
        """The reasons why the tests may check less with this patch than they did without it."""
        for revision in self._revisions:
            is_tool = self._roles.get(revision.path) not in ("source", "test")
            if changes_runner(revision) or (is_tool and is_used_by(test_command, revision.path)):
                yield f"the patch changes how the tests are run, in {revision.path}"
        for (file, name), old in self._old.items():
            new = self._new.get((file, name), [])
            if len(new) != len(old) or not all(map(_only_checks_more, old, new)):
                yield f"the patch alters the existing test {file}::{name}"
        for revision in filter(_may_weaken, self.test_revisions):
            yield f"the patch alters or skips tests in {revision.path}"

    def _is_test(self, path: str) -> bool:
        return self._roles[path] == "test" if path in self._roles else bool(_TEST_DATA.search(path))

    def _tests_in(self, project: Project, workspace: Workspace, paths: list[str]) -> _Tests:
        """The lines of each function of test code, by its file and name."""
        tree = workspace.part(paths)
        try:
            symbols = project.index(tree).symbols
        except NoSourceError:
            return {}
        lines = {path: tree.read(path).split("\n") for path in paths}
        tests: _Tests = defaultdict(list)
        for each in symbols:
            if each.kind in ("function", "method") and (each.test or self._is_test(each.file)):
                tests[each.file, each.name].append(lines[each.file][each.line - 1 : each.end_line])
        return dict(tests)


def _only_checks_more(old: _Lines, new: _Lines) -> bool:
    """Whether a test keeps all its lines, and gains only assertions or lines at its end."""
    for removed, added, rest in _differences(old, new):
        is_at_end = all(map(_CLOSING.fullmatch, rest))
        if removed or not (is_at_end or all(map(_ASSERTION_OR_BLANK.match, added))):
            return False
    return True


def _may_weaken(revision: Revision) -> bool:
    old, new = (decode(side or b"").split("\n") for side in (revision.before, revision.after))
    return any(
        not all(map(_IMPORT_OR_BLANK.match, removed)) or any(map(_SILENCING.search, added))
        for removed, added, _ in _differences(old, new)
    )


def _differences(old: _Lines, new: _Lines) -> Iterator[tuple[_Lines, _Lines, _Lines]]:
    """For each change: the lines removed, those added, and the old lines that follow."""
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag != "equal":
            yield old[start:end], new[new_start:new_end], old[end:]
