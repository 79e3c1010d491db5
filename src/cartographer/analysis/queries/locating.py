"""`where`: the files and symbols in which a task belongs."""

from collections import defaultdict
from math import log

from cartographer.analysis.excerpts import excerpt, summary
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.terms import count_terms
from cartographer.errors import UsageError
from cartographer.records.answers import Match, PlacesData

MOST_PLACES = 50


def locate(knowledge: Knowledge, task: str, limit: int) -> PlacesData:
    if not task.strip():
        raise UsageError("the task is empty")
    if not 1 <= limit <= MOST_PLACES:
        raise UsageError(f"the limit must be from 1 to {MOST_PLACES}, not {limit}")
    codebase = knowledge.codebase
    scores: dict[str, float] = defaultdict(float)
    for term in count_terms(task):
        postings = knowledge.search_index.postings.get(term, {})
        for path, count in postings.items():
            scores[path] += log(1 + len(codebase.subject) / len(postings)) * count / (count + 1)
    ranked = sorted(scores, key=lambda path: (-scores[path], path))
    places = []
    for path in ranked[:limit]:
        symbol = codebase.symbols_in[path][0]
        reasons = (knowledge.words.say("It shares words with the task."),)
        tests, _ = knowledge.tests.covering(symbol, 2)
        text = excerpt(codebase, path, 1)
        places.append(Match(path, symbol.name, 1, reasons, summary(symbol), text, (), tests))
    return PlacesData(tuple(places), len(ranked) - len(places), "", knowledge.words.language)
