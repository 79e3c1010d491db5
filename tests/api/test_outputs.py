import json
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


@pytest.mark.parametrize("budget", [None, 300])
def test_notes_around_a_generated_map_are_kept(root, onboarding, budget):
    file = root / "MAP.md"
    onboarding.write(file, budget=budget)
    file.write_text(f"Read me first.\n{file.read_text()}\n## Notes\n\nAsk Ann.\n")
    (root / "tides/cli.py").rename(root / "tides/command.py")

    changed = cartographer.map_repo(root)
    changed.write(file, budget=budget)

    assert file.read_text().startswith(f"Read me first.\n{START}\n")
    assert file.read_text().endswith(f"{END}\n\n## Notes\n\nAsk Ann.\n")
    assert changed.check(file) == []


def test_notes_below_a_piped_map_are_kept(root, onboarding):
    text = onboarding.to_markdown() + "Ask Ann.\n"
    assert "Notes below its `cartographer:end` line are kept." in text
    (root / "MAP.md").write_text(text)
    onboarding.write(root / "MAP.md")
    assert (root / "MAP.md").read_text() == text


@pytest.mark.parametrize(
    ("output", "workspace"),
    [
        (".tours/team/map.tour", "."),
        (".vscode/tours/map.tour", "."),
        (".github/tours/map.tour", "."),
        ("elsewhere/map.tour", "elsewhere"),
        ("repo/.tours/map.tour", "repo"),
        ("repo/docs/map.tour", "repo"),
    ],
)
def test_a_tours_files_are_found_from_its_workspace(onboarding, tmp_path, output, workspace):
    onboarding.write(tmp_path / output)
    stops = json.loads((tmp_path / output).read_text())["steps"]
    files = [tmp_path / workspace / stop["file"] for stop in stops if "file" in stop]
    assert files
    assert all(file.is_file() for file in files)


@pytest.mark.parametrize(
    ("settings", "site"),
    [("", "site"), ("site_dir: build/www\nslug: !!python/name:a.b\n", "build/www")],
)
def test_a_built_mkdocs_site_does_not_enter_the_next_map(repo, settings, site):
    root = repo(f"{TIDES}--- mkdocs.yml\nsite_name: Tides\n{settings}--- tides/site/port.py\n")
    first = cartographer.map_repo(root)
    first.write(root / site / "map.html")
    repo(f"--- {site}/index.html\n--- {site}/search/main.js\nfunction search() {{}}\n")
    assert cartographer.map_repo(root) == first
    assert "tides/site/port.py" in {listing.file for listing in first.files}
