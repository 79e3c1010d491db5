"""Puts the diff together from its parts."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.dependents import Dependents
from cartographer.analysis.diff.breakage import Breakages
from cartographer.analysis.diff.dependencies import dependency_changes, new_cycles
from cartographer.analysis.diff.reach import Reach, hops
from cartographer.analysis.diff.sides import Side
from cartographer.analysis.diff.symbols import Edit, edited_symbols, vocabulary
from cartographer.analysis.diff.system import entity_changes, need_changes, setting_changes
from cartographer.analysis.testing.finder import TestFinder
from cartographer.analysis.testing.mentions import collect_mentions
from cartographer.analysis.testing.suite import Suite
from cartographer.records.answers import CoveringTest
from cartographer.records.diff import ChangedSymbol, DiffData
from cartographer.wording import Wording

_TESTS_IN_COMMAND = 5


def compare(outline: DiffData, base: Side, head: Side, words: Wording) -> DiffData:
    """Fills in an outline that has the two revisions and the changed files."""
    old, new = base.codebase, head.codebase
    paths = [each.file for each in outline.files]
    every_edit = edited_symbols(base, head, paths)
    edits = [edit for edit in every_edit if not edit.symbol.test]
    present = [edit.new.symbol for edit in edits if edit.new]
    reach = Reach(head, present)
    routes = reach.routes(old)
    others = reach.jobs_and_commands()
    # An application's journeys start at its routes and jobs. Finding them takes a whole map.
    has_journeys = any(r.way for r in routes) or any(each.kind == "job" for each in others)
    finder = TestFinder(new, collect_mentions(new, vocabulary(edits)), words)
    tests = _tests(new, paths, every_edit, finder, words)
    suite = new.shared(Suite)
    functions = [s for s in present if s.kind not in ("module", *TYPES) and new.is_source(s)]
    return replace(
        outline,
        broken=tuple(Breakages(base, head, paths, words).find()),
        changed=tuple(sorted((_changed(old, new, edit) for edit in edits), key=_risk)),
        routes=tuple(routes),
        entities=tuple(entity_changes(old, new, words)),
        configuration=tuple(setting_changes(old, new, words)),
        needs=tuple(need_changes(base, head, words)),
        dependencies=tuple(dependency_changes(base, head, paths)),
        cycles=tuple(new_cycles(old, new, paths)),
        reached_from=(*(reach.journeys() if has_journeys else ()), *others),
        tests=tuple(tests),
        test_command=suite.joint_command([test.file for test in tests[:_TESTS_IN_COMMAND]]),
        untested=hops(finder.unreached([s for s in functions if not s.abstract])),
        notes=(*outline.notes, *_notes(new, paths, words)),
    )


def _changed(base: Codebase, head: Codebase, edit: Edit) -> ChangedSymbol:
    symbol = edit.symbol
    users = set((head if edit.new else base).shared(Dependents).direct(symbol))
    users -= {symbol.id, symbol.owner}
    return ChangedSymbol(
        symbol.file, symbol.name, edit.change, symbol.line, symbol.kind, len(users)
    )


def _risk(changed: ChangedSymbol) -> tuple[bool, int, str, int]:
    """Nothing relied on what is new. Of the rest, the most used comes first."""
    return changed.change == "added", -changed.dependents, changed.file, changed.line


def _tests(
    head: Codebase, paths: Sequence[str], edits: Sequence[Edit], finder: TestFinder, words: Wording
) -> list[CoveringTest]:
    """The tests that the change itself edits, and then those that reach it."""
    suite = head.shared(Suite)
    inline = {edit.symbol.file for edit in edits if edit.symbol.test}
    reason = words.say("The change edits it.")
    edited = [
        CoveringTest(path, reason, suite.command(path))
        for path in paths
        if path in suite.runnable and (head.files[path].role == "test" or path in inline)
    ]
    own = [edit for edit in edits if not edit.symbol.test and edit.symbol.file in head.files]
    # What held a removed symbol stands for it.
    symbols = [
        edit.new.symbol
        if edit.new
        else head.symbols.get(edit.symbol.owner or "", head.symbols_in[edit.symbol.file][0])
        for edit in own
    ]
    ranked = finder.for_change(symbols, vocabulary(own))
    order = {test.file: number for number, test in enumerate(ranked)}
    edited.sort(key=lambda test: order.get(test.file, len(order)))
    listed = {test.file for test in edited}
    return edited + [test for test in ranked if test.file not in listed]


def _notes(head: Codebase, paths: Sequence[str], words: Wording) -> Iterator[str]:
    touched = set(paths)
    for problem in head.graph.problems:
        if problem.path in touched and problem.cause != "minified":
            yield words.say(
                "`{file}` could not be read whole, so this may miss or misstate its changes.",
                file=problem.path,
            )
    if any(problem.cause == "linked in slices" for problem in head.graph.problems):
        yield words.say(
            "The code was linked in slices, so this may miss or misstate what a callback reaches."
        )
    if unsupported := sum(file.path in touched for file in head.graph.unsupported):
        yield words.count(
            unsupported,
            "{n} changed file is in a language that cartographer does not read.",
            "{n} changed files are in languages that cartographer does not read.",
        )
