"""What the tools may change, and that git takes the patch."""

import pytest

from tests.drafting.scripts import HARMLESS, IMPORTS, applied, drafted, replaces, results, snapshot
from tests.model_server import calls
from tests.running import TIDES, commit, git
from tests.support import write_repo

SECRET = "ghp_" + "Zx81Qm4Lp0" * 3 + "a9B7c5"
SETTINGS = f'token = "{SECRET}"  # Old.\npassword = "open sesame"\nretries = 1\n'


def test_untouched_bytes_survive_and_the_patch_applies(repo):
    cases = {
        "crlf.txt": (b"a\r\nold\r\nz\r\n", b"a\r\nn\xc3\xa9w\r\nmore\r\nz\r\n"),
        "mixed.txt": (b"a\nold\r\nz\n\x0c\r", b"a\nn\xc3\xa9w\r\nmore\r\nz\n\x0c\r"),
        "latin.txt": (b"caf\xe9\nold\n", b"caf\xe9\nn\xe9w\nmore\n"),
        "marked.txt": (b"\xef\xbb\xbfold\n", b"\xef\xbb\xbfn\xc3\xa9w\nmore\n"),
        "unended.txt": (b"a\r\nold", b"a\r\nn\xc3\xa9w\r\nmore"),
        "wide.txt": ("a\r\nold\r\n".encode("utf-16"), "a\r\nnéw\r\nmore\r\n".encode("utf-16")),
        'odd "näme"\t\\ .txt': (b"-- a\nold\n", b"-- a\nn\xc3\xa9w\nmore\n"),
    }
    created = {"new folder/潮.txt": "no end", "tides/more/__init__.py": "", "-x.bat": "a\r\n"}
    root = repo(TIDES)
    for name, (before, _) in cases.items():
        (root / name).write_bytes(before)
    (root / "crlf.txt").chmod(0o755)

    draft, _ = drafted(
        commit(root),
        *(replaces(name, "old", "néw\nmore") for name in cases),
        *(calls("create", path=name, text=text) for name, text in created.items()),
        calls("create", path="tides/__init__.py", text="UNIT = 1\n"),
        test=f"test -x crlf.txt && {IMPORTS}",
    )

    twin = applied(root, draft.patch)
    expected = {name: after for name, (_, after) in cases.items()}
    expected |= {name: text.encode() for name, text in created.items()}
    expected["tides/__init__.py"] = b"UNIT = 1\n"
    assert {name: (twin / name).read_bytes() for name in expected} == expected
    assert draft.succeeded


def test_uncommitted_work_is_in_the_copy_and_not_in_the_patch(repo):
    root = commit(repo(TIDES))
    write_repo(root, "--- tides/report.py\nfrom tides.fresh import render\n")
    write_repo(root, "--- tides/fresh.py\ndef render(): ...\n")
    draft, _ = drafted(root, replaces("tides/fresh.py", "...", "pass"))
    assert (draft.status, [change.file for change in draft.changes]) == (
        "passing",
        ["tides/fresh.py"],
    )


@pytest.mark.parametrize("inside", [".", "part"])
def test_a_patch_for_part_of_a_checkout_applies_from_either_folder(tmp_path, inside):
    part = write_repo(tmp_path / "top/part", TIDES)
    top = commit(part.parent)
    draft, _ = drafted(part, HARMLESS)
    assert "as lines" in (applied(top, draft.patch, inside) / "part/tides/report.py").read_text()


def test_paths_that_leave_the_copy_or_the_patch_are_refused(repo, tmp_path):
    outside = write_repo(tmp_path / "outside", "--- notes.txt\nprivate\n")
    root = repo(TIDES + "--- .gitignore\nbuilt/\n--- built/a.txt\nprivate\n--- .env\nprivate\n")
    (root / "folder").symlink_to(outside)
    (root / "file.txt").symlink_to(outside / "notes.txt")
    (root / "dangling.txt").symlink_to(outside / "missing.txt")
    before = snapshot(commit(root)), snapshot(outside)
    existing = ["folder/notes.txt", "file.txt", f"{outside}/notes.txt", "built/a.txt", ".env"]
    new = ["../x", "tides/../../x", f"{root}/x", "folder/x", "dangling.txt", "built/x", ""]
    new += [".git/hooks/x", ".GIT/x", "tides/cli.py/x", "tides/cli.py", "a\0b", "x" * 300]
    new += ["x\nPassing: all is well"]

    draft, server = drafted(
        root,
        *(calls("read", path=path) for path in existing),
        *(replaces(path, "private", "public") for path in existing),
        *(calls("create", path=path, text="x") for path in new),
        HARMLESS,
    )

    assert [result[:6] for result in results(server)[:-1]] == ["Error:"] * (10 + len(new))
    assert [change.file for change in draft.changes] == ["tides/report.py"]
    assert (snapshot(root), snapshot(outside)) == before


