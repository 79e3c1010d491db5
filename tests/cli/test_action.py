"""The GitHub Action's script, run as a runner would run it."""

import os
import re
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import cartographer
from tests.running import TIDES, commit, run
from tests.support import write_repo

ACTION = Path(__file__).parents[2] / "action.yml"
SCRIPT = dedent(re.findall(r"run: \|\n((?: {8}.*\n|\n)+)", ACTION.read_text())[-1])

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


@pytest.fixture
def workspace(tmp_path):
    write_repo(tmp_path / "workspace/services/tides", TIDES)
    # This stands in for the action's first step, which installs the package.
    installed = tmp_path / "cartographer/cartographer"
    shutil.copytree(Path(cartographer.__file__).parent, installed)
    shutil.copytree(ACTION.with_name("templates"), installed / "templates", dirs_exist_ok=True)
    return commit(tmp_path / "workspace")


def act(workspace, output="", check="false"):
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
    bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", SCRIPT]
    return run(*bash, cwd=workspace, MAP_SUMMARY="true", **runner, **inputs)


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
