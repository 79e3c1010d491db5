#!/usr/bin/env python3
"""Time each request through the command, the API and MCP, on copies of some projects.

docs/evaluation.md describes the method.
"""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from corpus import BenchmarkError, Json, find_project
from speed import TASK, Workspace, hardware, served, subject, table_row, timed
from tools import cartographer

from cartographer import Index, index_repo


class Request(NamedTuple):
    """One thing that a user asks for, as each interface spells it."""

    words: list[str]
    call: Callable[[Index], object]
    arguments: Json | None  # Of the MCP tool that has the request's name, if there is one.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("projects", nargs="+", help="names in projects.json, or folders")
    columns = ["Project", "Request", "Command", "API", "MCP"]
    repos = [find_project(name) for name in parser.parse_args().projects]
    print(table_row(columns), table_row(["---"] * len(columns)), sep="\n")
    for repo in repos:
        with tempfile.TemporaryDirectory() as scratch:
            measure(repo, Path(scratch))
    print(f"\nSeconds for the first time, and for the second, on {hardware()}.")
    return 0


def measure(repo: Path, scratch: Path) -> None:
    space = Workspace(cartographer(), repo, 1, scratch)
    os.environ["CARTOGRAPHER_CACHE"] = cache = space.environment["CARTOGRAPHER_CACHE"]
    space.call.change(space.repo)  # This gives `diff` something to report.
    space.run("cartographer", ".", "-o", "../map.json")
    mapped = shutil.copytree(cache, scratch / "mapped")
    for name, request in requests(space.onboarding).items():
        cells = []
        for interface in (by_command, by_api, by_mcp):
            shutil.rmtree(cache)
            shutil.copytree(mapped, cache)
            cells.append(" / ".join(f"{each:.2f}" for each in interface(space, name, request)))
        print(table_row([repo.name, name, *cells]), flush=True)


def requests(onboarding: Json) -> dict[str, Request]:
    file, start = subject("explain", onboarding), subject("trace", onboarding)
    return {
        "page": Request([".", "-o", "../map.html"], lambda index: index.map().to_html(), None),
        "map": Request(["."], lambda index: index.map().to_markdown(), {}),
        "where": Request(["where", TASK], lambda index: index.where(TASK), {"task": TASK}),
        "explain": Request(["explain", file], lambda index: index.explain(file), {"target": file}),
        "trace": Request(["trace", start], lambda index: index.trace(start), {"start": start}),
        "routes": Request(["routes"], Index.routes, {}),
        "diff": Request(["diff", "HEAD"], lambda index: index.diff("HEAD"), {"range": "HEAD"}),
        "graph": Request(["graph"], Index.to_json, None),
    }


def by_command(space: Workspace, name: str, request: Request) -> list[float]:
    return [space.run("cartographer", *request.words) for _ in range(2)]


def by_api(space: Workspace, name: str, request: Request) -> list[float]:
    start = time.perf_counter()
    index = index_repo(space.repo)
    request.call(index)
    middle = time.perf_counter()
    request.call(index)
    return [middle - start, time.perf_counter() - middle]


def by_mcp(space: Workspace, name: str, request: Request) -> list[float]:
    async def twice(arguments: Json) -> list[float]:
        async with served(space.repo, space.environment) as client:
            return [await timed(client, name, arguments) for _ in range(2)]

    return [] if request.arguments is None else asyncio.run(twice(request.arguments))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
