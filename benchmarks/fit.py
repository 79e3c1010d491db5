#!/usr/bin/env python3
"""Fit one decision's weights to the labelled projects, and judge them by cross-validation.

A decision is a module in decisions/ with `trial(project) -> Trial | None`, and optionally its own
`PENALTY` and `USES_SWEEP`. docs/scoring.md describes the method.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from statistics import mean

from corpus import BENCHMARKS, BenchmarkError
from labelled import Project, labelled_projects
from regression import Metrics, Table, Trial

from cartographer.analysis.scoring import Scorer, scorer

WEIGHTS = BENCHMARKS.parent / "src/cartographer/analysis/scoring/weights.toml"
FOLDS = 5
PENALTY = 0.3


class Study:
    def __init__(self, trials: dict[Project, Trial], penalty: float) -> None:
        self._trials = trials
        self._penalty = penalty
        self._table = Table([trial.contests for trial in trials.values()])
        self.features = self._table.names

    def fit(self, features: Sequence[str]) -> Scorer:
        return self._table.fit(range(len(self._trials)), features, self._penalty)

    def cross_validate(self, features: Sequence[str]) -> dict[Project, Metrics]:
        """Each project's metrics under weights that were fitted without it."""
        indexes = range(len(self._trials))
        scorers = [
            self._table.fit([i for i in indexes if i % FOLDS != fold], features, self._penalty)
            for fold in range(FOLDS)
        ]
        return self.judge([scorers[index % FOLDS] for index in indexes])

    def judge(self, scorers: Sequence[Scorer]) -> dict[Project, Metrics]:
        pairs = enumerate(zip(self._trials.items(), scorers, strict=True))
        return {
            project: trial.judge(own) | {"loss": self._table.loss(index, own)}
            for index, ((project, trial), own) in pairs
        }


def main() -> None:
    options = parse_arguments()
    decision = import_module(f"decisions.{options.decision}")
    projects = labelled_projects(options.names, sweep=getattr(decision, "USES_SWEEP", False))
    for project in projects if options.relink else ():
        project.link()
    trials = {each: trial for each in projects if (trial := decision.trial(each))}
    if not trials:
        raise BenchmarkError("no labelled project has that name and this decision")
    study = Study(trials, options.penalty or getattr(decision, "PENALTY", PENALTY))
    features = [name for name in study.features if name not in options.without]

    results = study.cross_validate(features)
    for project, metrics in results.items() if options.each else ():
        print(f"{project.name:<32} {show(metrics)}")
    report("stored weights", study.judge([scorer(options.decision)] * len(trials)))
    report("cross-validated", results)
    fitted = study.fit(features)
    overall = means(results.values())
    for name in sorted(features, key=lambda name: -fitted.weights[name]):
        line = f"{name:<28} {fitted.weights[name]:+.2f}"
        if options.ablate:
            rest = [other for other in features if other != name]
            without = means(study.cross_validate(rest).values())
            line += "  without it: " + show({k: v - overall[k] for k, v in without.items()}, "+")
        print(line)
    if options.write:
        write(options.decision, fitted)


def parse_arguments() -> argparse.Namespace:
    decisions = sorted(path.stem for path in (BENCHMARKS / "decisions").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decision", choices=decisions)
    parser.add_argument("names", nargs="*", help="only these projects, or application or library")
    parser.add_argument("--each", action="store_true", help="show every project's metrics")
    parser.add_argument("--ablate", action="store_true", help="refit without each feature in turn")
    parser.add_argument("--without", nargs="+", default=[], metavar="FEATURE")
    parser.add_argument("--penalty", type=float, help="the strength of the L2 penalty")
    parser.add_argument("--relink", action="store_true", help="renew the kept graphs first")
    parser.add_argument("--write", action="store_true", help="store the weights in weights.toml")
    return parser.parse_args()


def report(title: str, results: dict[Project, Metrics]) -> None:
    for kind in sorted({project.kind for project in results}):
        rows = [metrics for project, metrics in results.items() if project.kind == kind]
        print(f"{title}, {kind} ({len(rows)}): {show(means(rows))}")


def means(rows: Iterable[Metrics]) -> Metrics:
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: mean(row[name] for row in rows if name in row) for name in names}


def show(metrics: Metrics, sign: str = "") -> str:
    return " ".join(f"{name}={value:{sign}.3f}" for name, value in metrics.items())


def write(decision: str, fitted: Scorer) -> None:
    """Replaces the decision's table, and leaves every other line as it is."""
    rows = "".join(f"{name} = {weight}\n" for name, weight in sorted(fitted.weights.items()))
    table = re.compile(rf"^\[{decision}\]\n(?:.+\n)*", re.MULTILINE)
    WEIGHTS.write_text(table.sub(f"[{decision}]\n{rows}", WEIGHTS.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
