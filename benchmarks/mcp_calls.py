#!/usr/bin/env python3
"""Time the tools of `cartographer mcp` from the SDK's own client, on a copy of a project.

docs/mcp.md describes the method.
"""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from corpus import BenchmarkError, Json, find_project
from mcp import Client, StdioServerParameters
from speed import TASK, hardware, table_row

from cartographer import map_repo

TARGET_MILLISECONDS = 100


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", nargs="?", default="django", help="in projects.json, or ./DIR")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        repo = shutil.copytree(find_project(options.project), Path(scratch, "repo"), symlinks=True)
        os.environ["CARTOGRAPHER_CACHE"] = f"{scratch}/cache"
        slowest = asyncio.run(measure(repo, options.repeats))
    print(f"\nMedians of {options.repeats} on {hardware()}.")
    return 0 if slowest < TARGET_MILLISECONDS else 1


async def measure(repo: Path, repeats: int) -> float:
    """Print the table, and return the slowest tool's median."""
    steps = map_repo(repo, model=False).paths[0].steps
    first, last = (f"{step.file}::{step.symbol}" for step in (steps[0], steps[-1]))
    calls: dict[str, Json] = {
        "map": {},
        "where": {"task": TASK},
        "explain": {"target": last},
        "trace": {"start": first, "end": last},
        "trace onward": {"start": first},
        "read": {"path": steps[-1].file},
    }
    arguments = ["-m", "cartographer", "mcp", "-C", str(repo)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    columns = ["Tool", "First call", "Warm", "Slowest warm", "After an edit"]
    print(table_row(columns), table_row(["---"] * len(columns)), sep="\n")
    medians = []
    async with Client(server) as client:
        for label, request in calls.items():
            tool = label.split()[0]
            opening, *warm = [await timed(client, tool, request) for _ in range(repeats + 1)]
            with (repo / steps[-1].file).open("a") as file:
                file.write("\n")
            await asyncio.sleep(0.1)  # No client asks in the very instant of an edit.
            times = [opening, median(warm), max(warm), await timed(client, tool, request)]
            print(table_row([label, *(f"{each:,.0f} ms" for each in times)]), flush=True)
            medians.append(median(warm))
    return max(medians)


async def timed(client: Client, tool: str, request: Json) -> float:
    started = time.perf_counter()
    result = await client.call_tool(tool, request)
    if result.is_error:
        raise BenchmarkError(f"{tool} failed: {result.content}")
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
