"""A first change that fills a gap beside the data path: a missing test."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.candidates import (
    Candidate,
    awkward_size,
    length,
    opening_of,
    place_of,
    shortlist,
)
from cartographer.analysis.changes.samples import place_test
from cartographer.analysis.codebase import INDEX_STEMS, Codebase
from cartographer.analysis.impact import describe_impact
from cartographer.analysis.names import short_name, shown_name, stem
from cartographer.analysis.paths.wordlists import is_aside
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.records.map import DataPath, FirstChange, Move, Place
from cartographer.wording import Wording

# Shorter functions have nothing to get wrong, and longer ones take a day to understand.
_SMALL = range(4, 41)
# Only the best-ranked files are searched for candidates, besides those on a path.
_MOST_FILES = 30


def gap_candidates(
    codebase: Codebase, ranking: Ranking, paths: Sequence[DataPath], words: Wording
) -> list[Candidate]:
    suite = codebase.shared(Suite)
    steps = [codebase.symbol_at(step.file, step.line) for path in paths for step in path.steps]
    step_files = dict.fromkeys(step.file for step in steps)
    callers = {
        call.callee: step
        for step in reversed(steps)
        for call in codebase.calls_from.get(step.id, ())
        if call.rule in ("name", "receiver")
    }
    files = [*step_files, *islice(ranking.files, _MOST_FILES)]
    keys = dict.fromkeys([*callers, *(s.id for path in files for s in codebase.symbols_in[path])])
    # A route or a command is tested by its address, so its name proves nothing.
    served = {start.symbol for start in codebase.graph.starts if start.origin == "framework"}
    candidates = []
    for symbol in filter(codebase.is_subject, map(codebase.symbols.__getitem__, keys)):
        is_script = len(codebase.symbols_in[symbol.file]) == 1 and length(symbol) >= _SMALL.start
        is_index = stem(symbol.file) in INDEX_STEMS
        if symbol.kind not in ("function", "method") and (is_index or not is_script):
            continue
        features = {
            "unsuitable": not _is_small_and_public(codebase, symbol),
            "awkward_size": awkward_size(symbol),
            "calls": 1 - 1 / (1 + len(codebase.calls_from.get(symbol.id, ()))),
            "needs_object": symbol.kind == "method" or bool(symbol.decorators),
            "has_effect": bool(codebase.exits_from.get(symbol.id)) or is_aside(symbol),
            "takes_nothing": not symbol.parameters,
            "called_by_step": symbol.id in callers,
            "in_file_of_step": symbol.file in step_files,
            "other_language": bool(steps) and not suite.are_kin(steps[0].file, symbol.file),
            "file_has_test": suite.has_namesake(symbol.file),
        }
        if not (suite.files and symbol.id in served):
            write = partial(_write, suite, symbol, callers.get(symbol.id), words)
            candidates.append(Candidate("test", features, write))
    return shortlist(candidates)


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
        and length(symbol) in _SMALL
    )


def _write(suite: Suite, symbol: Symbol, step: Symbol | None, words: Wording) -> FirstChange | None:
    if any(short_name(symbol) in suite.text(test) for test in suite.files):
        return None
    codebase, name = suite.codebase, shown_name(symbol)
    lines = length(symbol)
    why = [words.count(lines, "`{name}` has {n} line.", "`{name}` has {n} lines.", name=name)]
    if step:
        why.append(words.say("`{step}` calls it on a data path.", step=shown_name(step)))
    moves = [
        Move(words.say("Read `{name}`.", name=name), place_of(symbol)),
        *_usage(codebase, symbol, words),
        Move(words.say("Write a test that gives it a usual input and an awkward one.")),
    ]
    test = place_test(suite, symbol.file, symbol.name, words)
    if suite.files:
        why.append(words.say("No test mentions it by name."))
        moves.append(test.move)
    else:
        why.append(words.say("No tests were found, so this would be the first."))
    return FirstChange(
        words.say("Add a test for `{name}`", name=name),
        symbol.file,
        symbol.line,
        "test",
        " ".join(why),
        tuple(moves),
        describe_impact(codebase, symbol, words),
        test.file,
        test.command,
        opening_of(codebase, symbol),
    )


def _usage(codebase: Codebase, symbol: Symbol, words: Wording) -> list[Move]:
    for call in codebase.calls_to.get(symbol.id, ()):
        caller = codebase.symbols[call.caller]
        is_within = caller.file == symbol.file and symbol.line <= call.line <= symbol.end_line
        if codebase.is_source(caller) and not is_within:
            return [Move(words.say("See what it is given here."), Place(caller.file, call.line))]
    return []
