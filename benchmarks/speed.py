#!/usr/bin/env python3
"""Time the `cartographer` on PATH beside its peers, as whole processes, and print a table.

docs/evaluation.md describes the scenarios and the method.
"""

import argparse
import asyncio
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from itertools import product
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import NamedTuple

from corpus import CORPUS, BenchmarkError, Json, find_project, read_json, run
from mcp import Client, StdioServerParameters
from tools import PEERS, QUIET_PEERS, Tool, cartographer

PROJECTS = ["click", "django", "effect", "hugo", "cargo", "netty", "git"]
QUERIES = ["where", "explain", "trace"]
SCENARIOS = ["cold", "unchanged", "moved", "edited", "served", "diff", "cold-diff"]
SCENARIOS += [*QUERIES, "memory"]
DIFF = ["cartographer", "diff", "HEAD"]
TASK = "report a clear error when a configuration option has an invalid value"
SECONDS_BETWEEN_MEMORY_SAMPLES = 0.02
# No client asks in the very instant of an edit. This is too soon for the server to have seen it.
SECONDS_BEFORE_A_QUESTION = 0.05


def main() -> int:
    options = parse_options()
    peers = [PEERS[name](CORPUS / "peers" / name) for name in options.peers]
    repos = [find_project(name) for name in options.projects]
    columns = ["Project", "Scenario", "cartographer", *options.peers]
    if peers:
        columns.append("Best peer / cartographer")
    print(table_row(columns), table_row(["---"] * len(columns)), sep="\n")
    failed, ratios = False, defaultdict(list)
    for repo, copies in product(repos, options.copies):
        title = repo.name if copies == 1 else f"{copies} x {repo.name}"
        for scenario, results in compare(repo, copies, [cartographer(), *peers], options):
            print(table_row([title, scenario, *cells(scenario, results)]), flush=True)
            failed |= None in results
            if found := ratio(results):
                ratios[scenario].append(found)
    if len(repos) > 1 and ratios:
        print_ranges(ratios)
    print(f"\nMedians of {options.repeats} on {hardware()}.")
    return 1 if failed else 0


