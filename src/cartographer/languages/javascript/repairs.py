"""Rewrites of valid TypeScript that the grammar cannot read. Each keeps every position.

One such error can cost the declarations around it, and recovering from it is slow.
"""

import re

_VARIANCE = re.compile(rb"[<,]\s*((?:in|out) (?:out )?)[A-Z_]")
_TYPE_PARAMETERS = re.compile(rb"<(?<=\s[ \t]<)(?:[A-Z\n]|const )")
_COMMENT_MARK = re.compile(rb"/[/*]|^\s*\*")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"']|(?<!=)>)$")
_AWAITS_MORE = re.compile(rb"\b(?:(?:function|class|interface|type) \w+|extends|as|new)$")
# Enough of a line's end to hold a keyword and a name.
_TAIL = 80


def repaired(source: bytes) -> bytes:
    result = bytearray(source)
    # The grammar knows no `in` or `out` before a type parameter.
    for found in _VARIANCE.finditer(source):
        start, end = found.span(1)
        if not _COMMENT_MARK.search(_line_before(source, start)):
            result[start:end] = b" " * (end - start)
    # It also reads a generic call signature as the type arguments of the member above it.
    for found in _TYPE_PARAMETERS.finditer(source):
        start = found.start()
        if _line_before(source, start).isspace() and _follows_a_type(source, start):
            result[start - 1] = ord(";")
    return bytes(result)


def _line_before(source: bytes, position: int) -> bytes:
    return source[source.rfind(b"\n", 0, position) + 1 : position]


def _follows_a_type(source: bytes, position: int) -> bool:
    """Whether the code above a line, comments aside, ends as a member with no semicolon does."""
    while (position := source.rfind(b"\n", 0, position)) > 0:
        above = _line_before(source, position).rstrip()
        if above.endswith(b"*/"):
            position = max(source.rfind(b"/*", 0, position), 0)
            above = _line_before(source, position)
        if code := above.partition(b"//")[0].strip()[-_TAIL:]:
            return bool(_ENDS_A_TYPE.search(code)) and not _AWAITS_MORE.search(code)
    return False
