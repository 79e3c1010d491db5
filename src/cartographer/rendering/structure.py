"""The summary of a map's structure that each output carries, and that `--check` compares.

It holds names and no line numbers or counts, so that an ordinary edit leaves a map current.
"""

import re
from difflib import ndiff
from hashlib import sha256

import msgspec

from cartographer.errors import UsageError
from cartographer.records.map import MapData
from cartographer.rendering.json import UNREADABLE, read_json

# In Markdown, a map lies between these lines.
START = "<!-- cartographer:start -->"
END = "<!-- cartographer:end -->"

_COMMENT = re.compile(r"^<!-- cartographer:structure (\[.*\]) -->\r?$", re.MULTILINE)
_DIGEST = "digest: "


def differences(text: str, data: MapData) -> list[str]:
    """How a written map, in any format, differs from `data`: one line each, none if current."""
    written = _read(text)
    if written is None:
        return ["it holds no map that cartographer wrote"]
    current = summarize(data)
    if written and written[0].startswith(_DIGEST):
        changed = written != condense(current)
        return ["its areas, entry points, core files or paths have changed"] if changed else []
    return [line for line in ndiff(written, current) if line[0] in "+-"]


def is_ours(text: str) -> bool:
    """Whether cartographer wrote the whole text, and not merely a region of it."""
    text = text.removeprefix("\ufeff").removeprefix("<!doctype html>").strip()
    if text.startswith(START) and text.endswith(END):
        text = text.removeprefix(START).lstrip()
    return bool(_COMMENT.match(text)) or _read_json(text) is not None


def summarize(data: MapData) -> list[str]:
    """The structure as lines. Only steps keep their order: a near tie must not make a map stale."""
    if data.ranked_structure:
        return list(data.ranked_structure)
    lines = sorted(f"area: {area.name}" for area in data.areas)
    lines += sorted(f"entry point: {entry.file} {entry.symbol}" for entry in data.entrypoints)
    lines += sorted(f"core file: {core.file}" for core in data.core_files)
    paths = [[f"step: {step.file} {step.symbol}" for step in path.steps] for path in data.paths]
    return lines + [step for path in sorted(paths) for step in path]


def condense(summary: list[str]) -> list[str]:
    """A summary that can still be compared, for an output that has no room for the names."""
    return [_DIGEST + sha256(msgspec.json.encode(summary)).hexdigest()[:12]]


def comment(summary: list[str]) -> str:
    """The summary as the comment that opens a page or Markdown."""
    encoded = msgspec.json.encode(summary).decode()
    # Without angle brackets, no name can end the comment or open a tag.
    inert = encoded.replace("<", r"\u003c").replace(">", r"\u003e")
    return f"<!-- cartographer:structure {inert} -->"


def _read(text: str) -> list[str] | None:
    text = text.removeprefix("\ufeff")
    if match := _COMMENT.search(text):
        try:
            return msgspec.json.decode(match[1], type=list[str])
        except UNREADABLE:
            return None
    return _read_json(text)


def _read_json(text: str) -> list[str] | None:
    try:
        return msgspec.json.decode(text, type=_Tour).cartographer
    except UNREADABLE:
        pass
    try:
        return summarize(read_json(text))
    except UsageError:
        return None


class _Tour(msgspec.Struct):
    cartographer: list[str]
