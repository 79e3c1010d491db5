"""Which file a short task belongs in. The tasks are commit subjects, asked at an earlier commit."""

from pathlib import Path
from statistics import mean

import clones
from labelled import GRAPHS, Project
from regression import Contest, Metrics, Trial

from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.scoring import rank_files
from cartographer.analysis.queries.search import index_subjects
from cartographer.analysis.queries.task import read_task
from cartographer.analysis.scoring import Scorer
from cartographer.records.commits import Commit, Log
from cartographer.records.settings import Settings
from cartographer.wording import Wording

PENALTY = 0.03
MOST_TICKETS = 60


class Earlier(Project):
    @property
    def _stored(self) -> Path:
        return GRAPHS / f"{self.name}-earlier.msgpack"


def trial(project: Project) -> Trial | None:
    if project.kind != "application":
        return None
    base, tickets = clones.changes(project.name, project.label["commit"], MOST_TICKETS)
    if not tickets:
        return None
    codebase = Earlier({**project.label, "commit": base}, project.kind).codebase
    knowledge = Knowledge(codebase, Settings(), Wording(), lambda _, compute: compute())
    log = Log(tuple(Commit("", *entry) for entry in clones.past(project.name, base)))
    index = knowledge.search_index
    rounds = {
        suffix: [
            ({c.file: c.features for c in rank_files(knowledge, read_task(text), past)[0]}, right)
            for text, right in tickets
        ]
        for suffix, past in (("", None), ("_history", index_subjects(index, log)))
    }
    # The answers name only source files, so no other kind is known to be wrong.
    source = {path for path, kind in zip(index.files, index.kinds, strict=True) if kind == "source"}
    contests = [
        Contest(
            [features for path, features in found.items() if path in right],
            [features for path, features in found.items() if path in source and path not in right],
        )
        for asked in rounds.values()
        for found, right in asked
    ]

    def judge(scorer: Scorer) -> Metrics:
        metrics = {}
        for suffix, asked in rounds.items():
            ranked = [(list(scorer.rank(found)), right) for found, right in asked]
            for n in (1, 3, 5):
                hits = (not right.isdisjoint(files[:n]) for files, right in ranked)
                metrics[f"top{n}{suffix}"] = mean(map(float, hits))
        return metrics

    return Trial(contests, judge)
