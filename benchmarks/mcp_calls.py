#!/usr/bin/env python3
"""Time the tools of `cartographer mcp` from the SDK's own client, on a copy of a project.

docs/mcp.md describes the method.
"""

import argparse
import asyncio
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from corpus import BenchmarkError, Json, find_project
from speed import SECONDS_BEFORE_A_QUESTION, TASK, find_call, hardware, served, table_row, timed

from cartographer import map_repo

TARGET_SECONDS = 0.1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", nargs="?", default="django", help="in projects.json, or ./DIR")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--pause", type=float, default=5, help="seconds before a later question")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        repo = shutil.copytree(find_project(options.project), Path(scratch, "repo"), symlinks=True)
        os.environ["CARTOGRAPHER_CACHE"] = f"{scratch}/cache"
        slowest = asyncio.run(measure(repo, options.repeats, options.pause))
    print(f"\nMedians of {options.repeats} on {hardware()}.")
    return 0 if slowest < TARGET_SECONDS else 1


async def measure(repo: Path, repeats: int, pause: float) -> float:
    """Print the table, and return the slowest tool's median."""
    onboarding = map_repo(repo, model=False)
    call, steps = find_call(repo, json.loads(onboarding.to_json())), onboarding.paths[0].steps
    first, last = (f"{step.file}::{step.symbol}" for step in (steps[0], steps[-1]))
    calls: dict[str, Json] = {
        "map": {},
        "where": {"task": TASK},
        "explain": {"target": last},
        "trace": {"start": first, "end": last},
        "trace onward": {"start": first},
        "read": {"path": steps[-1].file},
    }
    columns = ["Tool", "First call", "Warm", "Slowest warm", "After an edit", f"{pause:g} s after"]
    print(table_row(columns), table_row(["---"] * len(columns)), sep="\n")
    medians = []
    async with served(repo, {}) as client:
        for label, request in calls.items():
            tool = label.split()[0]
            opening, *warm = [await timed(client, tool, request) for _ in range(repeats + 1)]
            times = [opening, median(warm), max(warm)]
            for wait in (SECONDS_BEFORE_A_QUESTION, pause):
                call.change(repo)
                await asyncio.sleep(wait)
                times.append(await timed(client, tool, request))
            print(table_row([label, *(f"{1000 * each:,.0f} ms" for each in times)]), flush=True)
            medians.append(median(warm))
    return max(medians)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
