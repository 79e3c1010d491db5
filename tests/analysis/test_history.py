"""`--history`, on real git repositories."""

import subprocess

import pytest

import cartographer
from tests.running import TIDES


def git(root, *arguments):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    subprocess.run(["git", *identity, "-C", root, *arguments], check=True, capture_output=True)


def commit(root, subject, *files):
    for file in files:
        with (root / file).open("a") as stream:
            stream.write("# More.\n")
    git(root, "add", ".")
    git(root, "commit", "--allow-empty", "--allow-empty-message", "-m", subject)


@pytest.fixture
def root(repo):
    root = repo(TIDES)
    git(root, "init")
    commit(root, "Start")
    commit(root, "Add feet for bob@example.org", "tides/report.py", "tests/test_report.py")
    commit(root, "")
    for subject in ("", "Fix typos", "Refactor"):
        commit(root, subject, "tides/report.py", "tides/tables.py")
    return root


def test_history_names_busy_files_pairs_and_an_example(root):
    assert cartographer.map_repo(root).history is None
    onboarding = cartographer.map_repo(root, history=True)
    history = onboarding.history
    assert [(churn.files, churn.commits) for churn in history.busiest + history.together] == [
        (("tides/report.py",), 4),
        (("tides/tables.py",), 3),
        (("tides/report.py", "tides/tables.py"), 3),
    ]
    assert history.example.subject == "Add feet for …"
    assert "example.org" not in onboarding.to_json()


def test_a_subfolder_has_its_own_paths(root):
    history = cartographer.map_repo(root / "tides", history=True).history
    assert history.busiest[0].files == ("report.py",)


def test_a_shallow_clone_says_so(root):
    history = cartographer.map_repo(root.as_uri(), history=True).history
    assert "too shallow" in history.note
    assert not history.busiest


def test_a_folder_without_git_says_so(repo):
    assert "no history" in cartographer.map_repo(repo(TIDES), history=True).history.note


def test_reading_history_runs_no_program_that_the_repository_names(root):
    (root / ".gitattributes").write_text("* diff=own\n")
    for key in ("diff.external", "diff.own.textconv", "diff.own.command", "core.pager"):
        git(root, "config", key, "touch ran #")
    assert cartographer.map_repo(root, history=True).history.commits == 4
    assert not (root / "ran").exists()
