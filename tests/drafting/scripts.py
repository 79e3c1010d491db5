"""What the scripted model says, and how a draft is run against it."""

import shlex
import shutil
import subprocess
import sys

import cartographer
from tests.model_server import ModelServer, calls, says

PYTHON = shlex.quote(sys.executable)
PYTEST = f"{PYTHON} -m pytest -q"
# Much quicker than pytest, for the tests that are not about the tests.
IMPORTS = f"{PYTHON} -c 'import tides.cli'"

TASK = "Let the report show heights in feet"
STEPS = ["Give row a unit", "Pass it on from main"]
PLAN = says({"files": ["tides/report.py", "tides/cli.py"], "steps": STEPS, "check": "test_row"})
DONE = says({"summary": "All tests pass."})
RUN_TESTS = calls("run_tests")


def replaces(path, old, new, step=1):
    return calls("replace", path=path, old=old, new=new, step=step)


HARMLESS = replaces("tides/report.py", "Tables as text", "Tables as lines")
BREAKING = replaces("tides/report.py", "} m", "} ft")


def drafted(root, *script, test=IMPORTS, otherwise=DONE, settings=None, **options):
    """The draft, and the server with its requests. The script follows the plan."""
    with ModelServer(PLAN, *script, otherwise=otherwise) as server:
        draft = cartographer.index_repo(root).draft(
            TASK, model=server.model(**settings or {}), confirm=bool, test=test, **options
        )
    return draft, server


def results(server):
    """The result of each call in the last request."""
    messages = server.requests[-1]["messages"]
    return [message["content"] for message in messages if message["role"] == "tool"]


def applied(root, patch, inside="."):
    """A copy of the folder, with the patch applied."""
    twin = shutil.copytree(root, root.with_name("applied"), symlinks=True)
    subprocess.run(["git", "apply"], cwd=twin / inside, input=patch, check=True)
    return twin


def snapshot(root):
    """Every entry with its time and mode, and every file's bytes."""
    return {
        path: (path.lstat().st_mtime_ns, path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in root.rglob("*")
    }


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")
