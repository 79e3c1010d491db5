"""The GitHub Action's script, run as a runner would run it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

import cartographer
from tests.running import TIDES, commit, run
from tests.support import write_repo

ACTION = Path(__file__).parents[2] / "action.yml"
STEPS = {step.get("id"): step for step in yaml.safe_load(ACTION.read_text())["runs"]["steps"]}

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


@pytest.fixture
def workspace(tmp_path):
    write_repo(tmp_path / "workspace/services/tides", TIDES)
    # This stands in for the action's first step, which installs the package.
    installed = tmp_path / "cartographer/cartographer"
    shutil.copytree(Path(cartographer.__file__).parent, installed)
    shutil.copytree(ACTION.with_name("templates"), installed / "templates", dirs_exist_ok=True)
    return commit(tmp_path / "workspace")


def act(workspace, output="", check="false", step="map", **more):
    temporary = workspace.parent
    runner = {
        "PYTHON": sys.executable,
        "RUNNER_TEMP": str(temporary),
        "GITHUB_OUTPUT": str(temporary / "outputs"),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        "GITHUB_SERVER_URL": "https://forge.example",
        "GITHUB_REPOSITORY": "harbour/all",
        "GITHUB_SHA": "abc123",
    }
    inputs = {"MAP_PATH": "services/tides", "MAP_OUTPUT": output, "MAP_CHECK": check}
    bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
    return run(*bash, cwd=workspace, MAP_SUMMARY="true", **runner, **inputs, **more)


def test_it_gives_a_summary_and_a_page_that_link_to_the_commit(workspace):
    assert act(workspace).returncode == 0
    summary = (workspace.parent / "summary").read_text()
    page = Path((workspace.parent / "outputs").read_text().strip().removeprefix("page="))
    assert "https://forge.example/harbour/all/blob/abc123/services/tides/tides/cli.py#L" in summary
    assert "https://forge.example/harbour/all/blob/abc123/services/tides/" in page.read_text()


def test_it_writes_outputs_and_then_checks_them(workspace):
    outputs = "docs/the map.md\n\nmap.json\n"
    assert act(workspace, outputs).returncode == 0
    assert act(workspace, outputs, check="true").returncode == 0
    (workspace / "services/tides/tides/report.py").unlink()

    result = act(workspace, outputs, check="true")

    assert result.returncode == 1
    assert b"docs/the map.md is stale" in result.stdout


def test_a_diff_reaches_the_summary_even_when_its_gate_fails(workspace):
    (workspace / "services/tides/tides/report.py").unlink()
    commit(workspace)

    result = act(workspace, step="diff", DIFF_RANGE="HEAD~...HEAD", DIFF_FAIL_ON="cycles broken")

    assert result.returncode == 1
    assert "It imports `tides/report.py`" in (workspace.parent / "summary").read_text()
    assert (workspace.parent / "outputs").read_text().startswith("report=")


MARKER = "<!-- cartographer:diff services/tides -->"
# It answers `pr view` from a file, through the filter in its last argument, and logs the rest.
GH = """#!/bin/bash
if [[ $1 == pr ]]; then jq -r "${!#}" "$0.json"; else echo "$@" >> "$0.log"; fi
"""


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
@pytest.mark.parametrize(
    ("comments", "expected"),
    [
        ([], "POST repos/harbour/all/issues/7/comments "),
        ([(False, MARKER), (True, "Another job's.")], "POST repos/harbour/all/issues/7/comments "),
        ([(False, MARKER), (True, MARKER)], "PATCH repos/harbour/all/issues/comments/2 "),
    ],
)
def test_only_its_own_comment_is_updated(workspace, tmp_path, comments, expected):
    report, gh = tmp_path / "report", tmp_path / "bin/gh"
    report.write_text("The diff.\n")
    gh.parent.mkdir()
    gh.write_text(GH)
    gh.chmod(0o755)
    url = "https://forge.example/harbour/all/pull/7#issuecomment-"
    listed = [
        {"viewerDidAuthor": is_own, "body": body, "url": f"{url}{number}"}
        for number, (is_own, body) in enumerate(comments, start=1)
    ]
    gh.with_suffix(".json").write_text(json.dumps({"comments": listed}))
    variables = {"PATH": f"{gh.parent}:{os.environ['PATH']}", "DIFF_REPORT": str(report)}

    assert act(workspace, step="comment", PULL_REQUEST="7", **variables).returncode == 0

    (call,) = gh.with_suffix(".log").read_text().splitlines()
    assert expected in call
    assert report.with_suffix(".md").read_text() == f"{MARKER}\nThe diff.\n"
