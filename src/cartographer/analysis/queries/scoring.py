"""How well each file, and each symbol in the best files, fits a task.

Two scorers run in turn. `where_match` adds up the evidence in the task. `where` adds what helps
when a task is a single line. docs/queries.md has the method and the figures.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from math import sqrt

from msgspec import Struct

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.edges import weigh_calls
from cartographer.analysis.names import name_words, stem
from cartographer.analysis.paths.wordlists import has_word
from cartographer.analysis.queries.clues import Clue, find_clues
from cartographer.analysis.queries.file_kinds import symbols_of
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.search import Field, Query
from cartographer.analysis.queries.task import Task
from cartographer.analysis.queries.terms import terms_of
from cartographer.analysis.scoring import Features, log_share, scorer
from cartographer.records.graph import Symbol

# Only this many files have their symbols scored, which keeps a query's cost flat.
_SHORTLIST = 50
# Files of other kinds than source have places of their own, so that they crowd none out.
_OTHER_SHORTLIST = 15
# The callees of this many files' best symbols count as clues.
_LEADING_FILES = 10
_LEADING_SYMBOLS = 3
# Top-level code repeats its file's words in imports and lists of exports, but is seldom the place.
_TOP_LEVEL = 0.5
_SHORT_FILE, _LONG_FILE = 70, 2500  # In lines. Other kinds than source count as short.
# Shares of the best score hide whether anything fits well, so BM25's own scores count too.
_HIGH_SCORE = 10


class Candidate(Struct, frozen=True):
    file: str
    score: float
    features: Features
    symbols: Sequence[Symbol]  # Those that fit at all, the best first. Never empty.
    clues: Sequence[Clue]  # The strongest of each kind.


def rank_files(
    knowledge: Knowledge, task: Task, past: Field | None = None
) -> tuple[list[Candidate], int]:
    """The best files in order, and how many match at all. `past` indexes commit subjects."""
    codebase, index = knowledge.codebase, knowledge.search_index
    clues = grouped(find_clues(knowledge.targets, index, task), lambda clue: clue.symbol.file)
    source = {number for number, kind in enumerate(index.kinds) if kind == "source"}
    texts, paths = index.file_text.score(task.terms), index.file_path.score(task.terms)
    shares = {
        "text": _shares(texts, source),
        "path_words": _shares(paths, source),
        "offers": _shares(index.file_offers.score(task.terms), source),
        "pairs": _shares(index.file_text.score(task.pairs), source),
        "past_subjects": _shares(past.score(task.terms), source) if past else {},
    }
    is_short = task.text == task.title
    kinds = set(index.kinds) - {"source"} if is_short else set()
    asked = {kind for kind in kinds if has_word(task.title, f"where.{kind}")}
    fits: dict[int, dict[str, float]] = {}

    def evidence(number: int) -> dict[str, float]:
        path, kind = index.files[number], index.kinds[number]
        return {
            **{name: own.get(number, 0) for name, own in shares.items()},
            **{clue.kind: clue.strength for clue in _strongest(clues.get(path, ()))},
            "best_symbol": max(fits.get(number, {}).values(), default=0),
            kind: 1,
            "kind_asked_for": kind in asked,
            "name_asked_for": _name_coverage(path, task) if kind in asked else 0,
        }

    def candidate(number: int) -> Candidate:
        path, known = index.files[number], evidence(number)
        features = {"match": scorer("where_match").score(known)}
        if is_short:  # In a report, these only blur better evidence.
            features |= {
                "clues": _clue_score(clues[path]),
                "size": _size(index.lines[number] if number in source else _SHORT_FILE),
                "text_score": texts.get(number, 0) / _HIGH_SCORE,
                "path_score": paths.get(number, 0) / _HIGH_SCORE,
                **{key: known[key] for key in ("offers", "pairs", "past_subjects")},
            }
        symbols = _rank_symbols(symbols_of(codebase, path), fits[number], clues[path])
        # Rounding keeps floating-point differences from breaking ties.
        score = round(scorer("where").score(features), 9)
        return Candidate(path, score, features, symbols, _strongest(clues[path]))

    def ranked() -> list[Candidate]:
        return sorted(map(candidate, shortlist), key=lambda each: (-each.score, each.file))

    found = {number for own in shares.values() for number in own}
    matching = {n: evidence(n) for n, path in enumerate(index.files) if n in found or path in clues}
    order = list(scorer("where_match").rank(matching))
    shortlist = [n for n in order if n in source][:_SHORTLIST]
    shortlist += [n for n in order if n not in source][:_OTHER_SHORTLIST]
    fits = _score_symbols(knowledge, task.terms, shortlist)
    leaders = sorted(ranked(), key=lambda each: -each.features["match"])[:_LEADING_FILES]
    for clue in _callees(codebase, [each for each in leaders if each.features["match"] > 0]):
        clues[clue.symbol.file].append(clue)
    return ranked(), len(matching)


def _name_coverage(path: str, task: Task) -> float:
    """The share of a file's name that the task spells."""
    name = {term for word in name_words(stem(path)) for term in terms_of(word)}
    return sum(term in task.terms or term in task.pairs for term in name) / (len(name) or 1)


def _size(lines: int) -> float:
    """A longer file changes more often, up to the length of a bundle or a table of data."""
    return 1 - abs(1 - log_share(lines, _LONG_FILE))


def _callees(codebase: Codebase, leaders: Sequence[Candidate]) -> Iterator[Clue]:
    """A report names what its author called, and the fault often lies one call further down."""
    for leader in leaders:
        for place, caller in enumerate(leader.symbols[:_LEADING_SYMBOLS], start=1):
            relevance = leader.features["match"] / leaders[0].features["match"] / place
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
    symbols = {number: symbols_of(knowledge.codebase, index.files[number]) for number in files}
    spans = {
        number: range(index.first_symbols[number], index.first_symbols[number] + len(own))
        for number, own in symbols.items()
    }
    source = {n for number in files if index.kinds[number] == "source" for n in spans[number]}
    shares = _shares(index.symbol_text.score(terms, list(spans.values())), source)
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
        if key != module.id:
            scores[key] += _clue_score(found)
    fitting = (symbol for symbol in symbols if scores.get(symbol.id))
    return sorted(fitting, key=lambda symbol: -round(scores[symbol.id], 9)) or [module]


def _clue_score(clues: Sequence[Clue]) -> float:
    """Of what the task itself points at. A callee is often just a constructor."""
    direct = (clue for clue in _strongest(clues) if clue.kind != "call")
    return scorer("where_match").score({clue.kind: clue.strength for clue in direct})


def _strongest(clues: Sequence[Clue]) -> list[Clue]:
    kinds = grouped(clues, lambda clue: clue.kind).values()
    return [max(found, key=lambda clue: clue.strength) for found in kinds]


def _shares(scores: Mapping[int, float], source: Set[int]) -> dict[int, float]:
    """Relative to the best in the source, so that a wordy document does not change the scale."""
    best = max(scores.values(), default=0)
    top = max([best / 2, *(score for key, score in scores.items() if key in source)]) or 1
    return {key: score / top for key, score in scores.items()}
