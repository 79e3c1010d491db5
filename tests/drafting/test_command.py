"""`cartographer draft` as a real process."""

import os
import subprocess

import pytest

from tests.drafting.scripts import (
    BREAKING,
    DONE,
    HARMLESS,
    IMPORTS,
    PLAN,
    PYTEST,
    RUN_TESTS,
    TASK,
    applied,
    is_running,
    replaces,
)
from tests.model_server import ModelServer
from tests.running import COMMAND, TIDES, environment, run, wait_until

pty = pytest.importorskip("pty")


def command(root, server, *options):
    return [*COMMAND, "draft", TASK, "-C", root, *server.options, *options]


def test_stdout_holds_only_the_patch_in_the_files_own_bytes(repo):
    root = repo(TIDES)
    (root / "notes.txt").write_bytes(b"caf\xe9\r\nold\r\n")
    with ModelServer(PLAN, replaces("notes.txt", "old", "new"), DONE) as server:
        result = run(*command(root, server, "--yes", "--test", IMPORTS))

    assert result.returncode == 0
    assert (applied(root, result.stdout) / "notes.txt").read_bytes() == b"caf\xe9\r\nnew\r\n"
    for words in (IMPORTS, "with your rights", "docker run", "notes.txt (+1 -1)", "Used "):
        assert words in result.stderr.decode()


def test_a_failing_patch_is_written_and_exits_1(tides, tmp_path):
    output = tmp_path / "change.patch"
    output.write_text("# Drafted with cartographer. Status: passing\n")
    with ModelServer(PLAN, BREAKING, otherwise=DONE) as server:
        result = run(*command(tides, server, "--yes", "--test", PYTEST, "-o", output))
    assert (result.returncode, result.stdout) == (1, b"")
    assert output.read_text().startswith("# Drafted with cartographer. Status: failing\ndiff")


@pytest.mark.parametrize(
    ("options", "code", "words", "requests"),
    [
        (["--test", "true"], 1, "no terminal", 1),
        (["--plan-only"], 0, "1. Give row a unit", 1),
        (["--dry-run"], 0, "Sent nothing", 0),
        (["--yes"], 2, "--yes needs --test", 0),
        (["--suggestion", "1"], 2, "either a task or", 0),
        (["--skill", "missing.md"], 2, "cannot read missing.md", 0),
        (["--test-timeout", "0"], 2, "above 0", 0),
        (["-o", "tides/cli.py"], 1, "not a drafted patch", 0),
    ],
)
def test_nothing_runs_without_consent_and_sound_options(tides, options, code, words, requests):
    with ModelServer(PLAN) as server:
        result = run(*command(tides, server, *options), cwd=tides)
    assert (result.returncode, len(server.requests)) == (code, requests)
    assert words in (result.stdout + result.stderr).decode()
    assert b"Running" not in result.stderr


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 1)])
def test_a_terminal_is_asked(tides, answer, code):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    with ModelServer(PLAN, HARMLESS, DONE) as server:
        result = subprocess.run(
            command(tides, server, "--test", IMPORTS),
            env=environment(),
            stdin=theirs,
            stderr=theirs,
            stdout=subprocess.PIPE,
        )
    os.close(ours)
    os.close(theirs)
    assert (result.returncode, result.stdout.startswith(b"# Drafted")) == (code, code == 0)


def test_a_killed_draft_leaves_nothing_behind_and_resumes(tides, tmp_path, scratch):
    hanging = tmp_path / "hanging"
    hang_once = f"test -e {hanging} || {{ echo $$ > {hanging}; exec sleep 600; }}"
    # Each run prints something else, as timings do.
    test = f"echo $$; if grep -q feet tides/cli.py; then {hang_once}; fi; {IMPORTS}"
    second = replaces("tides/cli.py", "one port", "one port in feet")

    with ModelServer(PLAN, HARMLESS, RUN_TESTS, second, RUN_TESTS, DONE) as server:
        words = command(tides, server, "--yes", "--test", test)
        with subprocess.Popen(words, env=environment(), stderr=subprocess.DEVNULL) as first:
            wait_until(lambda: hanging.exists() and hanging.read_text())
            first.kill()
        wait_until(lambda: not is_running(hanging.read_text().strip()))
        wait_until(lambda: not list(scratch.iterdir()))
        resumed = run(*words)

    assert (resumed.returncode, len(server.requests)) == (0, 6)
    assert b"reused 5 calls" in resumed.stderr
    assert b"as lines" in resumed.stdout and b"in feet" in resumed.stdout


def test_its_own_patch_and_trace_do_not_make_a_draft_pay_again(repo):
    root = repo(TIDES)
    options = ["--yes", "--test", f"echo $$; {IMPORTS}", "-o", "a.patch", "--trace", "calls.jsonl"]
    with ModelServer(PLAN, HARMLESS, RUN_TESTS, otherwise=DONE) as server:
        codes = [run(*command(root, server, *options), cwd=root).returncode for _ in range(2)]
    assert (codes, len(server.requests)) == ([0, 0], 4)


def test_a_draft_that_cannot_go_on_still_says_what_it_cost(tides):
    with ModelServer(PLAN) as server:
        result = run(*command(tides, server, "--yes", "--test", "no-such-runner"))
    assert (result.returncode, f"Used {server.billed:,} of".encode() in result.stderr) == (2, True)
