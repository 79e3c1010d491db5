import os
import stat
import sys

import pytest

import cartographer
from tests.running import TIDES

START, END = "<!-- cartographer:start -->", "<!-- cartographer:end -->"


@pytest.fixture
def root(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("CARTOGRAPHER_CACHE", str(tmp_path.with_name("shared-cache")))
    return repo(TIDES)


@pytest.fixture
def onboarding(root):
    return cartographer.map_repo(root)


@pytest.mark.parametrize("name", ["map.md", "map.html", "map.json", "map.tour"])
def test_a_foreign_file_is_replaced_only_by_force(root, onboarding, name):
    file = root / name
    file.write_text('{"format": 1}')
    with pytest.raises(cartographer.OutputError, match="not a map"):
        onboarding.write(file)
    assert file.read_text() == '{"format": 1}'
    onboarding.write(file, force=True)
    onboarding.write(file)
    assert onboarding.check(file) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_marked_region_is_replaced(root, onboarding, newline):
    def encoded(text):
        return text.replace("\n", newline).encode(errors="surrogateescape")

    before = encoded(f"\ufeff# Caf\udce9\n```md\n{START}\n{END}\n```\n{START}\n")
    after = encoded(f"{END}\nMine, with no last newline")
    file = root / "README.md"
    file.write_bytes(before + encoded("Outdated.\n") + after)

    onboarding.write(file)
    once = file.read_bytes()
    onboarding.write(file, force=True)

    assert once == file.read_bytes()
    assert once.startswith(before)
    assert once.endswith(after)
    assert b"Outdated" not in once
    assert once.count(b"\n") == once.count(newline.encode())
    assert onboarding.check(file) == []


@pytest.mark.parametrize("markers", [[START], [END, START], [START, END, START, END]])
def test_unclear_markers_are_refused(root, onboarding, markers):
    (root / "README.md").write_text("\nMine.\n".join(markers))
    with pytest.raises(cartographer.OutputError, match="needs one"):
        onboarding.write(root / "README.md", force=True)


def test_a_failed_write_leaves_the_old_file_and_no_draft(root, onboarding, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    onboarding.write(root / "docs/map.md", budget=400)
    old = (root / "docs/map.md").read_text()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(cartographer.OutputError, match="No space"):
        onboarding.write(root / "docs/map.md")
    assert [file.read_text() for file in (root / "docs").iterdir()] == [old]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")
def test_a_link_within_the_repository_and_the_files_mode_are_kept(root, onboarding):
    (root / "AGENTS.md").touch(mode=0o640)
    (root / "GUIDE.md").symlink_to("AGENTS.md")
    onboarding.write(root / "GUIDE.md")
    assert (root / "AGENTS.md").read_text() == onboarding.to_markdown()
    assert stat.S_IMODE((root / "AGENTS.md").stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "content",
    ["Café".encode("latin-1"), "Notes".encode("utf-16"), b'{"title": ' + b"[" * 100_000],
    ids=["latin-1", "utf-16", "deeply nested"],
)
@pytest.mark.parametrize("name", ["notes.md", "data.json"])
def test_an_odd_file_is_just_not_a_map(root, name, content):
    (root / name).write_bytes(content)
    onboarding = cartographer.map_repo(root)
    assert onboarding.check(root / name) == ["it holds no map that cartographer wrote"]
    with pytest.raises(cartographer.OutputError, match="not a map"):
        onboarding.write(root / name)
