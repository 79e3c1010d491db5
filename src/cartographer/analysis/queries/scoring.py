"""How well each file, and each symbol in the best files, fits a task.

A file's score is a weighted sum of signals that each run from 0 to 1. docs/queries.md has the
method, and what each signal is worth.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from math import sqrt

from msgspec import Struct

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.edges import weigh_calls
from cartographer.analysis.queries.clues import Clue, ClueKind, find_clues
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.search import Query
from cartographer.analysis.queries.task import Task
from cartographer.records.graph import Symbol

# The words of the whole file, and of its best symbol. The first finds the topic, and the second
# keeps a long file from winning on words that lie far apart, or losing for its length.
_TEXT = 1.0
_BEST_SYMBOL = 1.0
# Authors name files after what they are for.
_PATH = 0.6
# A stack frame or a path is stronger evidence than a name, a message or a call.
_CLUES: dict[ClueKind, float] = {
    "frame": 2.0,
    "path": 1.5,
    "name": 0.8,
    "message": 1.0,
    "call": 0.3,
}
# Only this many files have their symbols scored, which keeps a query's cost flat.
_SHORTLIST = 50
# The callees of this many files' best symbols count as clues.
_LEADING_FILES = 10
_LEADING_SYMBOLS = 3
# Top-level code repeats its file's words in imports and lists of exports, but is seldom the place.
_TOP_LEVEL = 0.5


class Candidate(Struct, frozen=True):
    file: str
    score: float
    symbols: Sequence[Symbol]  # Those that fit at all, the best first. Never empty.
    clues: Sequence[Clue]  # The strongest of each kind.


def rank_files(knowledge: Knowledge, task: Task) -> tuple[list[Candidate], int]:
    """The best files in order, and how many files match at all."""
    codebase, index = knowledge.codebase, knowledge.search_index
    clues = grouped(find_clues(knowledge.targets, index, task), lambda clue: clue.symbol.file)
    by_words: dict[int, float] = defaultdict(float)
    for field, weight in ((index.file_text, _TEXT), (index.file_path, _PATH)):
        for number, share in _shares(field.score(task.terms)).items():
            by_words[number] += weight * share
    matching = [n for n, path in enumerate(index.files) if n in by_words or path in clues]
    shortlist = nlargest(
        _SHORTLIST, matching, key=lambda n: by_words[n] + _clue_score(clues[index.files[n]])
    )
    fits = _score_symbols(knowledge, task.terms, shortlist)

    def candidate(number: int) -> Candidate:
        path = index.files[number]
        best_fit = max(fits[number].values(), default=0)
        score = by_words[number] + _BEST_SYMBOL * best_fit + _clue_score(clues[path])
        symbols = _rank_symbols(codebase.symbols_in[path], fits[number], clues[path])
        # Rounding keeps floating-point differences from breaking ties.
        return Candidate(path, round(score, 9), symbols, _strongest(clues[path]))

    def ranked() -> list[Candidate]:
        return sorted(map(candidate, shortlist), key=lambda each: (-each.score, each.file))

    for clue in _callees(codebase, ranked()[:_LEADING_FILES]):
        clues[clue.symbol.file].append(clue)
    return ranked(), len(matching)


def _callees(codebase: Codebase, leaders: Sequence[Candidate]) -> Iterator[Clue]:
    """A report names what its author called, and the fault often lies one call further down."""
    for leader in leaders:
        for place, caller in enumerate(leader.symbols[:_LEADING_SYMBOLS], start=1):
            relevance = leader.score / leaders[0].score / place
            weights = weigh_calls(codebase.calls_from.get(caller.id, ()))
            for key, weight in weights.get(caller.id, {}).items():
                callee = codebase.symbols[key]
                if callee.file != caller.file:
                    # A helper that many files call says little about any one of them.
                    users = {codebase.symbols[c.caller].file for c in codebase.calls_to[key]}
                    strength = relevance * weight / sqrt(len(users - {callee.file}))
                    yield Clue("call", callee, callee.line, strength, caller)


def _score_symbols(
    knowledge: Knowledge, terms: Query, files: Sequence[int]
) -> dict[int, dict[str, float]]:
    """For each file, how well its symbols' words fit, relative to the best of all."""
    index = knowledge.search_index
    symbols = {number: knowledge.codebase.symbols_in[index.files[number]] for number in files}
    spans = {
        number: range(index.first_symbols[number], index.first_symbols[number] + len(own))
        for number, own in symbols.items()
    }
    shares = _shares(index.symbol_text.score(terms, list(spans.values())))
    return {
        number: {
            symbol.id: shares[document] * (_TOP_LEVEL if symbol.kind == "module" else 1)
            for symbol, document in zip(symbols[number], span, strict=True)
            if document in shares
        }
        for number, span in spans.items()
    }


def _rank_symbols(
    symbols: Sequence[Symbol], fits: Mapping[str, float], clues: Sequence[Clue]
) -> list[Symbol]:
    module = symbols[0]
    scores = defaultdict(float, fits)
    # A call is evidence for the file only: its callee is often just a constructor.
    direct = (clue for clue in clues if clue.kind != "call")
    for key, found in grouped(direct, lambda clue: clue.symbol.id).items():
        if key != module.id:
            scores[key] += _clue_score(found)
    fitting = (symbol for symbol in symbols if scores.get(symbol.id))
    return sorted(fitting, key=lambda symbol: -round(scores[symbol.id], 9)) or [module]


def _clue_score(clues: Sequence[Clue]) -> float:
    return sum(_CLUES[clue.kind] * clue.strength for clue in _strongest(clues))


def _strongest(clues: Sequence[Clue]) -> list[Clue]:
    kinds = grouped(clues, lambda clue: clue.kind).values()
    return [max(found, key=lambda clue: clue.strength) for found in kinds]


def _shares(scores: Mapping[int, float]) -> dict[int, float]:
    top = max(scores.values(), default=0) or 1
    return {key: score / top for key, score in scores.items()}
