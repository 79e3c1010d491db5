"""Map all the cases, as one repository, to every format with this Python's own cartographer.

That takes every language's data files and every template, so it fails if the package lacks one.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from cartographer import languages, rendering

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"
write_case = runpy.run_path(str(BENCHMARKS / "check_cases.py"))["write_case"]

with tempfile.TemporaryDirectory() as scratch:
    for file in BENCHMARKS.glob("cases/*.json"):
        write_case(json.loads(file.read_bytes()), Path(scratch, "repo", file.stem))
    outputs = [f"map{suffix}" for suffix in rendering.FORMATS]
    options = [word for output in outputs for word in ("-o", output)]
    command = Path(sys.executable).with_name("cartographer")
    subprocess.run([command, "repo", *options], cwd=scratch, check=True)
    if empty := [output for output in outputs if not Path(scratch, output).stat().st_size]:
        sys.exit(f"Nothing was written to {', '.join(empty)}")
    graph = json.loads(subprocess.check_output([command, "graph", "-C", "repo"], cwd=scratch))

folder_of = {file["path"]: languages.TABLE[file["language"]].folder for file in graph["files"]}
indexed = {folder_of[symbol["file"]] for symbol in graph["symbols"] if symbol["kind"] != "module"}
if missing := sorted({row.folder for row in languages.TABLE.values()} - indexed):
    sys.exit(f"No symbols were found in {', '.join(missing)}")
print(f"Mapped {', '.join(sorted(indexed))} to {', '.join(outputs)}")
