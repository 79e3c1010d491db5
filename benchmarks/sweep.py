#!/usr/bin/env python3
"""Map many real projects, and check that nothing crashes and that nothing points nowhere."""

import argparse
import json
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corpus import BenchmarkError, Json, cartographer, find_project, pinned_projects, read_json

STANDARD_LIBRARY = "stdlib"
FAULTS_SHOWN = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="names in projects.json, stdlib, or ./folders")
    parser.add_argument("--language", help="the pinned projects in this language")
    options = parser.parse_args()
    pinned = pinned_projects(options.language)
    names = options.projects or [project["name"] for project in pinned]
    if not (options.projects or options.language):
        names.append(STANDARD_LIBRARY)
    if not names:
        parser.error(f"no pinned project is in {options.language}")

    failed = 0
    for name in names:
        try:
            summary, faults = check(name)
        except BenchmarkError as error:
            summary, faults = "did not finish", [str(error)]
        print(f"{name}: {'FAILED' if faults else 'ok'}, {summary}", flush=True)
        for fault in faults[:FAULTS_SHOWN]:
            print(f"    {fault}")
        failed += bool(faults)
    print(f"{len(names) - failed} passed, {failed} failed")
    return 1 if failed else 0


def check(name: str) -> tuple[str, list[str]]:
    if name == STANDARD_LIBRARY:
        repo, options = Path(sysconfig.get_path("stdlib")), ["--exclude", "site-packages"]
    else:
        repo, options = find_project(name), []
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, f"map.{suffix}") for suffix in ("json", "md", "html")]
        start = time.perf_counter()
        cartographer(repo, *options, *(word for file in outputs for word in ("-o", file)))
        seconds = time.perf_counter() - start
        onboarding = read_json(outputs[0])
    for record in records_in(onboarding):
        if isinstance(record.get("file"), int):  # A symbol's neighbours name a file by its index.
            record["file"] = onboarding["files"][record["file"]]["file"]
    graph = json.loads(cartographer("graph", "-C", repo, *options))
    places = [*places_in(onboarding), *places_in(graph), *edge_places(graph)]
    faults = [*loose_ends(graph), *unknown_symbols(onboarding, graph), *dead_links(repo, places)]
    faults += parser_faults(graph)
    counts = ", ".join(f"{len(graph[kind]):,} {kind}" for kind in ("files", "symbols", "calls"))
    return f"mapped in {seconds:.1f} s; {counts}", list(dict.fromkeys(faults))


def parser_faults(graph: Json) -> Iterator[str]:
    for problem in graph["problems"]:
        if problem["cause"] in ("parser crashed", "parser failed in part", "rule failed"):
            yield f"{problem['cause']}: {problem['path']}"


def loose_ends(graph: Json) -> Iterator[str]:
    ids = {symbol["id"] for symbol in graph["symbols"]}
    if len(ids) < len(graph["symbols"]):
        yield "two symbols share an id"
    for edge in graph["calls"]:
        for missing in {edge["caller"], edge["callee"]} - ids:
            yield f"calls: no symbol {missing}"
    paths = {file["path"] for file in graph["files"]}
    for edge in graph["imports"]:
        for missing in {edge["importer"], edge["imported"]} - paths:
            yield f"imports: no file {missing}"


def unknown_symbols(onboarding: Json, graph: Json) -> Iterator[str]:
    known = {(symbol["file"], symbol["name"]) for symbol in graph["symbols"]}
    # An entity names its model by id.
    known |= {(symbol["file"], symbol["id"]) for symbol in graph["symbols"]}
    for record in records_in(onboarding):
        if record.get("symbol") and (record["file"], record["symbol"]) not in known:
            yield f"map: no symbol {record['file']}::{record['symbol']}"


def dead_links(repo: Path, places: list[tuple[str, int]]) -> Iterator[str]:
    @cache
    def last_line(file: str) -> int:
        path = repo / file
        if not path.is_file():
            return 0
        return max(len(path.read_bytes().splitlines()), 1)

    return (f"no line {file}:{line}" for file, line in places if not 1 <= line <= last_line(file))


def places_in(data: Json) -> Iterator[tuple[str, int]]:
    for record in records_in(data):
        if record.get("file"):
            yield record["file"], record.get("line", 1)


def edge_places(graph: Json) -> Iterator[tuple[str, int]]:
    files = {symbol["id"]: symbol["file"] for symbol in graph["symbols"]}
    for edge in graph["calls"]:
        if edge["caller"] in files:
            yield files[edge["caller"]], edge["line"]
    for edge in graph["imports"]:
        yield edge["importer"], edge["line"]


def records_in(data: Any) -> Iterator[Json]:
    """Every object in a JSON value, at any depth."""
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from records_in(item)


if __name__ == "__main__":
    sys.exit(main())
