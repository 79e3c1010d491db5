"""Material cut to a number of tokens, on line boundaries, with the most valuable kept."""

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
# A remark on what was trimmed, and the space between blocks.
_MARGIN = 12
# In lines. Further than this from all that matters, a line is not worth showing.
_FURTHEST = 30
# What stands for a definition where no symbol starts, as in a file's top-level code.
_LOOSE_LINES = 60
# Handicaps, in lines. The calls that were asked for matter most, then the other code.
_OTHER_CODE = 2
# The other code loses a line for each so many that it lies from those calls. Otherwise a long
# function would be shown as a scatter of single lines.
_LINES_PER_HANDICAP = 8
# Comments and documentation get only the room that the code leaves.
_COMMENTARY = 15

_COMMENT = re.compile(
    r"""(?msx) ^[ \t]* (?: r?(\"\"\"|\'\'\').*?\1 | /\*.*?\*/ | (?://|\#(?![\w\[]))[^\n]* )"""
)
_GIVES_BACK = re.compile(r"\s*(?:return|yield)\b")
_OTHER_BRANCH = re.compile(r"[\s}]*(?:else|elif|except|catch|finally)\b")


@dataclass(frozen=True)
class Block:
    value: float  # Its claim on the room, relative to the others'.
    write: Callable[[int], str]  # Given a number of tokens.


def pack(blocks: Sequence[Block], room: int) -> str:
    """The blocks in order. Each has its share of the room, and what one leaves goes to the rest."""
    sizes = [estimate_tokens(block.write(room)) for block in blocks]
    value_left = sum(block.value for block in blocks)
    texts = [""] * len(blocks)
    for index in sorted(range(len(blocks)), key=lambda index: sizes[index] / blocks[index].value):
        block = blocks[index]
        share = int(room * block.value / value_left) - _MARGIN
        value_left -= block.value
        if sizes[index] and share >= min(sizes[index], _LEAST_BLOCK):
            texts[index] = block.write(share)
            room -= estimate_tokens(texts[index]) + _MARGIN
    return "\n\n".join(filter(None, texts))


def listing(value: float, *lines: str) -> Block:
    """Text whose most important lines come first."""
    text = "\n".join(filter(None, lines))
    return Block(value, lambda tokens: trim(text, tokens))


def definition(
    value: float, codebase: Codebase, file: str, line: int, calls: Sequence[int] = ()
) -> Block:
    """The most telling lines of the definition that starts at a line."""
    symbols = codebase.symbols_in[file]
    ends = (symbol.end_line for symbol in symbols[1:] if symbol.line == line)
    span = range(line, next(ends, max(calls, default=line) + _LOOSE_LINES) + 1)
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
        place: _OTHER_CODE + min(abs(place - each) for each in anchors) // _LINES_PER_HANDICAP
        for place in code
    }
    text = codebase.lines(file)
    telling = [line, *(at for call in calls for at in _headers_above(text, call, line))]
    # A function shows what it does to the data where the data leaves. A type has too many such.
    if not any(symbol.line == line and symbol.kind in TYPES for symbol in inside):
        telling += [out.line for each in inside for out in codebase.exits_from.get(each.id, ())]
        telling += [at for at in span if at <= len(text) and _GIVES_BACK.match(text[at - 1])]
    foci |= dict.fromkeys(telling, _OTHER_CODE) | dict.fromkeys(calls, 0)
    return _source(value, codebase, file, span, foci)


def onward(value: float, codebase: Codebase, file: str, line: int, lines: int) -> Block:
    return _source(value, codebase, file, range(line, line + lines + 1), {line: 0})


def _headers_above(text: Sequence[str], line: int, top: int) -> Iterator[int]:
    """The lines that open the blocks around a line. An `else` brings its `if`."""
    depth = None
    for at in range(min(line, len(text)), top, -1):
        row = text[at - 1]
        indent = len(row) - len(row.lstrip())
        if row.strip() and (depth is None or indent < depth):
            depth = indent + bool(_OTHER_BRANCH.match(row))
            yield at


def _commentary(text: Sequence[str], span: range) -> Iterator[int]:
    source = "\n".join(text[span.start - 1 : span.stop - 1])
    for comment in _COMMENT.finditer(source):
        first = span.start + source.count("\n", 0, comment.start())
        yield from range(first, first + comment[0].count("\n") + 1)


def _source(
    value: float, codebase: Codebase, file: str, span: range, foci: Mapping[int, int]
) -> Block:
    """The lines of a span that lie nearest its foci. Each focus maps to a handicap, in lines."""
    rows = numbered(codebase, file, span.start, span.stop - 1)
    commentary = set(_commentary(codebase.lines(file), span))
    # Distance counts only code, so that a long comment does not push away what follows it.
    position = partial(bisect_left, [line for line in rows if line not in commentary])
    distances = {
        line: min(abs(position(line) - position(focus)) + cost for focus, cost in foci.items())
        + (_COMMENTARY if line in commentary and foci.get(line) != 0 else 0)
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

    return Block(value, write)
