"""A run that is terminated or killed leaves no temporary file behind."""

import signal
import sys

import pytest

from tests.running import TIDES, commit, run, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

# The signal arrives while the clone and the unfinished output both exist.
LIBRARY = """
import os, sys, cartographer

os.fsync = lambda descriptor: os.kill(os.getpid(), int(sys.argv[3]))
index = cartographer.index_repo(sys.argv[1])
assert os.listdir(os.environ["TMPDIR"])
index.map().write(sys.argv[2])
"""
# The signal arrives once the clone is there, as the first parser starts.
COMMAND = """
import os, signal, sys, cartographer.cli
from cartographer.workers import pool

pool.start_python = lambda *arguments: os.kill(os.getpid(), signal.SIGTERM)
sys.exit(cartographer.cli.main())
"""


@pytest.fixture
def url(repo):
    return commit(repo(TIDES)).as_uri()


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def test_a_terminated_command_removes_its_clone_before_it_ends(url, scratch):
    result = run(sys.executable, "-P", "-c", COMMAND, url, TMPDIR=str(scratch))
    assert (result.returncode, result.stderr, list(scratch.iterdir())) == (143, b"", [])


@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_a_killed_program_leaves_no_clone_and_no_unfinished_output(url, scratch, number):
    arguments = [url, scratch / "map.md", int(number)]
    result = run(sys.executable, "-P", "-c", LIBRARY, *arguments, TMPDIR=str(scratch))
    assert result.returncode == -number
    wait_until(lambda: not list(scratch.iterdir()))
