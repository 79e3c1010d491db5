"""How well each file, and each symbol in the best files, fits a task.

A file's score is a weighted sum of signals that each run from 0 to 1. docs/queries.md has the
method, and what each signal is worth.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest

from msgspec import Struct

from cartographer.analysis.codebase import grouped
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
_CLUES: dict[ClueKind, float] = {"frame": 2.0, "path": 1.5, "name": 0.8, "message": 1.0}
# Only this many files have their symbols scored, which keeps a query's cost flat.
_CONTENDERS = 50
# Within a file, a frame or a message gives the very line, which words cannot.
_CLUE_WITHIN_FILE = 2.0
# Top-level code repeats its file's words in imports and lists of exports, but is seldom the place.
_TOP_LEVEL = 0.5


class Candidate(Struct, frozen=True):
    file: str
    score: float
    symbols: Sequence[Symbol]  # Those that fit at all, the best first. Never empty.
    clues: Sequence[Clue]  # The strongest of each kind.


def rank_files(knowledge: Knowledge, task: Task) -> tuple[list[Candidate], int]:
    """The best files in order, and how many files match at all."""
    index = knowledge.search_index
    scores: dict[int, float] = defaultdict(float)
    for field, weight in ((index.file_text, _TEXT), (index.file_path, _PATH)):
        for number, share in _shares(field.score(task.terms)).items():
            scores[number] += weight * share

    clues = grouped(find_clues(knowledge.targets, index, task), lambda clue: clue.symbol.file)
    strongest = {path: _strongest(found) for path, found in clues.items()}
    for number, path in enumerate(index.files):
        for clue in strongest.get(path, ()):
            scores[number] += _CLUES[clue.kind] * clue.strength

    contenders = nlargest(_CONTENDERS, sorted(scores), key=scores.__getitem__)
    candidates = []
    for number, fits in _score_symbols(knowledge, task.terms, contenders).items():
        path = index.files[number]
        # Rounding keeps a machine's arithmetic from deciding between equals.
        score = round(scores[number] + _BEST_SYMBOL * max(fits.values(), default=0), 9)
        symbols = _rank_symbols(knowledge.codebase.symbols_in[path], fits, clues[path])
        candidates.append(Candidate(path, score, symbols, strongest.get(path, ())))
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.file))
    return candidates, len(scores)


def _score_symbols(
    knowledge: Knowledge, terms: Query, files: Sequence[int]
) -> dict[int, dict[str, float]]:
    """For each file, how well its symbols' words fit, beside the best symbol of any."""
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
    for key, found in grouped(clues, lambda clue: clue.symbol.id).items():
        for clue in _strongest(found):
            if clue.symbol.kind != "module":
                scores[key] += _CLUE_WITHIN_FILE * _CLUES[clue.kind] * clue.strength
    fitting = (symbol for symbol in symbols if scores.get(symbol.id))
    return sorted(fitting, key=lambda symbol: -round(scores[symbol.id], 9)) or [module]


def _strongest(clues: Sequence[Clue]) -> list[Clue]:
    kinds = grouped(clues, lambda clue: clue.kind).values()
    return [max(found, key=lambda clue: clue.strength) for found in kinds]


def _shares(scores: Mapping[int, float]) -> dict[int, float]:
    top = max(scores.values(), default=0) or 1
    return {key: score / top for key, score in scores.items()}
