"""Material cut to a number of tokens, on line boundaries, with the most valuable kept."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cartographer.agent import trim
from cartographer.analysis.codebase import Codebase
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
# Handicaps, in lines. The calls that were asked for matter most, then the other code, then the
# signature, which is often followed by long documentation.
_OTHER_CODE, _SIGNATURE = 2, 5
# The other code loses a line for each so many that it lies from those calls. Otherwise a long
# function would be shown as a scatter of single lines.
_LINES_PER_HANDICAP = 8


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
    return _source(value, codebase, file, span, {line: _SIGNATURE} | foci | dict.fromkeys(calls, 0))


def around(value: float, codebase: Codebase, file: str, line: int, lines: int) -> Block:
    return _source(value, codebase, file, range(max(1, line - lines), line + lines + 1), {line: 0})


def _source(
    value: float, codebase: Codebase, file: str, span: range, foci: Mapping[int, int]
) -> Block:
    """The lines of a span that lie nearest its foci. Each focus maps to a handicap, in lines."""
    rows = numbered(codebase, file, span.start, span.stop - 1)
    distances = {
        line: min(abs(line - focus) + handicap for focus, handicap in foci.items()) for line in rows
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