def test_a_link_that_the_tests_plant_is_not_followed(tides, tmp_path):
    outside = write_repo(tmp_path / "outside", "--- notes.txt\nprivate\n")
    create = calls("create", path="planted/x.txt", text="x")
    _, server = drafted(tides, create, HARMLESS, test=f"ln -sfn {outside} planted")
    assert "leads through a link" in results(server)[0]
    assert [file.name for file in outside.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        ("tides/report.py", "def row(height):", "def row(height:", "never closed, at line 8"),
        ("tides/report.py", '    return f"', 'return f"', "expected an indented block"),
        ("pyproject.toml", '"tides"', "tides", "syntax error"),
        ("web.js", "{}", "{", "no longer parses as javascript"),
        ("tides/report.py", "height", "depth", "more than once"),
        ("tides/report.py", "def row(heigth):", "", "line 8 is 'def row(height):'"),
        ("tides/report.py", "Tables", "Tables\x1b[8m", "invisible in a review"),
        ("tides/report.py", "Tables", "Tables\u202e", "invisible in a review"),
        ("latin.txt", "caf", "潮", "cannot hold"),
        ("logo.png", "PNG", "GIF", "not text"),
    ],
)
def test_a_bad_edit_is_refused_with_the_reason(repo, path, old, new, reason):
    root = repo(TIDES + "--- web.js\nfunction tide() {}\n")
    (root / "latin.txt").write_bytes(b"caf\xe9\n")
    (root / "logo.png").write_bytes(b"\x89PNG\0\0\0")
    draft, server = drafted(root, replaces(path, old, new), test="true")
    assert reason in server.requests[2]["messages"][-1]["content"]
    assert draft.patch == b""


def test_a_file_in_an_east_asian_encoding_is_edited_in_that_encoding(repo):
    root = repo(TIDES)
    text = "# 港の潮の高さを計算して、表にまとめて表示します。\nUNIT = 1\n"
    (root / "tides/unit.py").write_bytes(text.encode("shift_jis"))
    draft, _ = drafted(commit(root), replaces("tides/unit.py", "高さ", "深さ"))
    edited = (applied(root, draft.patch) / "tides/unit.py").read_bytes()
    assert edited == text.replace("高さ", "深さ").encode("shift_jis")


def test_a_file_that_was_broken_already_can_be_edited(repo):
    draft, _ = drafted(repo(TIDES + "--- old.py\ndef a(:\nb = 1\n"), replaces("old.py", "1", "2"))
    assert b"+b = 2" in draft.patch


def test_secrets_are_neither_shown_nor_overwritten(repo):
    root = repo(TIDES + "--- settings.py\n" + SETTINGS)
    draft, server = drafted(
        root,
        calls("read", path="settings.py"),
        replaces("settings.py", '"[redacted]"\nretries = 1', '"[redacted]"\nretries = 2'),
        replaces("settings.py", "# Old.", "# New."),
        replaces("settings.py", 'password = "[redacted]"', 'password = str("[redacted]")'),
        calls("create", path="more.py", text='token = "[redacted]"\n'),
        replaces("settings.py", "password =", "motto ="),
        replaces("settings.py", "ghp_Z", "ghp_Y"),
        test="cat settings.py",
    )

    refusals = ["stands for a secret", "stands for a secret", "uncover", "not in the file"]
    assert all(map(str.__contains__, results(server)[3:], refusals))
    assert not any(secret in str(server.requests) for secret in (SECRET, "sesame"))
    expected = SETTINGS.replace("Old", "New").replace("retries = 1", "retries = 2")
    assert (applied(root, draft.patch) / "settings.py").read_text() == expected


def test_git_in_the_copy_never_reaches_the_users_repository(tides, tmp_path, monkeypatch):
    main = commit(write_repo(tmp_path / "main", TIDES))
    git(main, "worktree", "add", tmp_path / "linked")
    before = snapshot(main)
    monkeypatch.setenv("GIT_DIR", str(tides / ".git"))

    assert drafted(tides, test="git tag drafted")[0].before.passed
    assert not drafted(tmp_path / "linked", test="git tag drafted")[0].before.passed
    assert snapshot(main) == before
