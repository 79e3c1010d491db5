"""Whether a finished patch passes. This never rests on the model's word, or an exit code alone."""

from cartographer.drafting.job import Job, Project
from cartographer.drafting.results import Status
from cartographer.drafting.review import Review
from cartographer.drafting.suite import Suite

_EXITS_0 = "the test command exits 0 with the patch"
# Valid in no language, not even in PHP, where most text is a template.
_SYNTAX_ERROR = b"<script>)(</script><?php )(\n"


def verdict(project: Project, job: Job, suite: Suite, review: Review) -> tuple[Status, str]:
    if suite.escape:
        return "unverified", suite.escape
    if not suite.run().passed:
        if suite.before.passed:
            return "failing", "the tests passed before the patch, and do not pass with it"
        return "unverified", "the tests failed before the patch, and still do"
    if doubt := next(review.doubts(job.test_command), ""):
        return "unverified", doubt
    if broken := suite.tally().broken_since(suite.first_tally):
        return "failing", f"{_EXITS_0}, but {broken}"
    if doubt := _silenced(suite, review):
        return "unverified", f"{_EXITS_0}, but {doubt}"
    return _coverage(project, suite)


def _silenced(suite: Suite, review: Review) -> str:
    """Evidence from the runs themselves that a test which passed before no longer does."""
    before, after = suite.first_tally, suite.tally()
    if lost := after.lost_since(before):
        return lost
    if after.failed or (after.totals["failed"] and not suite.before.passed):
        return "tests that failed before still do"
    if not suite.before.passed:  # That run may have stopped early, so its skips tell nothing.
        return ""
    if after.skips_more_than(before):
        return "the runner reports more skipped tests"
    # Rust's source names each file of tests, so it does not compile without a new one.
    originals = {
        path: content
        for path, content, _ in review.test_revisions
        if content is not None or not path.endswith(".rs")
    }
    if originals and not suite.passes_with(originals, "Checking that the old tests still pass"):
        return "not with the tests as they were"
    return ""


def _coverage(project: Project, suite: Suite) -> tuple[Status, str]:
    """Break the changed source files on purpose, to learn whether the tests run them."""
    source = {file.path: file for file in project.roles(project.tree) if file.role == "source"}
    edited = [revision.path for revision in suite.workspace.revisions if revision.path in source]
    broken = dict.fromkeys(edited, _SYNTAX_ERROR)
    if not edited or not suite.passes_with(broken, "Checking that the tests use the changed files"):
        return "passing", _EXITS_0
    uncovered = f"{_EXITS_0}, but also when the changed source files are broken"
    # Only Python is installed in ways that lead out of the copy unseen.
    is_python = any(source[path].language == "python" for path in edited)
    if is_python and suite.loaded.isdisjoint(source):
        return "unverified", f"{uncovered}, so it may be testing an installed version"
    return "passing", f"{uncovered}, so no test covers them"
