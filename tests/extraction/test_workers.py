import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import cartographer
from cartographer.extraction import extractor
from cartographer.workers import pool
from cartographer.workers.processors import usable_processors
from tests.extraction import faulty_parser
from tests.running import COMMAND, TIDES, environment, is_running, run, wait_until
from tests.support import write_repo

# Enough for a file to fill a batch.
PADDING = "# " + "wide " * 25_000 + "\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


class ParserLog:
    def __init__(self, file):
        self.file = file
        file.touch()

    def rows(self):
        return [line.partition(" ") for line in self.file.read_text().splitlines()]

    def first_lines(self):
        return [line for _, _, line in self.rows()]

    def running_workers(self):
        return {pid for pid, _, _ in self.rows() if is_running(pid)}


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_BOOTSTRAP", faulty_parser.BOOTSTRAP)
    monkeypatch.setenv("PARSER_LOG", str(tmp_path / "log"))
    return ParserLog(tmp_path / "log")


def test_files_that_break_the_parser_are_named_and_the_rest_is_mapped(repo, log, monkeypatch):
    monkeypatch.setattr(extractor, "BASE_SECONDS", 1.5)
    orders = ("crash", "hang", "print", "raise", "recurse")
    root = repo(TIDES + "".join(f"--- tides/{order}.py\n# {order}\n" for order in orders))

    index = cartographer.index_repo(root)

    assert {problem.path: problem.cause for problem in index.problems} == {
        "tides/crash.py": "parser crashed",
        "tides/hang.py": "parser timed out",
        "tides/raise.py": "parser crashed",
        "tides/recurse.py": "too deeply nested",
    }
    assert index.import_graph.has_edge("tides/cli.py", "tides/tables.py")
    assert "tides/print.py" in index.import_graph


def test_a_timeout_is_not_remembered(repo, log, monkeypatch):
    monkeypatch.setattr(extractor, "BASE_SECONDS", 1.5)
    root = repo(TIDES + "--- tides/slow.py\n# hang\n")
    assert cartographer.map_repo(root).coverage.skipped
    monkeypatch.setenv("PARSER_MENDED", "1")
    assert not cartographer.map_repo(root).coverage.skipped


def test_a_timeout_is_not_remembered_through_the_map_of_an_index(repo, log, monkeypatch):
    monkeypatch.setattr(extractor, "BASE_SECONDS", 1.5)
    root = repo(TIDES + "--- tides/slow.py\n# hang\n")
    assert cartographer.index_repo(root).map().coverage.skipped
    monkeypatch.setenv("PARSER_MENDED", "1")
    assert not cartographer.map_repo(root).coverage.skipped


def test_a_file_with_syntax_errors_is_mapped_and_reported(repo):
    index = cartographer.index_repo(repo("--- app.py\ndef whole():\n    pass\n\ndef broken(:\n"))
    assert [(problem.path, problem.cause) for problem in index.problems] == [
        ("app.py", "syntax errors")
    ]
    assert "app.py::whole" in index.call_graph


def test_only_new_text_is_parsed(repo, log):
    root = repo(TIDES)
    cartographer.index_repo(root)
    log.file.write_text("")
    (root / "tides/report.py").rename(root / "tides/text.py")
    (root / "tides/new.py").write_text("# new\n")

    cartographer.index_repo(root)

    assert log.first_lines() == ["# new"]


def test_the_map_parses_only_the_imports_of_tests(repo, log):
    root = repo(TIDES + "--- tests/test_more.py\n# whole test\nimport tides.tables\n")
    cartographer.map_repo(root)
    assert "# whole test" not in log.first_lines()
    assert "tests/test_report.py::test_row" in cartographer.index_repo(root).call_graph
    assert "# whole test" in log.first_lines()


def test_a_worker_that_cannot_start_is_one_error(repo, monkeypatch):
    monkeypatch.setattr(pool, "_BOOTSTRAP", "import missing_library")
    with pytest.raises(cartographer.CartographerError, match="cannot start a parser"):
        cartographer.map_repo(repo(TIDES))


def test_a_machine_that_refuses_processes_gets_fewer_workers_or_one_error(repo, monkeypatch):
    root = repo(TIDES + "".join(f"--- tides/m{n}.py\ndef f{n}(): ...\n{PADDING}" for n in range(5)))
    allowed = [pool.start_python]

    def start(*arguments):
        if not allowed:
            raise BlockingIOError("no more processes")
        return allowed.pop()(*arguments)

    monkeypatch.setattr(pool, "start_python", start)
    assert cartographer.map_repo(root, jobs=4).project.files == 9
    with pytest.raises(cartographer.CartographerError, match="no more processes"):
        cartographer.map_repo(root, cache=False)


