import os
import random
import subprocess

import msgspec
import pytest

from cartographer.errors import UsageError
from cartographer.records.files import Problem
from cartographer.records.settings import Settings
from cartographer.sources import git, open_tree
from tests.support import write_repo


def run_git(folder, *arguments):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.invalid"]
    command = ["git", *identity, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make(folder, *paths, ignore=None):
    write_repo(folder, "".join(f"--- {path}\nx = 1\n" for path in paths))
    if ignore is not None:
        (folder / ".gitignore").write_text(ignore)
    return folder


def commit(folder):
    run_git(folder, "init")
    run_git(folder, "add", "--force", ".")
    run_git(folder, "commit", "-m", "Start")
    return folder


def listed(folder, **settings):
    paths = open_tree(folder).select(Settings(**settings)).paths
    return [path for path in paths if not path.rpartition("/")[2].startswith(".git")]


@pytest.mark.parametrize("seed", range(30))
def test_ignore_rules_agree_with_git(tmp_path, seed):
    pick = random.Random(seed)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"]
    make(tmp_path, *(folder + name for folder in folders for name in ("x.py", "y.c", "ab")))
    steps = ["a", "b", "*", "**", "*.py", "x.*", "?", "[ab]", "[!a]", "a*", "ab"]
    for folder in folders[:3]:
        lines = [
            pick.choice(["", "", "!", "/", "!/"])
            + "/".join(pick.choices(steps, k=pick.choice([1, 1, 2, 3])))
            + pick.choice(["", "", "/", " "])
            for _ in range(3)
        ]
        (tmp_path / folder / ".gitignore").write_text("\n".join(lines))
    without_git = open_tree(tmp_path).paths
    run_git(tmp_path, "init")
    expected = run_git(tmp_path, "ls-files", "--others", "--exclude-per-directory=.gitignore")
    assert without_git == open_tree(tmp_path).paths == sorted(expected.split())


def test_an_ignore_file_from_windows_with_a_malformed_line_works(tmp_path):
    make(tmp_path, "a.py", "b.py", "c.py", ignore="\ufeffa.py\r\n[z-a]\r\n!\r\nx\\\r\nb.py\r\n")
    assert listed(tmp_path) == ["c.py"]


def test_tracked_files_count_although_ignored_unless_deleted(tmp_path):
    commit(make(tmp_path, "out/kept.py", "gone.py", ignore="out/"))
    make(tmp_path, "out/stray.py", "new.py")
    (tmp_path / "gone.py").unlink()
    assert listed(tmp_path) == ["new.py", "out/kept.py"]


def test_personal_ignore_rules_change_nothing(tmp_path, monkeypatch):
    write_repo(tmp_path, "--- config/git/ignore\n*.py\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    repo = make(tmp_path / "repo", "a.py")
    run_git(repo, "init")
    write_repo(repo, "--- .git/info/exclude\n*.py\n")
    assert listed(repo) == ["a.py"]


def test_a_subfolder_inherits_rules_unless_it_is_ignored_itself(tmp_path):
    run_git(make(tmp_path, ignore="/part/b.py\ncopy/\n*.c"), "init")
    make(tmp_path, "part/a.py", "part/b.py", "part/c.c", "copy/deep/c.c")
    assert listed(tmp_path / "part") == ["a.py"]
    assert listed(tmp_path / "copy/deep") == ["c.c"]


def test_submodules_and_nested_worktrees_are_reported(tmp_path):
    commit(make(tmp_path, "a.py"))
    run_git(tmp_path, "worktree", "add", "second")
    write_repo(tmp_path, '--- .gitmodules\n[submodule "x"]\n\tpath = libs/x\n--- libs/x/x.py\n')
    assert listed(tmp_path) == listed(tmp_path / "second") == ["a.py"]
    assert [problem.path for problem in open_tree(tmp_path).problems] == ["libs/x", "second"]


def test_a_machine_without_git_lists_a_checkout(tmp_path, monkeypatch):
    commit(make(tmp_path, "a.py"))
    monkeypatch.setenv("PATH", "")
    assert listed(tmp_path) == ["a.py"]
    assert git.remote_url(tmp_path) is None


def test_another_owners_checkout_gives_the_same_files(tmp_path, monkeypatch):
    commit(make(tmp_path, "a.py", ignore="a.py"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert listed(tmp_path) == ["a.py"]


def test_git_runs_none_of_the_repositorys_programs(tmp_path):
    repo = commit(make(tmp_path / "repo", "a.py"))
    run_git(repo, "config", "core.fsmonitor", f"touch {tmp_path}/ran; false")
    assert listed(repo) == ["a.py"]
    assert not (tmp_path / "ran").exists()


def test_links_pipes_and_undecodable_names_are_reported(tmp_path):
    make(tmp_path, "outside/secret.py")
    repo = make(tmp_path / "repo", "帳簿 [1].py")
    (repo / "folder").symlink_to("../outside")
    (repo / "loop.py").symlink_to("loop.py")
    os.mkfifo(repo / ".gitignore")
    (repo / os.fsdecode(b"caf\xe9.py")).touch()
    tree = open_tree(repo)
    assert tree.paths == ["帳簿 [1].py"]
    assert msgspec.json.decode(msgspec.json.encode(tree.problems), type=list[Problem]) == [
        Problem(".gitignore", "unreadable"),
        Problem("caf\\xe9.py", "unreadable"),
        Problem("folder", "link"),
        Problem("loop.py", "link"),
    ]


def test_installed_packages_are_reported_once(tmp_path):
    make(tmp_path, "env/a.py", "odd/pyvenv.cfg", "odd/a.py", "c/conda-meta/x", "node_modules/a.js")
    assert listed(tmp_path) == ["env/a.py"]
    assert open_tree(tmp_path).problems == [
        Problem(path, "installed packages") for path in ("c", "node_modules", "odd")
    ]


def test_files_of_secrets_are_never_listed(tmp_path):
    make(tmp_path, ".env", "web/.env.local", ".env.example")
    assert listed(tmp_path, include=(".env",)) == [".env.example"]


def test_include_reaches_what_it_names_and_no_further(tmp_path):
    make(tmp_path, "gen/a.py", "gen/a.log", "old/a.py", "old/ours/a.py", ignore="gen/\n*.log")
    make(tmp_path, "node_modules/ours/a.js", "node_modules/other/a.js")
    include = ("gen", "old/ours", "node_modules/ours/")
    assert listed(tmp_path, include=include, exclude=("old",)) == [
        "gen/a.py",
        "node_modules/ours/a.js",
        "old/ours/a.py",
    ]


def test_patterns_may_be_typed_as_a_shell_completes_them(tmp_path):
    make(tmp_path, "a/b/c.py", "d/a/e.py")
    assert listed(tmp_path, exclude=("./a/",)) == ["d/a/e.py"]


def test_a_root_that_is_no_folder_gets_one_line(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        open_tree(tmp_path / "missing")
    with pytest.raises(UsageError, match="is not a folder"):
        open_tree(make(tmp_path, "a.py") / "a.py")


def test_the_remote_has_no_credentials(tmp_path):
    commit(make(tmp_path, "a.py"))
    run_git(tmp_path, "remote", "add", "origin", "https://ann:p@ss@host.invalid/a/b.git?token=x")
    assert git.remote_url(tmp_path) == "https://host.invalid/a/b.git"
    assert git.remote_url(make(tmp_path / "untracked", "a.py")) is None


def test_an_environment_that_ignores_itself_leaves_no_trace(tmp_path):
    make(tmp_path / ".venv", "pyvenv.cfg", "a.py", ignore="*")
    tree = open_tree(tmp_path)
    assert (tree.paths, tree.problems) == ([], [])


def test_only_what_would_be_listed_is_reported_as_excluded(tmp_path):
    tree = open_tree(make(tmp_path, "a.py", "b.py", ignore="b.py"))
    assert tree.select(Settings(exclude=("*.py",))).problems == [Problem("a.py", "excluded")]


def test_an_archive_whose_ignore_file_hides_everything_is_still_listed(tmp_path):
    make(tmp_path, "README", "src/a.c", "src/a.o", "debian/rules", ignore="*.o\n/*\n!/debian/\n")
    assert listed(tmp_path) == ["README", "debian/rules", "src/a.c"]


def test_an_ignore_file_that_lists_what_to_keep_is_obeyed(tmp_path):
    make(tmp_path, "README", "src/a.c", "junk/b.c", ignore="/*\n!/README\n!/src/\n")
    assert listed(tmp_path) == ["README", "src/a.c"]
