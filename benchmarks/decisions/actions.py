"""Where in the client a path starts: the chains that share most files with the label's win."""

from labelled import Project
from regression import Contest, Metrics, Trial
from score_apps import same_place

from cartographer.analysis.paths.actions import candidate_leads
from cartographer.analysis.paths.origins import find_origins
from cartographer.analysis.scoring import Scorer
from decisions._stories import average, overlap, stories

PENALTY = 0.3


def trial(project: Project) -> Trial | None:
    if project.kind == "library":
        return None
    codebase = project.codebase
    origins = find_origins(codebase, project.entries, project.ranking)
    contests, choices = [], []
    for story in (each for each in stories(project) if each.before):
        arrivals = (o for o in origins if same_place(story.onward[0], o.symbol.file, o.symbol.name))
        origin = max(arrivals, key=lambda each: len(each.clients), default=None)
        leads = candidate_leads(codebase, origin) if origin else {}
        merits = {}
        for lead in leads:
            symbols = [codebase.symbols[call.caller] for call in lead]
            first = story.before[0]
            is_exact = (symbols[0].file, symbols[0].name.rpartition(".")[2]) == (
                first["file"],
                first["symbol"],
            )
            merits[lead] = overlap(story.before, {each.file for each in symbols}), is_exact
        if merits and (best := max(merits.values()))[0]:
            right = [leads[lead] for lead in leads if merits[lead] == best]
            contests.append(Contest(right, [leads[lead] for lead in leads if merits[lead] < best]))
            choices.append((leads, merits))

    def judge(scorer: Scorer) -> Metrics:
        return average("overlap", [own[next(iter(scorer.rank(all_)))][0] for all_, own in choices])

    return Trial(contests, judge) if contests else None
