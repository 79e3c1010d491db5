"""A first change that the maintainers asked for: a TODO in tested code that little depends on."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from math import sqrt

from msgspec import Struct

from cartographer.analysis.changes.samples import any_sample, sample_naming
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.excerpts import excerpt, first_sentence
from cartographer.analysis.impact import describe_impact, users_of
from cartographer.analysis.names import name_words, short_name, word_set
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.records.map import FirstChange, Move, Place
from cartographer.wording import Wording

_TODO = re.compile(
    r"(?:^|\s)(?P<leader>#|//+|/?\*+)\s*(?:TODO|FIXME)\b(?:\([^)]*\))?[:\s-]*(?P<note>.*)"
)
# A note that opens by asking for new behaviour can be finished and tested.
_REQUESTS = word_set("""
    accept add allow check detect handle implement include parse raise reject report return show
    support validate verify warn
""")
_POLITE = word_set("also could must need needs please should to we")
# These mark debt, a doubt, or work that waits for something else.
_DETERRENTS = word_set("""
    after cleanup clean delete deprecate deprecated deprecation drop dropped eventually figure
    future hack hacky investigate maybe merge move once perhaps probably redesign refactor
    release remove removed rename replace revisit rewrite rid simplify somehow ugly until
    upstream when why workaround
""")
# A shorter note does not say what to do, and a longer one describes a hard problem.
_NOTE_WORDS = range(4, 40)
# Reading stops here, so that a huge repository costs no more than a large one.
_MOST_LINES_READ = 40_000
# Only this many of the best notes have their tests looked up.
_MOST_CANDIDATES = 12


class _Todo(Struct, frozen=True):
    symbol: Symbol
    line: int
    note: str


def suggest_todos(codebase: Codebase, suite: Suite, words: Wording) -> Iterator[FirstChange]:
    todos = sorted(_find_todos(codebase), key=lambda todo: -_promise(codebase, todo))
    for todo in todos[:_MOST_CANDIDATES]:
        path, name = todo.symbol.file, short_name(todo.symbol)
        if todo.symbol.owner and (todo.symbol.kind == "constructor" or not name[0].isalpha()):
            name = short_name(codebase.symbols[todo.symbol.owner])
        test = sample_naming(suite, path, name) or any_sample(suite, suite.own_test(path))
        if test or not suite.files:
            yield _suggestion(codebase, suite, todo, test, words)


def _find_todos(codebase: Codebase) -> Iterator[_Todo]:
    unread = _MOST_LINES_READ
    for path in sorted(codebase.subject, key=lambda path: -_tests_importing(codebase, path)):
        text = codebase.tree.read(path)
        if "TODO" in text or "FIXME" in text:
            yield from _todos_in(codebase, path)
        unread -= codebase.files[path].lines
        if unread < 0:
            return


def _tests_importing(codebase: Codebase, path: str) -> float:
    edges = codebase.imports_to.get(path, ())
    tests = sum(codebase.files[edge.importer].role == "test" for edge in edges)
    return min(tests, 1) + 1 / (1 + len(edges) - tests)


def _todos_in(codebase: Codebase, path: str) -> Iterator[_Todo]:
    lines = codebase.lines(path)
    for number, line in enumerate(lines, 1):
        found = _TODO.search(line) if "TODO" in line or "FIXME" in line else None
        if found is None:
            continue
        note = found["note"]
        leader = found["leader"].removeprefix("/") if "*" in found["leader"] else found["leader"]
        for following in map(str.strip, lines[number : number + 5]):
            if not following.startswith(leader) or _TODO.search(following):
                break
            note += " " + following.lstrip("#/* ")
        note = note.strip().removesuffix("*/").strip()
        spoken = name_words(note)
        around = [s for s in codebase.symbols_in[path] if s.line <= number <= s.end_line]
        verb, second = [*dropwhile(_POLITE.__contains__, spoken), "", ""][:2]
        # "Check if" asks for an inquiry, not for code.
        is_request = verb in _REQUESTS and second not in ("if", "whether")
        is_task = is_request and "?" not in note and _DETERRENTS.isdisjoint(spoken)
        # Outside a function, a note is about the design, or is an example in documentation.
        is_in_code = around and around[-1].kind not in ("module", *TYPES) and not around[-1].test
        if is_in_code and is_task and len(note.split()) in _NOTE_WORDS:
            yield _Todo(around[-1], number, note)


def _promise(codebase: Codebase, todo: _Todo) -> float:
    """A request in a short function that has few users is the easiest to finish."""
    size = todo.symbol.end_line - todo.symbol.line + 1
    return 1 / sqrt((20 + size) * (1 + len(users_of(codebase, todo.symbol))))


def _suggestion(
    codebase: Codebase, suite: Suite, todo: _Todo, test: Place | None, words: Wording
) -> FirstChange:
    symbol = todo.symbol
    moves = [
        Move(words.say("Do what the note asks, and delete it."), Place(symbol.file, todo.line))
    ]
    if test:
        moves.append(Move(words.say("Add a test of the new behaviour beside this one."), test))
    return FirstChange(
        words.say("Resolve the TODO in `{name}`", name=symbol.name),
        symbol.file,
        todo.line,
        "todo",
        words.say("The maintainers left a note: “{note}”", note=first_sentence(todo.note)),
        tuple(moves),
        describe_impact(codebase, symbol, words),
        test.file if test else "",
        suite.command(test.file) if test else suite.command_for_all(symbol.file),
        excerpt(codebase, symbol.file, todo.line),
    )
