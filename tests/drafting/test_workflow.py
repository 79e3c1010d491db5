"""From a task to a verdict, with a scripted model, real files and real pytest."""

import subprocess

import pytest

import cartographer
from tests.drafting.scripts import (
    BREAKING,
    DONE,
    HARMLESS,
    PLAN,
    PYTEST,
    RUN_TESTS,
    TASK,
    applied,
    drafted,
    replaces,
    results,
)
from tests.model_server import ModelServer, calls, refuses, says, text_of
from tests.running import TIDES


def test_a_wrong_edit_is_seen_and_repaired_across_two_files(tides):
    draft, server = drafted(
        tides,
        replaces("tides/report.py", 'row(height):\n    return f"{height} m"', _ROW_WITH_UNIT),
        RUN_TESTS,
        replaces("tides/report.py", "row(height, unit):", 'row(height, unit="m"):'),
        replaces("tides/cli.py", "print(render(table.heights()))", "print(render([1]))", step=2),
        RUN_TESTS,
        test=PYTEST,
    )

    assert "missing 1 required positional argument" in results(server)[1]
    assert "[x] 1. Give row a unit\n[ ] 2. Pass it on" in text_of(server.requests[2])
    assert (draft.status, draft.before.passed, draft.after.passed) == ("passing", True, True)
    assert draft.reason == "the test command exits 0 with the patch"
    assert [change.file for change in draft.changes] == ["tides/cli.py", "tides/report.py"]
    assert draft.usage.sent + draft.usage.received == server.billed
    twin = applied(tides, draft.patch)
    assert _ROW_WITH_UNIT.replace("unit)", 'unit="m")') in (twin / "tides/report.py").read_text()
    assert subprocess.run(PYTEST, shell=True, cwd=twin, capture_output=True).returncode == 0


_ROW_WITH_UNIT = 'row(height, unit):\n    return f"{height} {unit}"'


def test_the_plan_is_seeded_by_the_queries_and_the_skills(tides, tmp_path):
    (tmp_path / "style.md").write_bytes(b"\xef\xbb\xbfName tests after harbours.\r\n")
    _, server = drafted(tides, HARMLESS, skills=[tmp_path / "style.md"])
    planning, editing = map(text_of, server.requests[:2])
    assert "tides/report.py" in planning
    assert "replace" not in str(server.requests[0]["tools"])
    assert all("team:\nName tests after harbours.\n" in text for text in (planning, editing))


def test_a_refused_plan_runs_nothing(tides, tmp_path):
    shown = []
    command = f"touch {tmp_path}/ran"
    with ModelServer(PLAN) as server:
        index = cartographer.index_repo(tides)
        draft = index.draft(TASK, model=server.model(), confirm=shown.append, test=command)
    assert (draft.status, draft.patch, len(server.requests)) == ("planned", b"", 1)
    assert [proposal.test_command for proposal in shown] == [command]
    assert not (tmp_path / "ran").exists()


def test_a_plan_that_leaves_the_repository_is_no_plan(tides):
    astray = says({"files": ["../other.py"], "steps": ["Edit it"], "check": ""})
    with ModelServer(otherwise=astray) as server:
        draft = cartographer.index_repo(tides).draft(TASK, model=server.model())
    assert (draft.status, draft.proposal) == ("unplanned", None)


def test_a_suggestion_is_taken_from_the_map(tides):
    index = cartographer.index_repo(tides)
    with ModelServer(PLAN) as server:
        draft = index.draft(suggestion=1, model=server.model())
        with pytest.raises(cartographer.UsageError, match="no suggestion 9"):
            index.draft(suggestion=9, model=server.model())
    assert index.map().first_changes[0].title in text_of(server.requests[0])
    assert draft.proposal.test_command


def test_a_false_claim_of_success_is_sent_back_and_then_reported(tides):
    draft, server = drafted(tides, BREAKING, test=PYTEST)
    assert "assert '1 ft' == '1 m'" in text_of(server.requests[-1])
    assert (draft.status, draft.succeeded, draft.account) == ("failing", False, "All tests pass.")
    assert draft.patch.startswith(b"# Drafted with cartographer. Status: failing\n")