def parse_options() -> Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    option = parser.add_argument
    option("projects", nargs="*", default=PROJECTS, help="names in projects.json, or folders")
    option("--peers", nargs="*", choices=PEERS, default=["aider", "codegraph"])
    option("--scenarios", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    option("--repeats", type=int, default=3)
    option(
        "--copies", type=int, nargs="+", default=[1], help="copies of each project to map as one"
    )
    options = parser.parse_args()
    if min(options.repeats, *options.copies) < 1:
        parser.error("--repeats and --copies must be at least 1")
    return options


class Workspace:
    """One tool's own git repository and home folder, since the peers write into both."""

    def __init__(self, tool: Tool, source: Path, copies: int, folder: Path) -> None:
        self.tool, self.repo, self.home = tool, folder / "repo", folder / "home"
        self.is_warm = False
        for number in range(copies):
            copy_project(source, self.repo / f"copy{number}" if copies > 1 else self.repo, number)
        self.home.mkdir()
        git = ["git", "-c", "user.name=-", "-c", "user.email=-", "-c", "gc.auto=0"]
        self.run(*git, "init")
        self.run(*git, "add", "--all")
        if not run("git", "ls-files", cwd=self.repo):
            # Debian's copy of Linux ignores every file at its top.
            self.run(*git, "add", "--all", "--force")
        self.run(*git, "commit", "--message", "Start")

    @property
    def environment(self) -> dict[str, str]:
        return {
            **QUIET_PEERS,
            "HOME": str(self.home),
            "CARTOGRAPHER_CACHE": str(self.home / "cartographer"),
            "CARTOGRAPHER_MODEL": "",
            **{f"XDG_{kind}_HOME": str(self.home) for kind in ("CACHE", "CONFIG", "DATA")},
        }

    def run(self, *command: str | Path) -> float:
        """The seconds that a command takes."""
        start = time.perf_counter()
        run(*command, cwd=self.repo, env=self.environment)
        return time.perf_counter() - start

    def run_cold(self, *command: str) -> float:
        """By default, the tool's first run."""
        leavings = self.repo.glob(self.tool.leaves) if self.tool.leaves else []
        for folder in (self.home, *filter(Path.is_dir, leavings)):
            shutil.rmtree(folder)
        self.home.mkdir()
        seconds = self.run(*command or self.tool.first_run)
        self.is_warm = not command
        return seconds

    def warm_up(self) -> None:
        if not self.is_warm:
            self.run_cold()

    @cached_property
    def onboarding(self) -> Json:
        self.run("cartographer", ".", "-o", "../map.json")
        return read_json(self.repo / "../map.json")

    @cached_property
    def call(self) -> "Call":
        return find_call(self.repo, self.onboarding)


class Call(NamedTuple):
    file: str
    opening: bytes  # Its line, up to the end of the callee's name.

    def change(self, repo: Path) -> None:
        """Call another name, which is valid syntax in every language, and new each time."""
        file = repo / self.file
        file.write_bytes(file.read_bytes().replace(self.opening, self.opening + b"x", 1))


def find_call(repo: Path, onboarding: Json) -> Call:
    """The last call on the map's first path that spells its callee, or else one on a later path."""
    steps = [step for path in onboarding["paths"] for step in reversed(path["steps"])]
    for step in filter(itemgetter("called_at"), steps):
        file, number = itemgetter("file", "line")(step["called_at"])
        line = (repo / file).read_bytes().splitlines()[number - 1]
        name = re.escape(re.findall(r"\w+|$", step["symbol"].rpartition(".")[2])[0].encode())
        if name and (found := re.match(rb".*\b%b\b" % name, line)):
            return Call(file, b"\n" + found[0])
    raise BenchmarkError("the map has no call to change")


def copy_project(source: Path, target: Path, blank_lines: int) -> None:
    """Each copy's files end differently, so that no tool can parse them once for all copies."""

    def copy_file(original: str, copy: str) -> None:
        Path(copy).write_bytes(Path(original).read_bytes() + b"\n" * blank_lines)
        shutil.copymode(original, copy)

    shutil.copytree(source, target, True, shutil.ignore_patterns(".git"), copy_file)


def compare(
    repo: Path, copies: int, tools: list[Tool], options: Namespace
) -> Iterator[tuple[str, list[float | None]]]:
    """Each scenario's median for each tool, or None for a tool that failed."""
    with tempfile.TemporaryDirectory() as scratch:
        spaces = [Workspace(tool, repo, copies, Path(scratch, tool.name)) for tool in tools]
        ours = spaces[0]
        for scenario in options.scenarios:
            samples = {space: [] for space in spaces}
            # The tools take turns, so that a change in the machine's load meets them all.
            for space in spaces * options.repeats:
                try:
                    if space in samples:
                        samples[space].append(measure(scenario, space, ours))
                except BenchmarkError as error:
                    print(f"{space.tool.name} failed on {repo.name}: {error}", file=sys.stderr)
                    del samples[space]
            yield scenario, [median(samples[s]) if s in samples else None for s in spaces]


def measure(scenario: str, space: Workspace, ours: Workspace) -> float:
    if scenario == "cold-diff" and space is ours:
        ours.call.change(space.repo)
        return space.run_cold(*DIFF)
    if scenario in ("cold", "cold-diff"):
        return space.run_cold()
    if scenario == "memory":
        return peak_megabytes(space.run_cold)
    space.warm_up()
    if scenario == "served" and space is ours:
        return asyncio.run(first_answer_after_an_edit(space))
    if scenario == "diff" and space is ours:
        ours.call.change(space.repo)
        space.run(*DIFF)  # This puts the base into the cache.
        ours.call.change(space.repo)
        return space.run(*DIFF)
    if scenario in QUERIES and space is ours:
        query = ["cartographer", scenario, subject(scenario, ours.onboarding)]
        space.run(*query)  # The first query may fill caches that a map does not need.
        return space.run(*query)
    if scenario == "moved":
        # A new second line is valid in every language, and moves every definition in the file.
        file = space.repo / ours.call.file
        file.write_bytes(file.read_bytes().replace(b"\n", b"\n\n", 1))
    elif scenario in ("edited", "served", "diff"):
        ours.call.change(space.repo)
    # What a peer lacks is held against the time that it takes to bring its index up to date.
    return space.run(*space.tool.later_run)


async def first_answer_after_an_edit(space: Workspace) -> float:
    request = {"target": subject("explain", space.onboarding)}
    async with served(space.repo, space.environment) as client:
        await timed(client, "explain", request)
        space.call.change(space.repo)
        await asyncio.sleep(SECONDS_BEFORE_A_QUESTION)
        return await timed(client, "explain", request)


def served(repo: Path, environment: dict[str, str]) -> Client:
    arguments, variables = ["mcp", "-C", str(repo)], {**os.environ, **environment}
    return Client(StdioServerParameters(command="cartographer", args=arguments, env=variables))


async def timed(client: Client, tool: str, request: Json) -> float:
    started = time.perf_counter()
    result = await client.call_tool(tool, request)
    if result.is_error:
        raise BenchmarkError(f"{tool} failed: {result.content}")
    return time.perf_counter() - started


def subject(query: str, onboarding: Json) -> str:
    if query == "where":
        return TASK
    if query == "explain":
        return onboarding["core_files"][0]["file"]
    if not onboarding["paths"]:
        raise BenchmarkError("the map has no path to trace")
    start = onboarding["paths"][0]["steps"][0]
    return f"{start['file']}::{start['symbol']}"


def peak_megabytes(job: Callable[[], object]) -> float:
    """The most resident memory that the job's processes hold at one time."""
    peak = 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while wait([running], SECONDS_BETWEEN_MEMORY_SAMPLES).not_done:
            peak = max(peak, descendants_megabytes())
        running.result()
    return peak


def descendants_megabytes() -> float:
    children = defaultdict(list)
    for line in run("ps", "-A", "-o", "ppid=,pid=,rss=,comm=").splitlines():
        parent, process, kilobytes, *name = line.split()
        if name != ["ps"]:
            children[int(parent)].append((int(process), int(kilobytes)))

    def below(parent: int) -> int:
        return sum(kilobytes + below(process) for process, kilobytes in children[parent])

    return below(os.getpid()) / 1024


def cells(scenario: str, results: list[float | None]) -> list[str]:
    pattern = "{:,.0f} MB" if scenario == "memory" else "{:.2f} s"
    texts = ["failed" if result is None else pattern.format(result) for result in results]
    if len(results) > 1:
        texts.append(f"{found:.2f}x" if (found := ratio(results)) else "")
    return texts


def ratio(results: list[float | None]) -> float | None:
    """The best peer's figure over cartographer's."""
    ours, *peers = results
    best = min(filter(None, peers), default=None)
    return best / ours if best and ours else None


def print_ranges(ratios: dict[str, list[float]]) -> None:
    columns = ["Scenario", "Projects", "Lowest ratio", "Median", "Highest"]
    print("", table_row(columns), table_row(["---"] * len(columns)), sep="\n")
    for scenario, found in ratios.items():
        figures = (f"{pick(found):.2f}x" for pick in (min, median, max))
        print(table_row([scenario, str(len(found)), *figures]))


def table_row(texts: list[str]) -> str:
    return f"| {' | '.join(texts)} |"


def hardware() -> str:
    processor, cores = platform.machine(), os.cpu_count()
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                processor = line.partition(": ")[2]
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"{cores} cores of {processor}, {gigabytes:.0f} GiB, {software}"


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
