"""`where`: the files and symbols in which a task belongs."""

from collections.abc import Iterator

from cartographer.analysis.excerpts import code, excerpt, key_symbol, listed
from cartographer.analysis.queries.clues import Clue
from cartographer.analysis.queries.explaining import purpose
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.scoring import Candidate, rank_files
from cartographer.analysis.queries.search import index_subjects
from cartographer.analysis.queries.task import Task, read_task
from cartographer.analysis.queries.terms import terms_in, terms_of, tokens_of
from cartographer.errors import UsageError
from cartographer.records.answers import Match, PlacesData
from cartographer.records.commits import Log
from cartographer.records.graph import Symbol
from cartographer.wording import Wording

_MOST_PLACES = 50
_MOST_OTHERS = 3
_MOST_TESTS = 2
_MOST_WORDS = 5
# A weaker clue moves a file a little, but would not convince a reader.
_WEAKEST_CLUE_SHOWN = 0.15
_WEAKEST_PAST_SHOWN = 0.5
# The words that a reason quotes are looked for in this many of a symbol's lines.
_LINES_READ = 300
_LINES_SHOWN = 10


def locate(knowledge: Knowledge, text: str, limit: int, log: Log | None = None) -> PlacesData:
    if not 1 <= limit <= _MOST_PLACES:
        raise UsageError(f"the limit must be from 1 to {_MOST_PLACES}, not {limit}")
    words = knowledge.words
    task = read_task(text)
    past = index_subjects(knowledge.search_index, log) if log and log.commits else None
    candidates, matching = rank_files(knowledge, task, past)
    places = tuple(_match(knowledge, task, candidate) for candidate in candidates[:limit])
    note = ""
    if not places:
        note = words.say("Nothing in the source matches. Try the words that the code would use.")
    elif log and not past:
        note = words.say("There is no history to read: git is missing, or knows no change here.")
    elif task.is_cut:
        note = words.say("The task is very long, so its middle was left out.")
    return PlacesData(places, matching - len(places), note, words.language)


def _match(knowledge: Knowledge, task: Task, candidate: Candidate) -> Match:
    symbol, *others = candidate.symbols
    pointed = (c.line for c in candidate.clues if c.symbol == symbol and c.line != symbol.line)
    is_whole_file = symbol.kind == "module"
    line = next(pointed, _best_line(knowledge, task, symbol) if is_whole_file else symbol.line)
    is_indexed = symbol.file in knowledge.codebase.files
    # A line inside a symbol needs some of what leads up to it.
    before = min(line - symbol.line, _LINES_SHOWN // 2)
    after = min(symbol.end_line - line, _LINES_SHOWN - before - 1)
    return Match(
        file=symbol.file,
        symbol=symbol.name,
        line=line if is_whole_file else symbol.line,
        reasons=tuple(_reasons(knowledge, task, candidate)),
        summary=purpose(knowledge.codebase, symbol),
        excerpt=excerpt(knowledge.codebase, symbol.file, line, before, after),
        others=tuple([key_symbol(o) for o in others if o.kind != "module"][:_MOST_OTHERS]),
        tests=knowledge.tests.covering(symbol, _MOST_TESTS)[0] if is_indexed else (),
    )


def _best_line(knowledge: Knowledge, task: Task, symbol: Symbol) -> int:
    """The first line with the most of the task's rare words, other than those of the path."""
    idf = knowledge.search_index.file_text.inverse_frequency
    wanted = task.terms.keys() - terms_in(symbol.file)
    # Only redacted text may match. Otherwise a query could confirm a guess at a secret.
    lines = excerpt(knowledge.codebase, symbol.file, 1, 0, symbol.end_line).text.split("\n")
    fits = [sum(map(idf, sorted(wanted.intersection(terms_in(line))))) for line in lines]
    return 1 + fits.index(max(fits))


def _reasons(knowledge: Knowledge, task: Task, candidate: Candidate) -> Iterator[str]:
    words = knowledge.words
    strong = (c for c in candidate.clues if c.strength >= _WEAKEST_CLUE_SHOWN and not c.is_plain)
    reasons = [_clue(clue, words) for clue in strong]
    yield from reasons
    if shared := _shared_words(knowledge, task, candidate.symbols[0]):
        yield words.say("Its words match the task: {words}.", words=listed(shared))
    if candidate.features.get("past_subjects", 0) >= _WEAKEST_PAST_SHOWN:
        yield words.say("Earlier commits with like subjects changed it.")
    elif not reasons and not shared:
        yield words.say("The file has words from the task.")


def _clue(clue: Clue, words: Wording) -> str:
    match clue.kind:
        case "frame":
            return words.say("The traceback or a link points at {place}.", place=code(clue.symbol))
        case "path":
            return words.say("The task names this file.")
        case "name":
            return words.say("The task names {place}.", place=code(clue.symbol))
        case "route":
            return words.say("The task names a route of {place}.", place=code(clue.symbol))
        case "call":
            assert clue.caller
            names = {"caller": code(clue.caller), "place": code(clue.symbol)}
            return words.say("{caller} fits the task, and calls {place}.", **names)
        case "message":
            return words.say("The task quotes the text on line {line}.", line=clue.line)


def _shared_words(knowledge: Knowledge, task: Task, symbol: Symbol) -> list[str]:
    """The rarest words of the task that a symbol or its path has, as the code spells them."""
    last = min(symbol.end_line, symbol.line + _LINES_READ)
    # Use the redacted excerpt, since a secret cannot be recognised once it is split into words.
    shown = excerpt(knowledge.codebase, symbol.file, symbol.line, 0, last - symbol.line).text
    tokens = set(tokens_of(f"{symbol.file} {symbol.name} {shown}"))
    # Each term is shown as the shortest token that has it, which is written last.
    longest_first = sorted(tokens, key=lambda token: (-len(token), token))
    own = {term: token for token in longest_first for term in terms_of(token)}
    idf = knowledge.search_index.symbol_text.inverse_frequency
    shared = sorted(task.terms.keys() & own, key=lambda t: (-task.terms[t] * idf(t), t))
    return [f"`{spelling}`" for spelling in dict.fromkeys(map(own.get, shared))][:_MOST_WORDS]
