"""Which paths to show. Fit `calls`, `steps` and `actions` first, since the judge traces them."""

from functools import cache, partial

from corpus import Json
from labelled import Project
from regression import Contest, Metrics, Trial
from score_apps import map_metrics, same_place

from cartographer.analysis.paths import MAIN_PATHS, select, trace_journey
from cartographer.analysis.paths.journeys import describe_origins
from cartographer.analysis.paths.origins import Origin, find_origins
from cartographer.analysis.paths.trace import Trace
from cartographer.analysis.paths.tracer import Tracer
from cartographer.analysis.scoring import Scorer
from decisions._stories import overlap, stories

PENALTY = 0.5
# A library's label is one path of several that would do, so those near the best are right too.
NEAR_BEST = 0.85
FAR_FROM_BEST = 0.6


def trial(project: Project) -> Trial:
    codebase, label = project.codebase, project.label
    tracer = Tracer(codebase, project.ranking)
    origins = find_origins(codebase, project.entries, project.ranking)
    features = describe_origins(codebase, project.ranking, tracer.hops.outlooks, origins)
    trace_from = cache(partial(trace_journey, codebase, tracer))

    def is_at(origin: Origin, steps: list[Json]) -> bool:
        return any(same_place(step, origin.symbol.file, origin.symbol.name) for step in steps)

    def shared(trace: Trace) -> float:
        return overlap(label["path"], {visit.symbol.file for visit in trace.visits})

    if project.kind == "library":
        # A lesser program may run much of the same code, but is not where a reader should start.
        files = {entry["file"] for entry in label["entrypoints"][:1] + label["path"]}
        lesser = {o for o in origins if o.kind == "program" and o.symbol.file not in files}
        merits = {each: 0 if each in lesser else shared(trace_from(each)) for each in origins}
        best = max(merits.values())
        right = [features[each] for each in origins if merits[each] >= NEAR_BEST * best]
        wrong = [features[each] for each in origins if merits[each] < FAR_FROM_BEST * best]
        contests = [Contest(right, wrong)]
    else:
        told = list(stories(project))
        steps = [step for story in told for step in story.before + story.onward if step["symbol"]]
        arrivals = [[o for o in origins if is_at(o, story.onward[:1])] for story in told]
        near = {*(o for own in arrivals for o in own), *(o for o in origins if is_at(o, steps))}
        wrong = [features[each] for each in origins if each not in near]
        contests = [Contest([features[each] for each in own], wrong) for own in arrivals]

    def judge(scorer: Scorer) -> Metrics:
        traces = [
            trace
            for _, trace in select(codebase, project.ranking, [], scorer.rank(features), trace_from)
        ]
        if project.kind == "library":
            return {"path_overlap": max(map(shared, traces[:MAIN_PATHS]), default=0)}
        paths = [
            {"steps": [{"file": v.symbol.file, "symbol": v.symbol.name} for v in trace.visits]}
            for trace in traces
        ]
        found = {"core_files": [], "entrypoints": [], "paths": paths}
        metrics = map_metrics(label, found | {"other_paths": paths[MAIN_PATHS:]})
        return {name: value for name, value in metrics.items() if name.startswith("journey")}

    return Trial(contests, judge)
