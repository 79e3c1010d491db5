"""A task's references to code: stack frames, paths, symbols and quoted messages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from cartographer.analysis.codebase import grouped
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.queries.search import SearchIndex
from cartographer.analysis.queries.targets import SEPARATOR, Targets, is_qualified_by
from cartographer.analysis.queries.task import Task
from cartographer.analysis.queries.terms import phrases_of, tokens_of
from cartographer.records.graph import Symbol

ClueKind = Literal["frame", "path", "name", "message", "call", "route"]

# A path, and a line as Python, .NET, PHP, a link to a forge, a compiler or any other gives it.
_PATH = re.compile(
    r"(?<![\w./\\-])([\w./\\-]+\.[A-Za-z]+)\b"
    r"""(?:(?:", line |:line | on line |#L|\(|:)(\d{1,7}))?"""
)
_PATH_WITH_FOLDER = re.compile(r"(?<![\w./\\-])[\w.-]*[/\\][\w./\\-]*\.\w+")
# Backticks, a capital in mid-sentence and a call each mark a name as code.
_NAME = re.compile(r"(`|(?<=[a-z,] )(?=[A-Z]))?(\w+(?:(?:\.|::|#|->)\w+)*)(\(?)")
_ROUTE = re.compile(r"(?<![\w./:<-])(?:(?:GET|POST|PUT|PATCH|DELETE) )?(?:/[\w{}:-]+)+")
# Only Python lists the innermost frame last.
_PYTHON_FRAME = re.compile(r"\.pyi?$")

# A word that could as well be prose counts for this much of a name that is written as code.
_PLAIN_WORD = 0.2
# A name outside the title may only be part of the example that shows the fault.
_OUTSIDE_TITLE = 0.5
# In `Order.add`, the method is the subject, and the type only says which one.
_QUALIFIER = 0.7
# A name is ignored if more files than this define it.
_MOST_DEFINITIONS = 10
# The task must hold this share of a message's phrases. The rest may be filled in at run time.
_QUOTED_SHARE = 0.5
# A message is certain once this many of its phrases are quoted.
_CERTAIN_PHRASES = 4


class Clue(Struct, frozen=True):
    kind: ClueKind
    symbol: Symbol
    line: int
    strength: float  # From 0 to 1.
    caller: Symbol | None = None  # For a call, the well-fitting symbol that makes it.
    is_plain: bool = False  # The name is an ordinary word, which the task may not mean as code.


def find_clues(targets: Targets, index: SearchIndex, task: Task) -> Iterator[Clue]:
    lines = task.text.split("\n")
    yield from _places(targets, lines)
    # A frame names its function, which must not count a second time.
    rest = (text for text in lines if not any(line for _, line in _PATH.findall(text)))
    for text, weight in ((task.title, 1), ("\n".join(rest), _OUTSIDE_TITLE)):
        yield from _names(targets, _PATH_WITH_FOLDER.sub(" ", text), weight)
    yield from _messages(targets, index, task.text)
    for address in dict.fromkeys(_ROUTE.findall(task.text)):
        handlers = targets.serving(address)
        yield from (Clue("route", each, each.line, 1 / len(handlers)) for each in handlers)


def _places(targets: Targets, lines: Sequence[str]) -> Iterator[Clue]:
    frames = []
    for previous, text in zip(["", *lines], lines, strict=False):
        for path, line in _PATH.findall(text):
            files = _files_meant(targets, path, text)
            if line and len(files) == 1:
                frames.append(_frame(targets, files[0], int(line), text, previous))
            elif len(files) <= _MOST_DEFINITIONS:
                yield from (Clue("path", targets.at(file, 0), 1, 1 / len(files)) for file in files)
    if frames and _PYTHON_FRAME.search(frames[0][0].file):
        frames.reverse()
    # The innermost frames are the likeliest to hold the fault.
    for depth, (symbol, line) in enumerate(dict.fromkeys(frames), start=1):
        yield Clue("frame", symbol, line, 1 / depth)


def _files_meant(targets: Targets, path: str, context: str) -> list[str]:
    """The files that a path may be, though it was written on another machine or as a link."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".", "..")]
    words = set(tokens_of(context))
    fits = {}
    for file in targets.files_named(parts[-1]):
        own = file.split("/")
        pairs = zip(reversed(own), reversed(parts), strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(own), len(parts)))
        # A file of that name in another folder belongs to the reporter's code or a dependency.
        if shared > 1 or len(parts) == 1 or len(own) == 1 or own[-2] == "src":
            # A Java frame has only the file's name, but its package names the folders.
            fits[file] = shared, len(words.intersection(own))
    best = max(fits.values(), default=None)
    return [file for file, fit in fits.items() if fit == best]


def _frame(targets: Targets, file: str, line: int, text: str, previous: str) -> tuple[Symbol, int]:
    """The report may be of another version, so a function's name is trusted above its line."""
    at_line = targets.at(file, line)
    # Go and Rust name the function on the line before.
    if short_name(at_line) in tokens_of(f"{previous} {text}") and at_line.kind != "module":
        return at_line, line
    for words in (text, previous):
        named = (s for token in tokens_of(words) for s in targets.by_short_name.get(token, ()))
        functions = [s for s in named if s.file == file and s.kind in ("function", "method")]
        if nearest := min(functions, key=lambda s: abs(s.line - line), default=None):
            return nearest, nearest.line
    return at_line, min(line, at_line.end_line)


def _names(targets: Targets, text: str, weight: float) -> Iterator[Clue]:
    marks = ((found[2], found[1] is not None or bool(found[3])) for found in _NAME.finditer(text))
    for name, is_marked in dict.fromkeys(marks):
        parts = SEPARATOR.split(name)
        is_code = is_marked or len(parts) > 1 or len(name_words(name)) > 1 or "_" in name
        for end in range(1, len(parts) + 1):
            by_file = grouped(_symbols_meant(targets, parts[:end]), lambda symbol: symbol.file)
            strength = weight * (1 if is_code else _PLAIN_WORD)
            strength *= 1 if end == len(parts) else _QUALIFIER
            if len(by_file) <= _MOST_DEFINITIONS:
                for symbol, *_ in by_file.values():
                    share = strength / len(by_file)
                    yield Clue("name", symbol, symbol.line, share, is_plain=not is_code)


def _symbols_meant(targets: Targets, parts: Sequence[str]) -> list[Symbol]:
    namesakes = targets.own(targets.by_short_name.get(parts[-1], ()))
    if len(parts) == 1:
        return [symbol for symbol in namesakes if symbol.kind != "module"]
    # What stands before a name is its type or package. Before a member, it may be a variable.
    qualified = [symbol for symbol in namesakes if is_qualified_by(symbol, parts[-2:-1])]
    return qualified or [symbol for symbol in namesakes if symbol.owner]


def _messages(targets: Targets, index: SearchIndex, task: str) -> Iterator[Clue]:
    certainty: dict[int, float] = defaultdict(float)
    quoted: Counter[int] = Counter()
    for messages in map(index.message_phrases.documents_with, phrases_of(task)):
        for number in messages:
            quoted[number] += 1
            certainty[number] += 1 / len(messages)
    for number, count in quoted.items():
        message = index.messages[number]
        if count >= _QUOTED_SHARE * message.phrases:
            symbol = targets.at(index.files[message.file], message.line)
            strength = min(1, certainty[number] / _CERTAIN_PHRASES)
            yield Clue("message", symbol, message.line, strength)
