#!/usr/bin/env python3
"""Score the choice of core files beside two baselines, and with each project left out of the fit.

docs/ranking.md describes the rows. This reads the analysis directly, so run it from a checkout.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np
from corpus import BENCHMARKS, CORPUS, BenchmarkError, Json, fetch, read_json, select
from numpy.typing import NDArray

from cartographer.analysis import Codebase
from cartographer.analysis.centrality import FILE_POWERS, best_first, file_factors, rank
from cartographer.analysis.core import choose_core_files
from cartographer.analysis.entries import find_entries
from cartographer.analysis.pagerank import pagerank
from cartographer.analysis.paths import trace_paths
from cartographer.api.pipeline import Pipeline

TOP = 10
# The fit is convex, and these settle it. The penalty keeps the powers finite.
FIT_ROUNDS = 2000
FIT_STEP = 0.1
FIT_PENALTY = 0.02

Numbers = NDArray[np.float64]


class Project(NamedTuple):
    label: Json
    files: list[str]
    factors: Numbers  # A row for each file, with the logarithm of each factor.
    choices: dict[str, list[str]]  # The files in the order that each method gives them.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only projects whose names start like this")
    labels = map(read_json, sorted((BENCHMARKS / "labels").glob("*.json")))
    projects = [measure(label) for label in select(labels, parser.parse_args().names)]
    for project in projects if len(projects) > 1 else ():
        powers = fit([other for other in projects if other is not project])
        scores = dict(zip(project.files, np.exp(project.factors @ powers), strict=True))
        project.choices["left out of the fit"] = list(best_first(scores))

    print(f"{'':<20} recall precision")
    for method in projects[0].choices:
        recalls, precisions = zip(
            *(score(p.label, p.choices[method]) for p in projects), strict=True
        )
        print(f"{method:<20} {mean(recalls):>6.3f} {mean(precisions):>9.3f}")
    return 0


def measure(label: Json) -> Project:
    pipeline = Pipeline(fetch(label, CORPUS / "maps"))
    codebase = pipeline.knowledge.codebase
    entries = find_entries(codebase)
    ranking = rank(codebase, entries)
    paths = trace_paths(codebase, entries, ranking, pipeline.words)
    core = choose_core_files(codebase, ranking, entries, paths, pipeline.words)
    on_path = {step.file for path in paths for step in path.steps}
    factors = file_factors(codebase, ranking.symbols)
    rows = [
        [*(np.log(own[name] or sys.float_info.epsilon) for name in FILE_POWERS), file in on_path]
        for file, own in factors.items()
    ]
    choices = {
        "plain PageRank": list(best_first(plain_pagerank(codebase))),
        "line count": list(best_first({f.path: f.lines for f in codebase.subject.values()})),
        "cartographer": [each.file for each in core],
    }
    return Project(label, list(factors), np.array(rows), choices)


def plain_pagerank(codebase: Codebase) -> Mapping[str, float]:
    """PageRank from each source file to the files that it uses."""
    uses = {
        file: dict.fromkeys(sorted(codebase.files_used_by[file]), 1) for file in codebase.subject
    }
    anywhere = dict.fromkeys(codebase.subject, 1)
    return pagerank(uses, anywhere)


def fit(projects: Sequence[Project]) -> Numbers:
    """The powers under which each core file is likeliest to beat all the unlabelled files."""
    contests = []
    for label, files, factors, _ in projects:
        unlabelled = ~np.isin(files, [*label["core"], *label["also_fine"]])
        contests.append((factors[np.isin(files, label["core"])], factors[unlabelled]))
    powers = np.zeros(projects[0].factors.shape[1])
    for _ in range(FIT_ROUNDS):
        slope = -FIT_PENALTY * powers
        for core, others in contests:
            field = np.logaddexp.reduce(others @ powers)
            rival = np.exp(others @ powers - field) @ others
            losing = np.exp(field - np.logaddexp(field, core @ powers))
            slope += losing @ (core - rival) / len(core)
        powers += FIT_STEP * slope
    return powers


def score(label: Json, files: Sequence[str]) -> tuple[float, float]:
    top, core = set(files[:TOP]), set(label["core"])
    return len(top & core) / len(core), len(top & {*core, *label["also_fine"]}) / TOP


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
