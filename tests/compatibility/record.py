"""Has a released version write the fixtures: python -m tests.compatibility.record COMMAND FOLDER"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.model_server import ModelServer, calls, says
from tests.narration.narrators import writing
from tests.running import TIDES, commit
from tests.support import write_repo

PROJECT = f'''{TIDES}--- tides/web.py
"""The tables over HTTP."""

from flask import Flask

from tides.report import render
from tides.tables import Table

app = Flask(__name__)


@app.route("/ports/<port>")
def show(port):
    # TODO: Reject a port that is unknown.
    return render(Table(port).heights())
--- tides/broken.py
def broken(:
--- tides/draft.py
--- tests/harbour.py
--- NOTES.md
Heights are in metres.
'''
SETTINGS = """\
include = ["tests/harbour.py"]
exclude = ["draft.py"]
focus = "tides"
entrypoints = ["tides/tables.py::Table.heights"]
language = "zh"
notes = "NOTES.md"
"""
CITED = [{"file": "tides/tables.py", "line": 14}]
ASKING = [
    calls("read", path="tables.py", start=13),
    says({"found": True, "text": "`Table.height` multiplies.", "citations": CITED}),
]


def record(command, folder, scratch):
    root = commit(write_repo(scratch / "tides", PROJECT))
    environment = {**os.environ, "CARTOGRAPHER_CACHE": str(scratch / "cache"), "PYTHONPATH": ""}

    def run(*words):
        subprocess.run([command, *words], cwd=root, env=environment, check=True)

    def write(name, *options):
        run("-o", name, *options)
        shutil.move(root / name, folder / name)

    write("map.md")
    write("shortened.md", "--budget=200")
    write("chinese.md", "--language=zh")
    with ModelServer(*ASKING, otherwise=writing()) as server:
        run("ask", "How is the height computed?", *server.options)
        write("map.json", "--history", *server.options)
    for place in (root, folder):
        (place / "cartographer.toml").write_text(SETTINGS)
    write("with-settings.json")

    replies = shutil.ignore_patterns(".gitignore")
    shutil.copytree(scratch / "cache/replies-1", folder / "replies-1", ignore=replies)
    sent = {"base_url": server.url, "requests": server.requests}
    (folder / "requests.json").write_text(json.dumps(sent, indent=1) + "\n")


if __name__ == "__main__":
    destination = Path(sys.argv[2]).absolute()
    destination.mkdir()
    with TemporaryDirectory() as temporary:
        record(sys.argv[1], destination, Path(temporary))
