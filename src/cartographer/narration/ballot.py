"""The candidates, written out for a model to choose from.

There are no line numbers and no exact sizes, so most edits leave a stored choice valid.
"""

import re
from collections.abc import Iterator

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import find_readme
from cartographer.analysis.excerpts import file_summary
from cartographer.analysis.markup import blocks_of
from cartographer.analysis.names import short_name
from cartographer.analysis.selection import Candidates
from cartographer.narration.packing import Block, headed, listing
from cartographer.records.map import DataPath, MapData
from cartographer.redaction import redact_recognised

_README_CHARACTERS = 1300
_README_SCANNED = 20_000
_ENTITIES = 8
_SERVICES = 12
_ENTRY_POINTS = 3
_FILES_OF_A_PATH = 4
_SYMBOLS_OF_A_FILE = 3
_LONGEST_SUMMARY = 80

# Sections of a README that do not say what the project is for.
_UPKEEP = re.compile(
    r"install|start|set.?up|requir|docker|deploy|build|develop|configur|updat|contribut|licen[cs]"
    r"|sponsor|support|donat|translat|communit|securit",
    re.IGNORECASE,
)


def project(codebase: Codebase, data: MapData, notes: str) -> Iterator[Block]:
    yield listing(1, f"Project: {data.project.name}", data.project.description)
    yield listing(1, notes)
    yield listing(1, *headed("From its README:", list(_readme(codebase))))
    entities = [f"- {each.name} ({each.file})" for each in data.entities[:_ENTITIES]]
    entries = [f"- {each.file}" for each in data.entrypoints[:_ENTRY_POINTS]]
    services = [each.name for each in data.services[:_SERVICES]]
    yield listing(
        1.5,
        *headed("What it stores, the most used first:", entities),
        *headed("Entry points:", list(dict.fromkeys(entries))),
        f"Services: {', '.join(services)}" if len(services) > 1 else "",
    )


def journeys(candidates: Candidates, *, with_others: bool) -> Iterator[Block]:
    traced = [_journey(start, path) for start, path in candidates.paths.items()]
    yield listing(6, *headed("Traced journeys, as start | draft title | files it passes:", traced))
    if with_others:
        yield listing(1.5, *headed("Other starts:", candidates.other_starts))


def files(codebase: Codebase, candidates: Candidates) -> Block:
    rows = [_file(codebase, file) for file in candidates.files]
    return listing(7, *headed("Files, as path | rough lines | its largest definitions:", rows))


def changes(data: MapData) -> Block:
    rows = [f"{n}. {each.title} ({each.file})" for n, each in enumerate(data.first_changes, 1)]
    return listing(1.5, *headed("First changes:", rows))


def _readme(codebase: Codebase) -> Iterator[str]:
    """Its opening prose, without badges, links or code."""
    path, document = find_readme(codebase, codebase.focus)
    opening = redact_recognised(document)[:_README_SCANNED]
    room, skipped_level = _README_CHARACTERS, 0
    for block in blocks_of(opening, f".{path.rpartition('.')[2].lower()}", with_lists=True):
        if block.level and not 0 < skipped_level < block.level:
            skipped_level = block.level if block.level > 1 and _UPKEEP.search(block.text) else 0
        is_prose = not block.level and len(block.unlinked) > len(block.text) / 2
        if is_prose and not skipped_level and room > 0:
            yield block.text
            room -= len(block.text)


def _journey(start: str, path: DataPath) -> str:
    """The files are those from the first boundary on, where the work is done."""
    crossings = (index for index, step in enumerate(path.steps) if step.via != "call")
    steps = path.steps[next(crossings, 0) :]
    passed = list(dict.fromkeys(step.file for step in steps))[:_FILES_OF_A_PATH]
    title = path.title if path.address in ("", start) else f"{path.title} ({path.address})"
    return f"- {start} | {title} | {' > '.join(passed)}"


def _file(codebase: Codebase, file: str) -> str:
    symbols = [each for each in codebase.symbols_in[file][1:] if not each.test]
    symbols.sort(key=lambda each: each.line - each.end_line)
    names = list(dict.fromkeys(map(short_name, symbols)))[:_SYMBOLS_OF_A_FILE]
    lines = int(float(f"{len(codebase.lines(file)):.1g}"))
    summary = file_summary(codebase, file)[:_LONGEST_SUMMARY]
    return f"- {file} | {lines} | {', '.join(names)} {summary}"
