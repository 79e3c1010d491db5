"""Which steps a path keeps: a label's own, and those on the way to them. Fit `calls` first."""

from labelled import Project
from regression import Contest, Metrics, Trial

from cartographer.analysis.paths.tracer import MOST_STEPS, Tracer
from cartographer.analysis.scoring import Scorer
from decisions._stories import average, overlap, stories, symbols_at

PENALTY = 0.005


def trial(project: Project) -> Trial:
    codebase = project.codebase
    tracer = Tracer(codebase, project.ranking)
    contests, trees = [], []
    for story in stories(project):
        starts = symbols_at(codebase, story.onward[0])
        if not starts:
            continue
        start = max(starts, key=lambda symbol: tracer.hops.outlooks.of(symbol.id).work)
        root, *branches = candidates = tracer.candidates(start)
        wanted = {each.id for step in story.onward[1:] for each in symbols_at(codebase, step)}
        right = {step for each in branches if each.symbol.id in wanted for step in each.lineage()}
        trees.append((story, candidates))
        for each in branches if root in right else ():
            sides = [candidates[each]], [{}]
            contests.append(Contest(*sides) if each in right else Contest(*reversed(sides)))

    def judge(scorer: Scorer) -> Metrics:
        overlaps, lengths = [], []
        for story, candidates in trees:
            chosen = tracer.select(candidates, scorer, MOST_STEPS - len(story.before))
            overlaps.append(overlap(story.onward, {each.symbol.file for each in chosen}))
            lengths.append(len(chosen))
        return average("overlap", overlaps) | average("steps", lengths)

    return Trial(contests, judge)
