"""First changes that fill a gap beside the data path: a missing test or a missing description."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt

from msgspec.structs import replace

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.placement import place_test
from cartographer.analysis.changes.samples import is_searched_whole, may_be_named
from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.impact import describe_impact
from cartographer.analysis.names import short_name, shown_name
from cartographer.analysis.paths.vocabulary import is_aside
from cartographer.analysis.testing.suite import Suite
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
# Scripts beside the main language teach little about the project.
_OTHER_LANGUAGE = 0.1
# With fewer candidates than this, three suggestions may not be found among them.
_FEW_CANDIDATES = 6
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

    # The first path shows which language the project is really written in.
    language = codebase.files[steps[0].file].language if steps else ""

    def merit(symbol: Symbol) -> float:
        nearness = _IN_A_STEPS_FILE if symbol.file in step_files else 1.0
        nearness = _CALLED_BY_A_STEP if symbol.id in callers else nearness
        is_foreign = language and codebase.files[symbol.file].language != language
        return _ease(codebase, symbol) * nearness * (_OTHER_LANGUAGE if is_foreign else 1)

    files = [*step_files, *islice(ranking.files, _MOST_FILES)]
    keys = [*callers, *(s.id for path in files for s in codebase.symbols_in.get(path, ()))]
    near = list(filter(codebase.is_subject, map(codebase.symbols.__getitem__, dict.fromkeys(keys))))
    small = [symbol for symbol in near if _is_small_and_public(codebase, symbol)]
    # Variants for each platform or package share a name, and one stands for all.
    small = [same[0] for same in grouped(small, lambda symbol: symbol.name).values()]
    best = sorted(small, key=merit, reverse=True)[:_MOST_CANDIDATES]
    best.sort(key=lambda s: -merit(s) * (1 if suite.has_namesake(s.file) else _NO_TEST_FILE))
    if len(best) < _FEW_CANDIDATES:
        # A small repository must make do with its other functions, and then with whole scripts.
        others = [s for s in near if s not in best and s.kind in ("function", "method")]
        best += sorted(others, key=merit, reverse=True)[:_MOST_CANDIDATES]
    if len(best) <= 1:
        scripts = (s for s in near if len(codebase.symbols_in[s.file]) == 1)
        best += [script for script in scripts if _length(script) >= _SMALL.start]
    return [(symbol, callers.get(symbol.id)) for symbol in best]


def _is_small_and_public(codebase: Codebase, symbol: Symbol) -> bool:
    owner = codebase.symbols[symbol.owner] if symbol.owner else None
    return (
        symbol.kind in ("function", "method")
        and symbol.public
        and short_name(symbol)[0].isalpha()
        # A name in capitals is a macro.
        and not symbol.name.isupper()
        and symbol.name != "default"
        and not symbol.abstract
        # An override is tested through its base, and under no name of its own.
        and not (symbol.overrides or "Override" in symbol.decorators)
        and (owner is None or (owner.public and owner.kind in ("class", "module")))
        and _length(symbol) in _SMALL
    )


def _ease(codebase: Codebase, symbol: Symbol) -> float:
    lines = _length(symbol)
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
    write = Move(words.say("Write a test that gives it a usual input and an awkward one."))
    for symbol, step in candidates:
        if not suite.files or not (symbol.id in served or may_be_named(suite, symbol)):
            change = _change_at(suite.codebase, symbol, step, gap, words)
            test = place_test(suite, symbol, words)
            yield replace(
                change,
                title=words.say("Add a test for `{name}`", name=shown_name(symbol)),
                kind="test",
                moves=(*change.moves, write, *[test.move] * bool(suite.files)),
                test_file=test.test_file,
                test_command=test.command,
            )


def suggest_descriptions(
    suite: Suite, candidates: Sequence[Candidate], words: Wording
) -> Iterator[FirstChange]:
    codebase = suite.codebase
    gap = words.say("Its definition has no documentation.")
    write = Move(words.say("Write down what it takes, what it returns and when it fails."))
    for symbol, step in candidates:
        if not symbol.doc and not _follows_a_comment(codebase, symbol):
            change = _change_at(codebase, symbol, step, gap, words)
            test = suite.nearest(symbol.file)
            yield replace(
                change,
                title=words.say("Document `{name}`", name=shown_name(symbol)),
                kind="document",
                moves=(*change.moves, write),
                test_file=test,
                test_command=suite.command(test) if test else suite.command_for_all(symbol.file),
            )


def _follows_a_comment(codebase: Codebase, symbol: Symbol) -> bool:
    """Whether a block comment ends just above, which a blank line kept from being its own."""
    above = codebase.lines(symbol.file)[max(0, symbol.line - 3) : symbol.line - 1]
    return "".join(above).rstrip().endswith("*/")


def _change_at(
    codebase: Codebase, symbol: Symbol, step: Symbol | None, gap: str, words: Wording
) -> FirstChange:
    """What both kinds share: the function, why it was chosen, and how to get to know it."""
    name, lines = shown_name(symbol), _length(symbol)
    why = [words.count(lines, "`{name}` has {n} line.", "`{name}` has {n} lines.", name=name)]
    if step:
        why.append(words.say("`{step}` calls it on a data path.", step=shown_name(step)))
    read = Move(words.say("Read `{name}`.", name=name), Place(symbol.file, symbol.line))
    return FirstChange(
        "",
        symbol.file,
        symbol.line,
        why=" ".join([*why, gap]),
        moves=(read, *_usage(codebase, symbol, words)),
        impact=describe_impact(codebase, symbol, words),
        excerpt=excerpt(codebase, symbol.file, symbol.line, 0, min(lines, _SMALL.stop) - 1),
    )


def _usage(codebase: Codebase, symbol: Symbol, words: Wording) -> list[Move]:
    for call in codebase.calls_to.get(symbol.id, ()):
        caller = codebase.symbols[call.caller]
        is_within = caller.file == symbol.file and symbol.line <= call.line <= symbol.end_line
        if codebase.is_source(caller) and not is_within:
            return [Move(words.say("See what it is given here."), Place(caller.file, call.line))]
    return []


def _length(symbol: Symbol) -> int:
    return symbol.end_line - symbol.line + 1
