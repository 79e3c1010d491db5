"""What a model is shown for each part of the map, and what it is asked about it.

Each request holds only the code that it needs, so an edit invalidates few stored replies.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import summary
from cartographer.narration.packing import Block, definition, headed, lines_from, listing
from cartographer.records.map import CoreFile, DataPath, FirstChange, MapData

# In estimated tokens. Together they let the default budget narrate a whole map, repairs included.
_OVERVIEW_TOKENS = 1600
_STEP_TOKENS = 480
_LATER_STEP_TOKENS = 260
_CHANGE_TOKENS = 1400
_FILE_TOKENS = 400

# A heading says what is asked about, so it must survive. What it does not use goes to the code.
_HEADING_WEIGHT = 5
_AFTER_A_MOVE = 15  # In lines. This reaches the first assertion of most tests.
_HANDLERS_SHOWN = 5

_OVERVIEW = """\
Tell a new colleague what this system does and how its main parts work together, \
in three or four sentences. Give the idea that makes the rest easy to read, not a list of files."""
_STEPS = """\
A new colleague is following data along a path of calls. For each step whose code is shown, say \
in {length} what happens to the data there: what arrives, what is done to it, and \
what leaves. Add what the code reveals; do not repeat the step's name or its documentation."""
_CHANGE = """\
A new colleague is about to make this first change. In two to four sentences, say why it is a \
good way into the code, what the existing code shows they must provide, and what is easy to miss. \
They can already see the steps, so do not repeat them."""
_FILE = """\
For each file, tell a new colleague in one or two sentences what job it does in the system, \
and what kind of change would bring them to it."""


@dataclass(frozen=True)
class Part:
    """What one request covers."""

    task: str
    about: Mapping[str, str]  # For each field of the reply, its `Passage.about`.
    blocks: Sequence[Block]
    tokens: int
    is_simple: bool = False  # It needs no tools, and a cheap model will do.


def overview_part(data: MapData, notes: str) -> Part:
    project = data.project
    entries = [
        f"- {entry.kind}: {_at(entry.symbol, entry.file, entry.line)} "
        f"{entry.evidence} {entry.summary} "
        + _handlers([handler.name for handler in entry.handlers[:_HANDLERS_SHOWN]])
        for entry in data.entrypoints
    ]
    files = [
        f"- {core.file} ({', '.join(key.symbol for key in core.symbols)}) {core.summary}"
        for core in data.core_files
    ]
    areas = [f"- {area.name}: {area.summary}" for area in data.areas]
    blocks = [
        listing(1, f"Project: {project.name}", project.description),
        listing(2, notes),
        listing(2, *headed("Entry points:", entries)),
        listing(3, *headed("Core files:", files)),
        *(listing(4, *_outline(path)) for path in data.paths[:1]),
        listing(1, *headed("Areas:", areas)),
    ]
    return Part(_OVERVIEW, {"overview": "overview"}, blocks, _OVERVIEW_TOKENS)


def steps_part(codebase: Codebase, data: MapData, number: int, indexes: Sequence[int]) -> Part:
    """Some steps of one path. Those of a later path are told more briefly."""
    path = data.paths[number]
    blocks = [listing(_HEADING_WEIGHT, f"The path: {path.title}")]
    blocks += [block for index in indexes for block in _step_blocks(codebase, path, index)]
    about = {f"step_{index + 1}": f"step:{number}:{index}" for index in indexes}
    if number:
        task = _STEPS.format(length="one sentence")
        return Part(task, about, blocks, _LATER_STEP_TOKENS * len(indexes), is_simple=True)
    task = _STEPS.format(length="one or two sentences")
    return Part(task, about, blocks, _STEP_TOKENS * len(indexes))


def change_part(codebase: Codebase, change: FirstChange, notes: str) -> Part:
    """The best of the first changes."""
    moves = [
        f"- {move.text}" + (f" ({move.at.file}:{move.at.line})" if move.at else "")
        for move in change.moves
    ]
    blocks = [
        listing(3, f"The change: {change.title} ({change.file}:{change.line})", change.why, *moves),
        listing(2, notes),
        definition(4, codebase, change.file, change.line),
    ]
    # The base class shows what a new subclass must implement.
    samples = (
        each for each in codebase.symbols_in.get(change.file, ()) if each.line == change.line
    )
    bases = [codebase.symbols[base] for sample in samples for base in sample.bases[:1]]
    blocks += [definition(3, codebase, base.file, base.line) for base in bases]
    elsewhere = dict.fromkeys(move.at for move in change.moves if move.at)
    blocks += [
        lines_from(1.5, codebase, place.file, place.line, _AFTER_A_MOVE)
        for place in elsewhere
        if place.file in codebase.files and (place.file, place.line) != (change.file, change.line)
    ]
    return Part(_CHANGE, {"change": "change:0"}, blocks, _CHANGE_TOKENS)


def files_part(codebase: Codebase, files: Sequence[CoreFile]) -> Part:
    numbered = list(enumerate(files, 1))
    blocks = [block for number, core in numbered for block in _file_blocks(codebase, number, core)]
    about = {f"file_{number}": f"file:{core.file}" for number, core in numbered}
    return Part(_FILE, about, blocks, _FILE_TOKENS * len(files), is_simple=True)


def _file_blocks(codebase: Codebase, number: int, core: CoreFile) -> list[Block]:
    named = {key.symbol for key in core.symbols}
    # The key symbols come first, then the rest by size.
    symbols = sorted(
        (symbol for symbol in codebase.symbols_in[core.file][1:] if not symbol.test),
        key=lambda symbol: (symbol.name not in named, symbol.line - symbol.end_line),
    )
    outline = [
        f"- {_at(each.name, each.file, each.line)} {summary(each)}"
        for each in symbols
        if each.doc or not each.name.endswith("__")
    ]
    return [
        listing(_HEADING_WEIGHT, f"File {number}: {core.file}:1", core.summary, *core.reasons),
        listing(3, *headed("It defines:", outline)),
        *(definition(2, codebase, each.file, each.line) for each in symbols[:1]),
    ]


def _step_blocks(codebase: Codebase, path: DataPath, index: int) -> Iterator[Block]:
    step = path.steps[index]
    is_last = index == len(path.steps) - 1
    caller = "" if step.caller is None else f"Called by {path.steps[step.caller].symbol}."
    yield listing(
        _HEADING_WEIGHT,
        f"Step {index + 1}: {_at(step.symbol, step.file, step.line)} {step.summary}",
        caller,
        f"Reached by {step.via}: {step.label}" if step.label else "",
        f"Handed over: {step.data}" if step.data else "",
        path.ending if is_last else "",
    )
    calls = [each.called_at for each in path.steps if each.caller == index]
    lines = [place.line for place in calls if place and place.file == step.file]
    if is_last and path.ending_line:
        lines.append(path.ending_line)
    yield definition(6, codebase, step.file, step.line, lines)


def _outline(path: DataPath) -> list[str]:
    steps = [f"- {_at(step.symbol, step.file, step.line)} {step.summary}" for step in path.steps]
    return [f"The main path, in the order it runs: {path.title}", *steps, path.ending]


def _handlers(names: Sequence[str]) -> str:
    return f"[It offers: {', '.join(names)}]" if names else ""


def _at(symbol: str, file: str, line: int) -> str:
    return f"{symbol} ({file}:{line})"
