"""Which tests a change concerns. The answers are the tests that real commits edited.

Linking an application at each commit would take too long, so the labelled commit's graph stands
in, with its imports. The tests' text is read from before each commit, and so lacks its edits.
"""

from collections.abc import Mapping
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import clones
from labelled import Project
from msgspec.structs import replace
from regression import Contest, Metrics, Trial

from cartographer.analysis import Codebase
from cartographer.analysis.diff import Side
from cartographer.analysis.diff.symbols import edited_symbols, vocabulary
from cartographer.analysis.scoring import Features, Scorer
from cartographer.analysis.testing.finder import TestFinder
from cartographer.analysis.testing.mentions import collect_mentions
from cartographer.api.pipeline import Pipeline
from cartographer.languages.tokens import tokens_of
from cartographer.records.graph import Symbol
from cartographer.records.settings import Settings
from cartographer.records.tokens import Token
from cartographer.sources.revisions import open_commit, open_objects
from cartographer.wording import Wording

PENALTY = 0.03
MOST_CHANGES = 30


def trial(project: Project) -> Trial | None:
    if project.kind != "application":
        return None
    changes = clones.tested_changes(project.name, project.label["commit"], MOST_CHANGES)
    reviews = [
        (_candidates(project, commit, sources), tests)
        for commit, sources, tests in changes
        if sources | tests <= project.codebase.files.keys()
    ]
    # The answers never name tests inside source files, so none of those is known to be wrong.
    contests = [
        Contest(
            [features for test, features in found.items() if test in right],
            [
                features
                for test, features in found.items()
                if test not in right and project.codebase.files[test].role == "test"
            ],
        )
        for found, right in reviews
    ]

    def judge(scorer: Scorer) -> Metrics:
        ranked = [(list(scorer.rank(found)), right) for found, right in reviews]
        return {
            f"top{n}": mean(float(not right.isdisjoint(tests[:n])) for tests, right in ranked)
            for n in (1, 3)
        }

    return Trial(contests, judge) if reviews else None


def _candidates(project: Project, commit: str, sources: set[str]) -> Mapping[str, Features]:
    with TemporaryDirectory() as old, TemporaryDirectory() as new:
        base = _side(project.name, f"{commit}~", sources, Path(old))
        head = _side(project.name, commit, sources, Path(new))
        edits = edited_symbols(base, head, sorted(sources))
    symbols = [_counterpart(project.codebase, edit.symbol) for edit in edits]
    words, graph, clone = vocabulary(edits), project.codebase.graph, clones.folder_of(project.name)
    with open_objects(clone) as objects:
        tree = open_commit(clone, f"{commit}~", Settings(), objects)
        imports = tuple(replace(edge, line=1) for edge in graph.imports if edge.importer in tree)
        codebase = Codebase(replace(graph, imports=imports), tree)
        finder = TestFinder(codebase, collect_mentions(codebase, words), Wording())
        return finder.candidates(symbols, words)


def _side(name: str, commit: str, paths: set[str], folder: Path) -> Side:
    clones.export_files(name, commit, paths, folder)
    codebase = Pipeline(folder, jobs=1, cache=False).knowledge.codebase

    def tokens(path: str) -> list[Token]:
        return tokens_of(path, codebase.files[path].language, codebase.text(path))

    return Side(codebase, tokens, lambda: None)


def _counterpart(codebase: Codebase, symbol: Symbol) -> Symbol:
    """The symbol of that name, or else what held it."""
    own = codebase.symbols_in[symbol.file]
    by_name = {each.name: each for each in reversed(own)}
    return by_name.get(symbol.name) or by_name.get(symbol.name.rpartition(".")[0], own[0])
