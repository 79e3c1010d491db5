"""What the past says: the files that change most, those that change together, a commit to copy."""

from collections import Counter

from cartographer.analysis.codebase import Codebase
from cartographer.records.commits import Log
from cartographer.records.map import Churn, History, MapData
from cartographer.wording import Wording


def describe_history(codebase: Codebase, log: Log, data: MapData, words: Wording) -> History:
    changes = Counter(f for commit in log.commits for f in commit.files if f in codebase.subject)
    busiest = tuple(Churn((file,), count) for file, count in changes.most_common(5))
    return History(len(log.commits), busiest=busiest)
