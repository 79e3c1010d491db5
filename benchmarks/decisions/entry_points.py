"""Where execution starts. A labelled entry point should beat all but those labelled before it."""

from labelled import Project
from regression import Contest, Metrics, Trial

from cartographer.analysis.entries.features import find_candidates
from cartographer.analysis.entries.selection import select
from cartographer.analysis.scoring import Scorer

USES_SWEEP = True


def trial(project: Project) -> Trial | None:
    codebase = project.codebase
    candidates = find_candidates(codebase)
    # An application's labels name only files.
    labels = [{"file": e} if isinstance(e, str) else e for e in project.label["entrypoints"]]
    files = {label["file"] for label in labels}
    if files.isdisjoint(codebase.subject):
        return None

    contests = []
    for place, label in enumerate(labels, 1):
        settled = {each["file"] for each in labels[:place]}
        wrong = [features for entry, features in candidates if entry.symbol.file not in settled]
        own = [
            (entry, features)
            for entry, features in candidates
            if entry.symbol.file == label["file"]
            and (entry.kind != "api" or entry.name.endswith(label.get("symbol") or "/"))
        ]
        right = sorted(own, key=lambda pair: -len(pair[0].handlers))[:1]
        contests.append(Contest([features for _, features in right], wrong, weight=1 / place**2))

    def judge(scorer: Scorer) -> Metrics:
        chosen = [entry.symbol.file for entry in select(codebase, candidates, scorer)]
        top = list(dict.fromkeys(chosen))[:5]
        return {
            "entry_first": float(not files.isdisjoint(top[:1])),
            "entry_recall": len(files.intersection(top)) / len(files),
        }

    return Trial(contests, judge)
