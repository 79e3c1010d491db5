"""A small project, and real processes, for the tests that run the whole pipeline."""

import os
import subprocess
import sys
import time
from pathlib import Path

import cartographer

TIDES = '''
--- pyproject.toml
[project]
name = "tides"
description = "Tide tables for small harbours."

[project.scripts]
tides = "tides.cli:main"
--- tides/__init__.py
--- tides/cli.py
"""The command line."""

import sys

from tides.report import render
from tides.tables import Table


def main():
    """Print the tides of one port."""
    table = Table(sys.argv[1])
    print(render(table.heights()))
--- tides/tables.py
"""Heights of the water."""


class Table:
    """One port's tides."""

    def __init__(self, port):
        self.port = port

    def heights(self):
        return [self.height(hour) for hour in range(24)]

    def height(self, hour):
        return len(self.port) * hour
--- tides/report.py
"""Tables as text."""


def render(heights):
    return "\\n".join(row(height) for height in heights)


def row(height):
    return f"{height} m"
--- tests/test_report.py
from tides.report import row


def test_row():
    assert row(1) == "1 m"
'''

COMMAND = [sys.executable, "-P", "-m", "cartographer"]


def environment(**changes):
    """This process's environment, in which a child imports the same cartographer."""
    home = Path(cartographer.__file__).parent.parent
    return {**os.environ, "PYTHONPATH": str(home), **changes}


def run(*command, cwd=None, **variables):
    """The finished process, with its output as bytes."""
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(**variables),
        input=b"",
        capture_output=True,
    )


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Work")
    return folder


def contents(folder):
    """Every file beneath a folder, with its bytes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_running(pid):
    try:
        return "zombie" not in Path("/proc", pid, "status").read_text()
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
