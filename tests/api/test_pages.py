"""A page is the same whichever process renders it."""

import gc
import os
import sys
from pathlib import Path

import pytest

import cartographer
from cartographer.api import pages
from cartographer.rendering import html
from tests.running import TIDES, is_running, run, wait_until

OPTIONS = {"jobs": 2, "cache": False, "expect_html": True}


def test_an_expected_page_is_rendered_by_another_process(repo, monkeypatch):
    root = repo(TIDES + '--- tides/marées.py\n"""Les marées\u2028du jour."""\n')
    expected = cartographer.map_repo(root, cache=False).to_html()
    onboarding = cartographer.map_repo(root, **OPTIONS)
    with monkeypatch.context() as patch:
        patch.delattr(html, "renderer")
        assert onboarding.to_html() == expected
    assert onboarding.to_html() == expected


@pytest.mark.parametrize("code", ["import missing_library", "print('noise')", "input()"])
def test_a_failure_of_that_process_costs_only_time(repo, monkeypatch, code):
    root = repo(TIDES)
    monkeypatch.setattr(pages, "_STANDBY", code)
    page = cartographer.map_repo(root, **OPTIONS).to_html()
    assert page == cartographer.map_repo(root, cache=False).to_html()


def children():
    gc.collect()
    tasks = Path(f"/proc/{os.getpid()}/task").iterdir()
    return {pid for task in tasks for pid in (task / "children").read_text().split()}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_that_process_ends_with_a_map_that_is_never_rendered(repo):
    before = children()
    onboarding = cartographer.map_repo(repo(TIDES), **OPTIONS)
    assert len(children() - before) == 1
    del onboarding
    assert not children() - before


DYING = """
import glob, os, signal, sys, cartographer

def die(stage, done, total):
    if stage == sys.argv[2]:
        children = [open(file).read() for file in glob.glob("/proc/self/task/*/children")]
        print(*children, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

cartographer.map_repo(sys.argv[1], jobs=2, expect_html=True, progress=die)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("stage", ["linking", "mapping"])  # The graph is being stored in the last.
def test_that_process_ends_with_a_killed_run_and_the_next_is_right(repo, stage):
    root = repo(TIDES)
    helpers = run(sys.executable, "-P", "-c", DYING, root, stage).stdout.decode().split()
    assert helpers
    wait_until(lambda: not any(map(is_running, helpers)))
    expected = cartographer.map_repo(root, cache=False).to_html()
    assert cartographer.map_repo(root).to_html() == expected
