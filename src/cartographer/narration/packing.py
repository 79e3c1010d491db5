"""Fits a prompt's material into a number of tokens, keeping its most useful lines."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cartographer.agent import trim
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.toolbox import numbered
from cartographer.wording.tokens import estimate_tokens

# In tokens. Less than this holds a heading and nothing under it.
_LEAST_BLOCK = 40
# In tokens. Room for the note on trimmed lines, and for the space between blocks.
_MARGIN = 12
# A line is never shown if it is more than this many lines from every focus line.
_FURTHEST = 30
# The lines considered where no symbol starts, as in a file's top-level code.
_DEFAULT_SPAN = 60
# Penalties are added to a line's distance from its focus. The requested calls have none.
_OTHER_CODE_PENALTY = 2
# Other code gets one more for each so many lines between it and those calls. Otherwise a long
# function would be shown as scattered single lines.
_LINES_PER_PENALTY = 8
# Comments and documentation get only the room that the code leaves.
_COMMENT_PENALTY = 15

_COMMENT = re.compile(
    r"""(?msx) ^[ \t]* (?: r?(\"\"\"|\'\'\').*?\1 | /\*.*?\*/ | (?://|\#(?![\w\[]))[^\n]* )"""
)
_RETURN = re.compile(r"\s*(?:return|yield)\b")
_OTHER_BRANCH = re.compile(r"[\s}]*(?:else|elif|except|catch|finally)\b")


@dataclass(frozen=True)
class Block:
    weight: float  # Decides its share of the tokens.
    write: Callable[[int], str]  # Given a number of tokens.


def pack(blocks: Sequence[Block], room: int) -> str:
    """The blocks in order, in `room` tokens. What one block does not use goes to the others."""
    sizes = [estimate_tokens(block.write(room)) for block in blocks]
    weight_left = sum(block.weight for block in blocks)
    texts = [""] * len(blocks)
    for index in sorted(range(len(blocks)), key=lambda index: sizes[index] / blocks[index].weight):
        block = blocks[index]
        share = int(room * block.weight / weight_left) - _MARGIN
        weight_left -= block.weight
        if sizes[index] and share >= min(sizes[index], _LEAST_BLOCK):
            texts[index] = block.write(share)
            room -= estimate_tokens(texts[index]) + _MARGIN
    return "\n\n".join(filter(None, texts))


def listing(weight: float, *lines: str) -> Block:
    """Text whose most important lines come first."""
    text = "\n".join(filter(None, lines))
    return Block(weight, lambda tokens: trim(text, tokens))


def headed(heading: str, lines: Sequence[str]) -> list[str]:
    return [heading, *(line.rstrip() for line in lines)] if lines else []


def definition(
    weight: float, codebase: Codebase, file: str, line: int, calls: Sequence[int] = ()
) -> Block:
    """The most informative lines of the definition that starts at a line."""
    symbols = codebase.symbols_in[file]
    ends = (symbol.end_line for symbol in symbols[1:] if symbol.line == line)
    span = range(line, next(ends, max(calls, default=line) + _DEFAULT_SPAN) + 1)
    inside = [symbol for symbol in symbols if symbol.line in span]
    code = [symbol.line for symbol in inside if symbol.line != line]
    code += [
        call.line
        for symbol in inside
        for call in codebase.calls_from[symbol.id]
        if call.guard != "failure"
    ]
    code.append(span[-1])
    anchors = calls or [min(code)]
    foci = {
        place: _OTHER_CODE_PENALTY
        + min(abs(place - each) for each in anchors) // _LINES_PER_PENALTY
        for place in code
    }
    text = codebase.lines(file)
    key_lines = [line, *(at for call in calls for at in _headers_above(text, call, line))]
    # Returns and outside calls show what a function produces. A class has too many of them.
    if not any(symbol.line == line and symbol.kind in TYPES for symbol in inside):
        key_lines += [out.line for each in inside for out in codebase.exits_from.get(each.id, ())]
        key_lines += [at for at in span if at <= len(text) and _RETURN.match(text[at - 1])]
    foci |= dict.fromkeys(key_lines, _OTHER_CODE_PENALTY) | dict.fromkeys(calls, 0)
    return _source(weight, codebase, file, span, foci)


def lines_from(weight: float, codebase: Codebase, file: str, line: int, lines: int) -> Block:
    return _source(weight, codebase, file, range(line, line + lines + 1), {line: 0})


def _headers_above(text: Sequence[str], line: int, top: int) -> Iterator[int]:
    """The lines that open the blocks around a line. An `else` brings its `if`."""
    depth = None
    for at in range(min(line, len(text)), top, -1):
        row = text[at - 1]
        indent = len(row) - len(row.lstrip())
        if row.strip() and (depth is None or indent < depth):
            depth = indent + bool(_OTHER_BRANCH.match(row))
            yield at


def _comment_lines(text: Sequence[str], span: range) -> Iterator[int]:
    source = "\n".join(text[span.start - 1 : span.stop - 1])
    for comment in _COMMENT.finditer(source):
        first = span.start + source.count("\n", 0, comment.start())
        yield from range(first, first + comment[0].count("\n") + 1)


def _source(
    weight: float, codebase: Codebase, file: str, span: range, foci: Mapping[int, int]
) -> Block:
    """The lines of a span that lie nearest its foci. Each focus maps to a penalty, in lines."""
    rows = numbered(codebase, file, span.start, span.stop - 1)
    comments = set(_comment_lines(codebase.lines(file), span))
    # Distance counts only code, so that a long comment does not push away what follows it.
    position = partial(bisect_left, [line for line in rows if line not in comments])
    distances = {
        line: min(abs(position(line) - position(focus)) + cost for focus, cost in foci.items())
        + (_COMMENT_PENALTY if line in comments and foci.get(line) != 0 else 0)
        for line in rows
    }
    nearest = sorted(
        (line for line in rows if distances[line] <= _FURTHEST), key=distances.__getitem__
    )

    def write(tokens: int) -> str:
        chosen = set()
        tokens -= estimate_tokens(file)
        for line in nearest:
            tokens -= estimate_tokens(rows[line]) + 2
            if tokens < 0:
                break
            chosen.add(line)
        text = [f"{file}:"]
        for line, row in rows.items():
            if line in chosen:
                text.append(row)
            elif text[-1] != "..." and len(text) > 1:
                text.append("...")
        return "\n".join(text) if chosen else ""

    return Block(weight, write)