def start_and_get_stuck(repo, log, **variables):
    """The command, once it has parsed a large file and is stuck on a small one."""
    root = repo(TIDES + "--- tides/slow.py\n# hang\n--- tides/big.py\n# big\n" + PADDING)
    command = [sys.executable, "-P", faulty_parser.__file__, "graph", "-C", root, "--jobs=1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores Ctrl-C, and would pass that on.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, env=environment(**variables), process_group=0, **pipes)
    signal.signal(signal.SIGINT, previous)
    wait_until(lambda: "# hang" in log.first_lines())
    return root, process


@on_linux
def test_ctrl_c_ends_the_run_and_its_workers_quietly(repo, log):
    _, process = start_and_get_stuck(repo, log)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate() == (b"", b"")
    assert process.returncode == 130
    assert not log.running_workers()


@on_linux
def test_a_killed_run_leaves_no_worker_and_the_next_resumes(repo, log, monkeypatch):
    root, process = start_and_get_stuck(repo, log, PARSER_SECONDS="2")
    (database,) = Path(os.environ["CARTOGRAPHER_CACHE"]).rglob("*.sqlite3")
    with closing(sqlite3.connect(database)) as cache:
        wait_until(lambda: cache.execute("SELECT key FROM entries").fetchall())
    process.kill()
    process.communicate()
    wait_until(lambda: not log.running_workers())
    log.file.write_text("")
    monkeypatch.setenv("PARSER_MENDED", "1")

    resumed = cartographer.index_repo(root).to_json()

    assert "# big" not in log.first_lines()
    assert resumed == cartographer.index_repo(root, cache=False).to_json()


CALLERS = {
    "no main guard": (
        "import multiprocessing as mp\n"
        "for method in mp.get_all_start_methods():\n"
        "    mp.set_start_method(method, force=True); work()"
    ),
    "thread": "import threading; threading.Thread(target=work).start()",
    "event loop, as in a notebook": "import asyncio\nasync def cell(): work()\nasyncio.run(cell())",
    "daemon process": (
        "import multiprocessing as mp\n"
        "if __name__ == '__main__':\n"
        "    for method in mp.get_all_start_methods():\n"
        "        child = mp.get_context(method).Process(target=work, daemon=True)\n"
        "        child.start(); child.join(); assert child.exitcode == 0"
    ),
}


@pytest.mark.parametrize("caller", CALLERS)
def test_any_caller_can_start_workers(repo, tmp_path, caller):
    script = tmp_path / "script.py"
    script.write_text(
        "import cartographer, sys\n"
        "def work(): print(len(cartographer.index_repo(sys.argv[1], cache=False).files))\n"
        + CALLERS[caller]
    )
    result = run(sys.executable, script, repo(TIDES))
    assert (result.stderr, set(result.stdout.split())) == (b"", {b"5"})


def test_many_workers_give_what_one_gives(repo):
    root = repo(TIDES + "".join(f"--- tides/m{n}.py\ndef f{n}(): ...\n{PADDING}" for n in range(5)))
    one, many = (run(*COMMAND, "graph", "-C", root, "--no-cache", "-j", n).stdout for n in (1, 4))
    assert one == many
    assert len(json.loads(one)["files"]) == 10


VERSION_1 = """
--- sys/fs/cgroup/cpu/cpu.cfs_quota_us
{quota}
--- sys/fs/cgroup/cpu/cpu.cfs_period_us
100000
"""


@pytest.mark.parametrize(
    ("system", "limit"),
    [
        ("--- sys/fs/cgroup/cpu.max\nmax 100000\n", 64),
        ("--- sys/fs/cgroup/cpu.max\n150000 100000\n", 2),
        ("--- proc/self/cgroup\n0::/a/b\n--- sys/fs/cgroup/a/cpu.max\n300000 100000\n", 3),
        (VERSION_1.format(quota=-1), 64),
        (VERSION_1.format(quota=50000), 1),
    ],
)
def test_the_default_number_of_workers_respects_a_container(tmp_path, monkeypatch, system, limit):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    assert usable_processors(write_repo(tmp_path, system)) == limit


def test_a_deleted_current_folder_does_not_matter(repo, tmp_path, monkeypatch):
    root = repo("--- app.py\ndef main(): ...\n")
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    monkeypatch.syspath_prepend("")
    (tmp_path / "gone").rmdir()
    assert cartographer.map_repo(root).project.files == 1