def test_no_change_is_no_success(tides):
    draft, _ = drafted(tides, HARMLESS, calls("undo"))
    assert (draft.status, draft.patch, draft.before.passed) == ("empty", b"", True)


def test_an_old_failure_is_not_blamed_on_the_patch(tides):
    draft, _ = drafted(tides, HARMLESS, test="exit 3")
    assert (draft.status, draft.before.exit_code, draft.after.exit_code) == ("unverified", 3, 3)


def test_a_patch_that_mends_failing_tests_passes(tides):
    draft, _ = drafted(tides, HARMLESS, test="grep -q 'as lines' tides/report.py")
    assert (draft.status, draft.before.passed) == ("passing", False)


def test_a_model_that_loops_is_stopped(tides):
    draft, server = drafted(tides, HARMLESS, otherwise=RUN_TESTS)
    assert (draft.status, "repeating itself" in draft.reason) == ("failing", True)
    assert len(server.requests) < 10


def test_running_out_of_steps_hands_over_the_partial_patch(tides):
    draft, _ = drafted(tides, HARMLESS, max_steps=1)
    assert (draft.status, "steps ran out" in draft.reason) == ("failing", True)
    assert b'+"""Tables as lines' in draft.patch


def test_running_out_of_budget_hands_over_the_partial_patch(tides):
    reads = [calls("read", path="tides/tables.py", end=end) for end in range(1, 30)]
    draft, server = drafted(tides, HARMLESS, *reads, settings={"max_tokens": 15_000})
    assert (draft.status, "budget ran out" in draft.reason) == ("failing", True)
    assert draft.patch and server.billed <= 15_000


def test_a_failing_endpoint_loses_no_edit(tides):
    draft, _ = drafted(tides, HARMLESS, refuses(402, "no credit"))
    assert (draft.status, "no credit" in draft.reason, bool(draft.patch)) == ("failing", True, True)


def test_the_index_follows_the_edits(tides):
    caller = "from tides.report import row\n\n\ndef in_feet():\n    return row(3)\n"
    explain = calls("explain", target="row")
    _, server = drafted(
        tides, calls("create", path="tides/feet.py", text=caller), explain, calls("undo"), explain
    )
    assert ["in_feet" in result for result in results(server)[1::2]] == [True, False]


def test_a_side_question_returns_only_its_conclusion(tides):
    draft, server = drafted(
        tides,
        calls("investigate", question="Where do heights come from?"),
        calls("read", path="tides/tables.py"),
        says({"conclusion": "From the port's name."}),
        HARMLESS,
        DONE,
    )
    assert TASK not in text_of(server.requests[2])
    assert "len(self.port)" in text_of(server.requests[3])
    assert "len(self.port)" not in text_of(server.requests[-1])
    assert results(server)[0] == "From the port's name."
    assert draft.usage.calls == 6


def test_edited_and_removed_tests_are_named(repo):
    more = "\n\ndef test_kept():\n    pass\n\n\ndef test_gone():\n    pass\n"
    draft, _ = drafted(
        repo(TIDES + more),
        replaces("tests/test_report.py", 'row(1) == "1 m"', "True"),
        replaces("tests/test_report.py", "\n\ndef test_gone():\n    pass\n", ""),
        calls("create", path="tests/test_new.py", text="def test_new():\n    pass\n"),
    )
    assert [line for line in draft.to_text().split("\n") if line.startswith("Test ")] == [
        "Test added: tests/test_new.py",
        "Test edited: tests/test_report.py",
        "Test removed: tests/test_report.py::test_gone",
        "Test edited: tests/test_report.py::test_row",
    ]


def test_a_plan_cannot_hide_the_command_that_follows_it(tides):
    plan = says({"files": ["tides/cli.py"], "steps": ["Edit\n\nit"], "check": "Run\x1b[8m"})
    with ModelServer(plan) as server:
        draft = cartographer.index_repo(tides).draft(TASK, model=server.model())
    assert (draft.proposal.plan.steps, draft.proposal.plan.check) == (("Edit it",), "Run[8m")
