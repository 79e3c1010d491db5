"""First changes that fill a gap beside the data path: a missing test or a missing description."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt

from msgspec.structs import replace

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.impact import describe_impact
from cartographer.analysis.changes.samples import any_sample, is_searched_whole, may_be_named
from cartographer.analysis.changes.suite import Suite
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.paths.names import short_name, shown_name
from cartographer.analysis.paths.vocabulary import is_aside
from cartographer.records.graph import Symbol
from cartographer.records.map import DataPath, FirstChange, Move, Place
from cartographer.wording import Wording

# Shorter functions have nothing to get wrong, and longer ones take a day to understand.
_SMALL = range(4, 41)
_IDEAL_LINES = 14
# How much more it teaches to work on a function that a step calls, or on one in a step's file.
_CALLED_BY_A_STEP = 4.0
_IN_A_STEPS_FILE = 2.0
# A method needs an object built first, and an effect, such as logging, needs a stand-in.
_METHOD = 0.3
_HAS_EFFECT = 0.3
_TAKES_NOTHING = 0.3
# It is easier to add a test where the file already has its own.
_NO_TEST_FILE = 0.5
# Each candidate costs one search of the tests' text.
_MOST_CANDIDATES = 40
# Only the best-ranked files are searched for candidates, besides those on a path.
_MOST_FILES = 30

Candidate = tuple[Symbol, Symbol | None]
"""A function, and the step of a data path that calls it, if one does."""


def small_functions(
    codebase: Codebase, ranking: Ranking, suite: Suite, paths: Sequence[DataPath]
) -> list[Candidate]:
    """Small functions near the paths, the easiest first."""
    steps = [step for path in paths for step in path.steps]
    on_path = {(step.file, step.line) for step in steps}
    step_files = dict.fromkeys(step.file for step in steps)
    callers: dict[str, Symbol] = {}
    for path in step_files:
        for symbol in codebase.symbols_in[path]:
            if (path, symbol.line) in on_path:
                for call in codebase.calls_from.get(symbol.id, ()):
                    if call.rule in ("name", "receiver"):
                        callers.setdefault(call.callee, symbol)

    def merit(symbol: Symbol) -> float:
        nearness = _IN_A_STEPS_FILE if symbol.file in step_files else 1.0
        return _ease(codebase, symbol) * (_CALLED_BY_A_STEP if symbol.id in callers else nearness)

    files = [*step_files, *islice(ranking.files, _MOST_FILES)]
    near = [*callers, *(s.id for path in files for s in codebase.symbols_in.get(path, ()))]
    symbols = (codebase.symbols[key] for key in dict.fromkeys(near))
    small = sorted(
        (s for s in symbols if _is_small_and_public(codebase, s)), key=merit, reverse=True
    )
    best = small[:_MOST_CANDIDATES]
    best.sort(key=lambda s: -merit(s) * (1 if suite.own_test(s.file) else _NO_TEST_FILE))
    return [(symbol, callers.get(symbol.id)) for symbol in best]


def _is_small_and_public(codebase: Codebase, symbol: Symbol) -> bool:
    owner = codebase.symbols[symbol.owner] if symbol.owner else None
    return (
        symbol.kind in ("function", "method")
        and codebase.is_subject(symbol)
        and symbol.public
        and short_name(symbol)[0].isalpha()
        and not symbol.abstract
        # An override is tested through its base, and under no name of its own.
        and not symbol.overrides
        and (owner is None or (owner.public and owner.kind in ("class", "module")))
        and symbol.end_line - symbol.line + 1 in _SMALL
    )


def _ease(codebase: Codebase, symbol: Symbol) -> float:
    lines = symbol.end_line - symbol.line + 1
    ease = sqrt(min(lines / _IDEAL_LINES, _IDEAL_LINES / lines))
    ease /= sqrt(1 + len(codebase.calls_from.get(symbol.id, ())))
    if symbol.kind == "method" or symbol.decorators:
        ease *= _METHOD
    if codebase.exits_from.get(symbol.id) or is_aside(symbol):
        ease *= _HAS_EFFECT
    return ease if symbol.parameters else ease * _TAKES_NOTHING


def suggest_tests(
    suite: Suite, candidates: Sequence[Candidate], words: Wording
) -> Iterator[FirstChange]:
    # A route or a command is tested by its address, so its name proves nothing.
    served = {start.symbol for start in suite.codebase.graph.starts if start.origin == "framework"}
    if not suite.files:
        gap = words.say("No tests were found, so this would be the first.")
    elif is_searched_whole(suite):
        gap = words.say("No test mentions it by name.")
    else:
        gap = words.say("None of the tests closest to its file mentions it by name.")
    write = words.say("Write a test that gives it a usual input and an awkward one.")
    for symbol, step in candidates:
        if not suite.files or not (symbol.id in served or may_be_named(suite, symbol)):
            change = _change_at(suite, symbol, step, gap, words)
            yield replace(
                change,
                title=words.say("Add a test for `{name}`", name=symbol.name),
                kind="test",
                moves=(*change.moves, Move(write, any_sample(suite, change.test_file))),
            )


def suggest_descriptions(
    suite: Suite, candidates: Sequence[Candidate], words: Wording
) -> Iterator[FirstChange]:
    write = words.say("Write down what it takes, what it returns and when it fails.")
    for symbol, step in candidates:
        if not symbol.doc:
            change = _change_at(suite, symbol, step, words.say("It has no documentation."), words)
            yield replace(
                change,
                title=words.say("Document `{name}`", name=symbol.name),
                kind="document",
                moves=(*change.moves, Move(write)),
            )


def _change_at(
    suite: Suite, symbol: Symbol, step: Symbol | None, gap: str, words: Wording
) -> FirstChange:
    """What both kinds share: the function, why it was chosen, and how to get to know it."""
    codebase = suite.codebase
    if step:
        names = {"name": symbol.name, "step": shown_name(step)}
        why = words.say("`{name}` is small, and `{step}` calls it on a data path.", **names)
    else:
        why = words.say("`{name}` is small and public.", name=symbol.name)
    read = Move(words.say("Read `{name}`.", name=symbol.name), Place(symbol.file, symbol.line))
    test = suite.nearest(symbol.file, symbol.name)
    return FirstChange(
        "",
        symbol.file,
        symbol.line,
        why=f"{why} {gap}",
        moves=(read, *_usage(codebase, symbol, words)),
        impact=describe_impact(codebase, symbol, words),
        test_file=test,
        test_command=suite.command(test),
        excerpt=excerpt(codebase, symbol.file, symbol.line, 0, symbol.end_line - symbol.line),
    )


def _usage(codebase: Codebase, symbol: Symbol, words: Wording) -> list[Move]:
    calls = (call for call in codebase.calls_to.get(symbol.id, ()) if call.caller != symbol.id)
    for call in calls:
        caller = codebase.symbols[call.caller]
        if codebase.is_source(caller):
            return [Move(words.say("See what it is given here."), Place(caller.file, call.line))]
    return []
