#!/usr/bin/env python3
"""Compare each language's speed of lowering with that of its grammar's bare parse.

The parses that lowering asks for are recorded and replayed alone, so that both figures are for the
same bytes in the same grammars, even where one file holds several languages.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

from corpus import BenchmarkError, find_project, pinned_projects

from cartographer import languages, sources
from cartographer.languages import syntax
from cartographer.sources.inventory import take_inventory

# Enough for a steady figure in a few seconds.
MOST_FILES = 600
REPEATS = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    pinned = [language for language in languages.TABLE if pinned_projects(language)]
    parser.add_argument("languages", nargs="*", default=pinned)
    parser.add_argument("--projects", nargs="+", help="names in projects.json, or ./folders")
    parser.add_argument("--min", type=float, default=0.25, help="fail below this share")
    options = parser.parse_args()
    if unknown := sorted(set(options.languages) - set(languages.TABLE)):
        parser.error(f"not a supported language: {', '.join(unknown)}")

    print("| Language | Files | MB | Bare parse, MB/s | Parse and lower, MB/s | Share |")
    print("| --- | --- | --- | --- | --- | --- |")
    shares = []
    for language in options.languages:
        names = options.projects or [project["name"] for project in pinned_projects(language)]
        files = sample_files(language, [find_project(name) for name in names])
        parsing, lowering = time_language(language, files)
        megabytes = sum(len(text.encode()) for _, text in files) / 1e6
        shares.append(parsing / lowering)
        speeds = f"{megabytes / parsing:.1f} | {megabytes / lowering:.1f}"
        print(f"| {language} | {len(files)} | {megabytes:.1f} | {speeds} | {shares[-1]:.2f} |")
    return 1 if min(shares) < options.min else 0


def sample_files(language: str, repos: list[Path]) -> list[tuple[str, str]]:
    """The suffix and text of source files, spread evenly over the repositories' own code."""
    found = []
    for repo in repos:
        tree = sources.open_tree(repo)
        settings = sources.read_settings(tree)
        files = take_inventory(tree, settings, languages.Conventions()).files
        found += [(tree, f.path) for f in files if f.language == language and f.role == "source"]
    if not found:
        raise BenchmarkError(f"found no source in {language}")
    stride = len(found) // MOST_FILES + 1
    return [(Path(path).suffix, tree.read(path)) for tree, path in found[::stride]]


def time_language(language: str, files: list[tuple[str, str]]) -> tuple[float, float]:
    """The seconds of CPU that parsing alone takes, and those that lowering takes with it."""
    lower = languages.load(language).lower

    def lower_all() -> None:
        for suffix, text in files:
            lower(suffix, text)

    parses = parses_made_by(lower_all)

    def parse_all() -> None:
        for arguments in parses:
            syntax.parse(*arguments)

    timings = [(cpu_seconds(parse_all), cpu_seconds(lower_all)) for _ in range(REPEATS)]
    parsing, lowering = map(min, zip(*timings, strict=True))
    return parsing, lowering


def parses_made_by(job: Callable[[], None]) -> list[tuple]:
    """The arguments of each call to `syntax.parse`, however the caller imported it."""
    parses, code = [], syntax.parse.__code__

    def watch(frame, event, _):
        if frame.f_code is code:
            parses.append(tuple(map(frame.f_locals.get, code.co_varnames[: code.co_argcount])))

    sys.settrace(watch)
    try:
        job()
    finally:
        sys.settrace(None)
    return parses


def cpu_seconds(job: Callable[[], None]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
