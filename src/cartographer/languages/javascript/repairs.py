"""Parsing, with rewrites of valid code that the grammars cannot read.

One such error can cost the declarations around it. Each rewrite keeps every position, and drops
only what the facts do not need.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.syntax import parse


class _Rewrite(NamedTuple):
    start: int
    end: int
    filler: bytes = b" "  # Repeated over the whole span.


# The patterns open with fixed text where they can, since a search skips quickly to that.
_VARIANCES = [re.compile(word + rb" (?:out )?(?=[A-Z_])") for word in (b"in", b"out")]
_CALL_SIGNATURE = re.compile(rb"<(?<=\s[ \t]<)(?:[A-Z\n]|const )")
_MEMBER_LIKE_OPERATOR = re.compile(rb"in(?<=[ \t]in)(?:stanceof)?(?:[_\d$]\w*)?\??:")
_COMMENT_MARK = re.compile(rb"/[/*]|^\s*\*")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"']|(?<!=)>)$")
_AWAITS_MORE = re.compile(rb"\b(?:(?:function|class|interface|type) \w+|extends|as|new)$")
_END_OF_TAG_TYPES = re.compile(rb">`")
_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
# Each pattern's group is overwritten with its filler.
_UNREADABLE = (
    (rb"abstract(?<!\wabstract) (override|accessor) ", b" "),
    (rb"(override)(?<!\woverride) abstract ", b" "),
    (rb"(accessor)(?<!\waccessor) [\w#$]+[!?]?\s*[:=;]", b" "),
    (rb"export(?<!\wexport) (type) \*", b" "),
    (rb"import(?<!\wimport) (defer) \*", b" "),
    (rb"""from(?<!\wfrom) ["'][^"'\n]*["'] (with \{[^{}\n]*\})""", b" "),
    (rb"for(?<!\wfor) (?:await )?\(((?:await )?using) \w+ of ", b" "),
    # A module as a type becomes an unknown name.
    (rb"""typeof(?<!\wtypeof) (import\(["'][^"'\n]*["']\))""", b"_"),
    (rb"""(import\(["'][^"'\n]*["']\))\.(?!then|catch|finally)""", b"_"),
    # A keyword that names a member or a parameter.
    (rb"abstrac(?<=[\s{;]abstrac)(t)\??:", b"_"),
    (rb"\((any|string|number|boolean|object|symbol|unknown)\) =>", b"_"),
    # Flow's mark on a type guard.
    (rb" (%checks) ", b" "),
)
_NOT_CODE = frozenset({"comment", "string_fragment", "regex_pattern", "jsx_text"})
# An error can hide the next one, so the text is read again after each round of rewrites.
_MOST_ROUNDS = 3
# Enough of a line's end to hold a keyword and a name.
_TAIL = 80
_LONGEST_TYPE_ARGUMENTS = 2000


def parse_repaired(grammar: str, source: bytes) -> Node:
    if grammar == "typescript":
        # These fill some libraries, and the parser is slow to recover from them.
        signatures = _missing_semicolons(source, _CALL_SIGNATURE)
        source = _rewritten(source, [*_variance_marks(source), *signatures])
    root = parse(grammar, source)
    for _ in range(_MOST_ROUNDS):
        # A typed template tag can be misread as two comparisons, which is no error.
        rewrites = [] if grammar == "javascript" else list(_tag_types(source, root))
        if root.has_error:
            rewrites += _unreadable(source, root)
            rewrites += _ampersands(source, root) if grammar != "typescript" else ()
        if not rewrites:
            break
        source = _rewritten(source, rewrites)
        root = parse(grammar, source)
    return root


def _rewritten(source: bytes, rewrites: list[_Rewrite]) -> bytes:
    result = bytearray(source)
    for start, end, filler in rewrites:
        lines = source[start:end].split(b"\n")
        result[start:end] = b"\n".join(filler * len(line) for line in lines)
    return bytes(result)


def _unreadable(source: bytes, root: Node) -> Iterator[_Rewrite]:
    for pattern, filler in _UNREADABLE:
        for found in re.finditer(pattern, source):
            if _is_code(root, found.start(1)):
                yield _Rewrite(*found.span(1), filler)
    yield from _variance_marks(source)
    yield from _missing_semicolons(source, _MEMBER_LIKE_OPERATOR)


def _variance_marks(source: bytes) -> Iterator[_Rewrite]:
    """`in` or `out` before a type parameter."""
    for variance in _VARIANCES:
        for start, end in map(re.Match.span, variance.finditer(source)):
            is_listed = source[max(start - _TAIL, 0) : start].rstrip().endswith((b"<", b","))
            if is_listed and not _COMMENT_MARK.search(_line_before(source, start)):
                yield _Rewrite(start, end)


def _missing_semicolons(source: bytes, member: re.Pattern[bytes]) -> Iterator[_Rewrite]:
    """Members that would be read as the rest of the type above them, such as `in_stock: 1`."""
    for found in member.finditer(source):
        start = found.start()
        if _line_before(source, start).isspace() and _follows_a_type(source, start):
            yield _Rewrite(start - 1, start, b";")


def _tag_types(source: bytes, root: Node) -> Iterator[_Rewrite]:
    """The type arguments in ``sql<Row>`select 1` ``."""
    for found in _END_OF_TAG_TYPES.finditer(source):
        end = found.start() + 1
        start = _opening_bracket(source, end) if _is_code(root, found.start()) else 0
        follows_tag = source[start - 1 : start].isalnum() or source[start - 1 : start] == b")"
        if follows_tag and source[start + 1 : start + 2] != b"/":
            yield _Rewrite(start, end)


def _opening_bracket(source: bytes, end: int) -> int:
    """The position of the `<` that is closed just before `end`, or else 0."""
    depth = 0
    for position in range(end - 1, max(end - _LONGEST_TYPE_ARGUMENTS, 0), -1):
        if source[position] == ord(">") and source[position - 1] != ord("="):
            depth += 1
        elif source[position] == ord("<"):
            depth -= 1
        if depth == 0:
            return position if position < end - 1 else 0
    return 0


def _ampersands(source: bytes, root: Node) -> Iterator[_Rewrite]:
    """A bare `&` in JSX. Should one be an operator after all, `|` is as valid there."""
    for found in _AMPERSAND.finditer(source):
        node = root.descendant_for_byte_range(*found.span())
        if node is not None and node.parent is not None and node.parent.has_error:
            start, end = node.byte_range if node.type == "&&" else found.span()
            yield _Rewrite(start, end, b"|")


def _is_code(root: Node, position: int) -> bool:
    node = root.descendant_for_byte_range(position, position + 1)
    return node is not None and node.type not in _NOT_CODE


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
