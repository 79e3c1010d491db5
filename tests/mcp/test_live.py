"""Answers follow the files."""

import gc
import os
import threading
import time
from types import SimpleNamespace

import pytest

from cartographer import Index, index_repo
from cartographer.mcp import LiveIndex
from cartographer.mcp import live as live_module
from tests.running import TIDES, wait_until


@pytest.fixture
def root(repo):
    root = repo(TIDES + "--- .gitignore\nbuild/\n--- build/old.py\n")
    (root / "tides/later/deeper").mkdir(parents=True)
    return root


def settled(root, **options):
    """An index of files that are old enough for it to trust their stamps."""
    time.sleep(0.05)
    live = LiveIndex(str(root), **options)
    live.answer(repr)
    return live


def paths(live):
    return live.answer(lambda index: [file.path for file in index.files])


def test_an_index_is_kept_while_only_ignored_files_change(root):
    live = settled(root)
    first = live.answer(lambda index: index)
    (root / "build/new.py").write_text("")
    assert live.answer(lambda index: index) is first


def test_an_edit_that_keeps_size_and_time_is_seen(root):
    live = settled(root)
    file = root / "tides/report.py"
    assert "} m" in live.answer(lambda index: index.read("report.py"))
    before = file.stat()
    file.write_text(file.read_text().replace("} m", "} f"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "} f" in live.answer(lambda index: index.read("report.py"))


@pytest.mark.parametrize("path", ["new.py", "tides/later/deeper/new.py", "fresh/new.py"])
def test_a_new_file_is_seen(root, path):
    live = settled(root)
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_text("depth = 1\n")
    assert path in paths(live)


def test_a_deleted_file_is_gone(root):
    live = settled(root)
    (root / "tides/report.py").unlink()
    assert "tides/report.py" not in paths(live)


def test_a_changed_ignore_rule_is_seen(root):
    live = settled(root)
    (root / ".gitignore").write_text("report.py\n")
    assert "tides/report.py" not in paths(live)


def test_an_included_file_is_followed_although_git_ignores_it(root):
    live = settled(root, include=["build/"])
    (root / "build/old.py").write_text("def fresh(): ...\n")
    assert "fresh" in live.answer(lambda index: index.explain("build/old.py").to_text())


def test_old_indexes_are_freed(root):
    def indexes():
        return sum(type(each).__name__ in (Index.__name__, "Codebase") for each in gc.get_objects())

    gc.collect()
    live = settled(root)
    before = indexes()
    for depth in range(3):
        (root / "tides/depth.py").write_text(f"depth = {depth}\n")
        live.answer(repr)
    assert indexes() <= before


def test_an_edit_is_indexed_before_the_next_question_while_questions_are_coming(root, monkeypatch):
    stages, threads = [], set(threading.enumerate())
    live = settled(root, watch=True, progress=lambda stage, done, total: stages.append(stage))
    stages.clear()

    (root / "tides/report.py").write_text("def fresh(): ...\n")

    wait_until(lambda: "linking" in stages)
    assert "fresh" in live.answer(lambda index: index.explain("report.py").to_text())
    assert stages.count("linking") == 1
    monkeypatch.setattr(live_module, "WATCHED_SECONDS", 0)
    wait_until(lambda: set(threading.enumerate()) <= threads)


def test_an_edit_during_a_call_does_not_mix_two_versions(root):
    live, file = settled(root), root / "tides/report.py"
    edits = iter([lambda: file.write_text("\n\n\n" + file.read_text())])

    def explain(index):
        for edit in edits:
            edit()
        return index.explain("row").to_text(source=True)

    assert live.answer(explain) == explain(index_repo(root, cache=False))


def test_the_watcher_outlasts_a_fault_and_rests_longer_while_a_file_keeps_changing(
    root, monkeypatch
):
    """On this clock, each call takes ten seconds and nothing else takes any time."""
    calls, looks, threads = [], [], set(threading.enumerate())
    live = LiveIndex(str(root), watch=True)

    def question(index):
        calls.append(index)
        if len(calls) > 1:
            raise ValueError
        return ""

    def sleep(seconds):
        looks.append(seconds)
        if len(looks) % 3 == 0:
            (root / "server.log").write_text("request\n" * len(looks))
        if len(looks) == 30:
            monkeypatch.setattr(live_module, "WATCHED_SECONDS", -1)

    clock = {"sleep": sleep, "monotonic": lambda: 10 * len(calls)}
    monkeypatch.setattr(live_module, "time", SimpleNamespace(**vars(time) | clock))
    live.answer(question)
    wait_until(lambda: set(threading.enumerate()) <= threads)

    assert len(calls) == 3


def test_routes_links_only_the_graph_that_it_reads(root):
    stages = []
    live = LiveIndex(str(root), progress=lambda stage, done, total: stages.append(stage))
    live.answer(lambda index: index.routes().to_text())
    assert stages.count("linking") == 1
