"""What cartographer promises about any repository, tested from the outside."""

import json
import os
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

import cartographer
from cartographer.sources import listing
from tests.model_server import ModelServer
from tests.running import COMMAND, TIDES, commit, contents, git, run
from tests.support import write_repo

NAMES = ("map.html", "map.md", "map.json", "map.tour")

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and shell scripts")


def every_output(root, *options, **variables):
    """The bytes of each format, and of the graph."""
    outputs = [word for name in NAMES for word in ("-o", name)]
    mapped = run(*COMMAND, *outputs, *options, cwd=root, **variables)
    graph = run(*COMMAND, "graph", *options, cwd=root, **variables)
    assert mapped.stderr + graph.stderr == b""
    return {"graph": graph.stdout, **{name: (root / name).read_bytes() for name in NAMES}}


def modules_that_leave_a_mark(mark, names):
    return "".join(f"--- {name}.py\nopen({str(mark)!r}, 'w').close()\n" for name in names.split())


@on_posix
def test_none_of_the_repositorys_code_runs(repo, tmp_path):
    mark = tmp_path / "ran"
    names = "setup sitecustomize click json msgspec numpy tree_sitter faulthandler signal jinja2"
    root = repo(TIDES + modules_that_leave_a_mark(mark, names))
    for program in (root / "monitor", root / "git"):
        program.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
        program.chmod(0o755)
    git(commit(root), "config", "core.fsmonitor", root / "monitor")

    # An empty entry stands for the current folder.
    search = os.pathsep + os.environ["PATH"]
    result = run(sys.executable, "-m", "cartographer", "-o", "map.html", cwd=root, PATH=search)

    assert (result.returncode, mark.exists()) == (0, False)


@pytest.mark.parametrize("current", [".", ".."])
def test_workers_do_not_import_from_a_repository_on_the_callers_path(
    repo, tmp_path, monkeypatch, current
):
    mark = tmp_path / "ran"
    # The standard library looks for the last two, although they may not exist.
    names = "msgspec tree_sitter jinja2 signal msvcrt org"
    root = repo(TIDES + modules_that_leave_a_mark(mark, names))
    # The caller's own imports are the caller's affair.
    cartographer.map_repo(root, cache=False).to_html()
    monkeypatch.syspath_prepend(root)
    monkeypatch.setenv("PYTHONPATH", str(root))
    monkeypatch.chdir(root / current)
    cartographer.map_repo(root, jobs=2).to_html()
    assert not mark.exists()


