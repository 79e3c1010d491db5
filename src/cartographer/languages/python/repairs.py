"""Parsing, with rewrites of the newest syntax, which the grammar cannot read.

Each rewrite keeps every line in its place, and drops only what the facts do not need.
"""

import re

from tree_sitter import Node

from cartographer.languages.syntax import parse

_LAZY_IMPORT = re.compile(rb"^([ \t]*)lazy[ \t]+(?=import |from )", re.MULTILINE)
_TYPE_PARAMETERS = re.compile(rb"^[ \t]*(?:class|def|async def|type) \w+\[", re.MULTILINE)
_LONGEST_TYPE_PARAMETERS = 2000


def parse_repaired(source: bytes) -> Node:
    root = parse("python", source)
    if not root.has_error:
        return root
    repaired = _without_type_defaults(_LAZY_IMPORT.sub(rb"\1", source))
    return root if repaired == source else parse("python", repaired)


def _without_type_defaults(source: bytes) -> bytes:
    """Blank out each `= int` in `class Box[T = int]`."""
    result = bytearray(source)
    for opening in _TYPE_PARAMETERS.finditer(source):
        depth, is_default, start = 1, False, opening.end()
        for position, byte in enumerate(source[start : start + _LONGEST_TYPE_PARAMETERS], start):
            depth += (byte in b"[(") - (byte in b"])")
            if depth == 0:
                break
            if depth == 1 and byte in b"=,":
                is_default = byte == ord("=")
            if is_default and byte != ord("\n"):
                result[position] = ord(" ")
    return bytes(result)
