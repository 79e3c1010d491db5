"""Which call carries a path on: those between a label's steps beat their siblings."""

from collections import defaultdict

from labelled import Project
from regression import Contest, Metrics, Trial

from cartographer.analysis.paths.hops import Hops
from cartographer.analysis.scoring import Scorer
from decisions._stories import average, stories, symbols_at

PENALTY = 0.1
# A label may skip this many calls between two of its steps.
LONGEST_GAP = 4
MOST_VISITED = 1500


def trial(project: Project) -> Trial:
    hops = Hops(project.codebase, project.ranking)
    followed = defaultdict(set)
    for story in stories(project):
        earlier: list[str] = []
        for step in story.onward:
            wanted = [symbol.id for symbol in symbols_at(project.codebase, step)]
            chain = shortest_chain(hops, earlier, set(wanted))
            for caller, callee in chain:
                followed[caller].add(callee)
            earlier = ([callee for _, callee in chain] or wanted) + earlier
    contests = []
    for caller, callees in followed.items():
        candidates = hops.candidates(caller).items()
        right = [features for call, features in candidates if call.callee in callees]
        wrong = [features for call, features in candidates if call.callee not in callees]
        contests += [Contest(right, wrong)] if right and wrong else []

    def judge(scorer: Scorer) -> Metrics:
        wins = [max(map(scorer.score, c.right)) > max(map(scorer.score, c.wrong)) for c in contests]
        return average("first", wins)

    return Trial(contests, judge)


def shortest_chain(hops: Hops, starts: list[str], ends: set[str]) -> list[tuple[str, str]]:
    """Its calls, the last first. Of equally short chains, the one from the first start wins."""
    queue = [(start, []) for start in starts]
    seen = set(starts)
    for caller, chain in queue:
        for call in hops.followable(caller):
            longer = [(caller, call.callee), *chain]
            if call.callee in ends - set(starts):
                return longer
            if call.callee not in seen and len(longer) < LONGEST_GAP and len(seen) < MOST_VISITED:
                seen.add(call.callee)
                queue.append((call.callee, longer))
    return []
