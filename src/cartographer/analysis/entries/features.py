"""The candidates for entry points, each with its features. docs/ranking.md describes them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log, sqrt

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import words_typed_after
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.interface import (
    exported,
    is_aside,
    is_namesake,
    last_part,
    uncalled,
)
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.entries.programs import find_programs
from cartographer.analysis.names import name_words
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.reach import Reach
from cartographer.analysis.scoring import Features, log_share
from cartographer.records.graph import Symbol

Candidate = tuple[Entry, Features]


def find_candidates(codebase: Codebase) -> list[Candidate]:
    programs, names = codebase.shared(find_programs), exported(codebase)
    if not programs and not names:
        guesses = uncalled(codebase)
        programs = [entry for entry in guesses if entry.kind == "program"]
        names = [entry for entry in guesses if entry.kind == "api"]
    candidates = [*_programs(codebase, programs), *_names(codebase, names, programs)]
    return [(entry, {**features, **_place(entry.symbol)}) for entry, features in candidates]


def _place(symbol: Symbol) -> Features:
    return {
        "named_as_aside": is_aside(symbol),
        "depth": 1 - 1 / (1 + symbol.file.count("/")),
    }


def _programs(codebase: Codebase, programs: Sequence[Entry]) -> Iterator[Candidate]:
    reach, project = codebase.shared(Reach), codebase.shared(name_of_project)
    typed = [_times_typed(codebase.shared(Mentions), entry) for entry in programs]
    most_typed = max(typed, default=0)
    for entry, times in zip(programs, typed, strict=True):
        features = {
            "declared": entry.is_declared,
            "serves_routes": any(handler.kind == "routes" for handler in entry.handlers),
            "only_a_handler": entry.kind not in ("program", "application"),
            "typed_in_readme": log_share(times, most_typed),
            "program_namesake": is_namesake(entry.name, project),
            "program_reach": sqrt(reach.share(entry.symbols)),
        }
        yield entry, features


def _times_typed(mentions: Mentions, entry: Entry) -> int:
    if commands := mentions.scripts.get(entry.symbol.file):
        return len(commands)
    is_command = entry.kind == "program" and entry.name
    return len(words_typed_after(entry.name, mentions.readme)) if is_command else 0


def _names(
    codebase: Codebase, names: Sequence[Entry], programs: Sequence[Entry]
) -> Iterator[Candidate]:
    if not names:
        return
    reach, project = codebase.shared(Reach), codebase.shared(name_of_project)
    mentions = codebase.shared(Mentions)
    bearers = Counter(map(last_part, {symbol.name for symbol in codebase.graph.symbols}))
    spellings = [last_part(entry.name) for entry in names]
    # A mention of a name that many symbols bear, such as `new`, may mean any of them.
    shown = {name: mentions.weight(name) / sqrt(bearers[name] or 1) for name in spellings}
    most_shown = max(shown.values()) or 1
    called = (name for name in mentions.calls_in_readme if name in shown)
    places = {name: place for place, name in enumerate(called, 1)}
    handlers = sum(len(entry.handlers) for entry in programs)
    for entry, name in zip(names, spellings, strict=True):
        features = {
            "exported": 1,
            "exported_by_application": log_share(handlers, handlers + len(codebase.subject)),
            "shown": shown[name] / most_shown,
            "early_in_readme": 1 / places[name] if name in places else 0,
            "name_length": log(len(name_words(name)) or 1),
            "export_namesake": is_namesake(name, project),
            "export_reach": sqrt(reach.share([entry.symbol])),
        }
        yield entry, features