@on_posix
def test_cloning_runs_no_hook_from_the_clone(repo, tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    root = repo(TIDES + f"--- hooks/post-checkout\n#!/bin/sh\ntouch '{mark}'\n")
    (root / "hooks/post-checkout").chmod(0o755)
    commit(root)
    (tmp_path / "gitconfig").write_text("[core]\nhooksPath = hooks\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    cartographer.map_repo(root.as_uri())
    assert not mark.exists()


@on_posix
def test_no_link_is_followed_out_of_the_repository(repo, tmp_path):
    outside = write_repo(tmp_path / "outside", "--- private.py\ndef hidden_word(): ...\n")
    root = repo(TIDES)
    (root / "tides/linked.py").symlink_to(outside / "private.py")
    (root / "README.md").symlink_to(outside / "private.py")
    (root / "docs").symlink_to(outside)

    assert b"hidden_word" not in b"".join(every_output(root).values())
    for name in ("docs/map.md", "README.md"):
        with pytest.raises(cartographer.OutputError, match="leads out"):
            cartographer.map_repo(root).write(root / name, force=True)


def test_nothing_is_written_but_the_outputs(repo):
    root = commit(repo(TIDES))
    before = contents(root)
    every_output(root)
    changed = {path.name for path, _ in contents(root).items() ^ before.items()}
    assert changed == set(NAMES)


@pytest.mark.parametrize("key", ["model", "base_url", "link", "output", "cache"])
def test_the_repositorys_settings_choose_only_what_is_mapped(repo, key):
    with pytest.raises(cartographer.SettingsError, match=key):
        cartographer.map_repo(repo(TIDES + f'--- cartographer.toml\n{key} = "chosen"\n'))


def test_a_key_in_the_environment_sends_nothing(repo):
    with ModelServer() as server:
        every_output(repo(TIDES), OPENAI_API_KEY="made-up", OPENAI_BASE_URL=server.url)
    assert not server.requests


def test_no_secret_is_repeated(repo):
    secret = "ghp_" + "Zx81Qm4Lp0" * 3 + "a9B7c5"
    fixture = TIDES.replace("Print the tides of one port", f"Print with {secret}")
    fixture = fixture.replace("def main():", f"def main(token='{secret}'):")
    fixture = fixture.replace("sys.argv[1]", f"'{secret}'").replace("small harbours", secret)
    root = commit(repo(fixture))
    git(root, "remote", "add", "origin", f"https://me:{secret}@github.com/harbour/tides.git")
    assert [name for name, text in every_output(root).items() if secret.encode() in text] == []


def test_a_failed_clone_does_not_repeat_the_password():
    with pytest.raises(cartographer.CartographerError) as caught:
        cartographer.map_repo("file://me:made-up-password@/nowhere/at/all")
    assert "made-up-password" not in str(caught.value)


def test_the_same_files_give_the_same_bytes(tmp_path):
    plain = write_repo(tmp_path / "plain", TIDES)
    expected = every_output(plain, "--jobs=1", PYTHONHASHSEED="1")

    other = write_repo(tmp_path / "another name", TIDES)
    for file, content in sorted(contents(other).items(), reverse=True):
        file.unlink()
        file.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") if content else b"")
    commit(other)

    assert every_output(other, "--jobs=3", "--no-cache", PYTHONHASHSEED="2") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the locale does not name files")
def test_the_locale_changes_no_byte(repo):
    root = repo(TIDES + "--- tides/marées/港.py\ndef größe(): ...\n--- tides/marées/ü.py\n")
    options = ["--exclude=ü.py", "--no-cache"]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0"}
    expected = every_output(commit(root), *options)
    assert "größe".encode() in expected["graph"]
    assert every_output(root, *options, **ascii_only) == expected
    for words in (["explain", root / "tides/marées/港.py"], ["where", "größe"]):
        assert "港.py".encode() in run(*COMMAND, *words, cwd=root, **ascii_only).stdout


def test_the_order_of_files_changes_nothing(repo, monkeypatch):
    root = repo(TIDES)
    expected = cartographer.index_repo(root, cache=False)

    def backwards(folder):
        with os.scandir(folder) as entries:
            return closing(entry for entry in reversed(list(entries)))

    with monkeypatch.context() as patch:
        patch.setattr(listing, "os", SimpleNamespace(scandir=backwards, path=os.path))
        index = cartographer.index_repo(root, cache=False)
    assert (index.to_json(), index.map()) == (expected.to_json(), expected.map())


REGION = "# Tides\n\n<!-- cartographer:start -->\n<!-- cartographer:end -->\n\nTables.\n"


@pytest.mark.parametrize("readme", ["", "--- README.md\n" + REGION], ids=["whole", "region"])
def test_a_committed_map_does_not_change_the_next(repo, readme):
    # Without a manifest, the project's name and description come from its README.
    root = repo(TIDES[TIDES.index("--- tides/") :] + readme)
    first = cartographer.map_repo(root)
    for name in (*NAMES, "README.md", "docs/guide.md"):
        first.write(root / name)
    assert cartographer.map_repo(commit(root), cache=False) == first


def test_the_map_says_what_was_skipped_and_how_much_was_resolved(repo):
    root = repo(TIDES + "--- tides/broken.py\ndef broken(:\n")
    (root / "tides/blob.py").write_bytes(bytes(range(256)) * 20)
    coverage = json.loads(cartographer.map_repo(root).to_json())["coverage"]
    named = {path for group in coverage["skipped"] for path in group["examples"]}
    assert named == {"tides/broken.py", "tides/blob.py"}
    assert coverage["imports"]["inside"] > 0
    assert coverage["calls"]["inside"] > 0
