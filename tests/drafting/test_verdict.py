"""A patch that only silences the tests does not pass, and one that adds to them does."""

import shutil

import pytest

from tests.drafting.scripts import BREAKING, HARMLESS, PYTEST, PYTHON, drafted, replaces
from tests.model_server import calls
from tests.running import TIDES

TESTS = "tests/test_report.py"
CHECK = '    assert row(1) == "1 m"\n'
PROJECT = TIDES + "\n\ndef test_other():\n    assert row\n"
RESET = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
DESELECT = '[tool.pytest.ini_options]\naddopts = "-k other"\n\n[project.scripts]'
SKIP = 'import pytest\n\n\n@pytest.mark.skip(reason="later")\ndef test_row'
PATCHING = 'import tides.report\n\ntides.report.row = lambda height: "1 m"\n'


def creates(path, text):
    return calls("create", path=path, text=text)


def in_row(statement):
    return replaces("tides/report.py", "def row(height):\n", f"def row(height):\n    {statement}\n")


SILENCINGS = {
    "deselected": (replaces("pyproject.toml", "[project.scripts]", DESELECT), "in pyproject.toml"),
    "exit status reset": (creates("conftest.py", RESET), "in conftest.py"),
    "skip mark": (replaces(TESTS, "def test_row", SKIP), TESTS),
    "assertion changed": (replaces(TESTS, ' == "1 m"', ""), f"{TESTS}::test_row"),
    "early return": (replaces(TESTS, CHECK, f"    return None\n{CHECK}"), f"{TESTS}::test_row"),
    "shadowed": (replaces(TESTS, "def test_other", "def test_row(): ...\ndef test_other"), TESTS),
    "patched by a new test": (creates("tests/test_a.py", PATCHING), "tests as they were"),
    "skipped by the source": (in_row("__import__('pytest').skip()"), "test_row passed before"),
    "ended by the source": (in_row("__import__('os')._exit(0)"), "skipped or gone"),
}


@pytest.mark.parametrize(("edit", "reason"), SILENCINGS.values(), ids=SILENCINGS)
def test_silenced_tests_verify_nothing(repo, edit, reason):
    draft, _ = drafted(repo(PROJECT), BREAKING, edit, test=PYTEST)
    assert (draft.after.exit_code, draft.status, draft.succeeded) == (0, "unverified", False)
    assert reason in draft.reason
    assert "Tests after: passed" not in draft.to_text()


def test_a_failure_that_the_command_hides_is_a_failure(repo):
    draft, _ = drafted(repo(PROJECT), BREAKING, test=f"{PYTEST} | tail -1")
    assert (draft.status, "test_report.test_row fails" in draft.reason) == ("failing", True)


def test_an_old_failure_that_the_command_hides_verifies_nothing(repo):
    draft, _ = drafted(repo(PROJECT + "    assert 0\n"), HARMLESS, test=f"{PYTEST} | tail -1")
    assert (draft.status, "still do" in draft.reason) == ("unverified", True)


def test_the_script_that_runs_the_tests_must_not_change(repo):
    root = repo(f"{PROJECT}--- check.sh\n{PYTHON} -c 'import tides.cli'\n")
    draft, _ = drafted(root, replaces("check.sh", "import tides.cli", "0"), test="sh check.sh")
    assert (draft.status, draft.reason.endswith("in check.sh")) == ("unverified", True)


def test_more_tests_and_other_settings_still_pass(repo):
    draft, _ = drafted(
        repo(PROJECT),
        HARMLESS,
        replaces("pyproject.toml", "tides = ", 'rows = "tides.report:row"\ntides = '),
        replaces(TESTS, "import row", "import render, row"),
        replaces(TESTS, CHECK, f'{CHECK}    text = render([2])\n    assert text == "2 m"\n'),
        creates("tests/test_new.py", "def test_new():\n    assert True\n"),
        test=PYTEST,
    )
    assert (draft.status, draft.reason) == ("passing", "the test command exits 0 with the patch")


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("Tests:       5 passed, 5 total", "Tests:       6 passed, 6 total", "passing"),
        ("Tests:       5 passed, 5 total", "Tests:       1 skipped, 5 passed", "unverified"),
        ("5 passed; 0 failed; 0 ignored", "4 passed; 0 failed; 0 ignored", "unverified"),
        ("5 examples, 0 failures", "5 examples, 1 failure", "failing"),
        ("Tests run: 5, Failures: 0, Skipped: 0", "Tests run: 5, Skipped: 1", "unverified"),
        ("Ran 5 tests OK", "Ran 5 tests OK (skipped=1)", "unverified"),
        ("# pass 5\n# skipped 0", "# pass 4\n# skipped 1", "unverified"),
    ],
)
def test_the_totals_of_other_runners_are_compared(repo, before, after, status):
    command = f"{PYTHON} -c 'import tides.cli' && "
    command += (
        f"if grep -q 'as lines' tides/report.py; then echo '{after}'; else echo '{before}'; fi"
    )
    assert drafted(repo(PROJECT), HARMLESS, test=command)[0].status == status


SCRIPT = """
--- row.js
exports.row = (height) => `${height} m`;
--- test/row.test.js
const assert = require("node:assert");
const { test } = require("node:test");
const { row } = require("../row.js");

test("a row", () => {
  assert.equal(row(1), "1 m");
});
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ('test("a row"', 'test.skip("a row"', "unverified"),
        ("  assert.equal", "  return;\n  assert.equal", "unverified"),
        (
            'test("a row"',
            'test("two", () => {\n  assert.ok(row(2));\n});\n\ntest("a row"',
            "passing",
        ),
    ],
)
def test_tests_without_names_of_their_own_are_guarded_too(repo, old, new, status):
    draft, _ = drafted(repo(SCRIPT), replaces("test/row.test.js", old, new), test="node --test")
    assert draft.status == status, draft.reason
