"""Takes the preprocessor out of a file, so that a grammar sees plain code on the same lines."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cartographer.languages.c.macros import Macro, expand_declarations, is_balanced, read_macro
from cartographer.languages.c.markers import without_markers

_COMMENT_OR_LITERAL = re.compile(
    r"/(?:\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?|/(?:[^\n\\]++|\\.)*+(?:\n[ \t]*//[^\n]*+)*+)"
    r'|"(?:(?<=R")(?P<fence>\w{0,16})\(.*?\)(?P=fence)"|(?:[^"\\\n]++|\\.)*+")'
    r"|'(?:\\.[0-9a-fA-F]{0,8}|[^'\\\n])'",
    re.DOTALL,
)
_RAW_PREFIX = re.compile(r'R(?="\d+")')
# What follows the `#define` of a number. Some headers hold little else, so a run is one match.
_CONSTANT = r"[ \t]++\w++[ \t]++[\d(][^\n\\!]*+(?=\n)"
_DIRECTIVE = re.compile(
    r"\n[ \t]*#[ \t]*(\w*)"
    rf"((?<=#define){_CONSTANT}(?:\n++#define{_CONSTANT})*+|(?:[^\n\\]++|\\.)*+)",
    re.DOTALL,
)
_INCLUDED = re.compile(r'[ \t]*("[^"\n]+"|<[^>\n]+>)')
_INCLUDE_START = re.compile(r"[ \t]*#[ \t]*include[ \t]*")
_NEVER = re.compile(r"\s*\(?(0|false)\)?\s*(&&|$)")
# A branch that holds whole statements, declarations or table rows.
_WHOLE_END = re.compile(r"(?:[;}:]|\},)\Z")
_CONTINUATION = re.compile(r"else\b|[^\w{}*(~\[]")
# The rows of an array that holds only numbers and constants, and so no function.
_TABLE = re.compile(r"\] ?=\s*\{(?:[\s,{}-]++|\d\w*+|[A-Z][A-Z\d_]*+)++(?<=\});")
# `(Shape::*draw)` and `(shape->*draw)` trip the grammar, and are followed as plain pointers.
_MEMBER_POINTER = re.compile(r"\([A-Za-z_][\w.:>-]*(?<=::|->|\w\.)\*")
# Few files have one, and their star is much the quicker part to search for.
_MEMBER_STAR = re.compile(r"\*(?<=[:>.]\*)")


class Include(NamedTuple):
    spelling: str  # With its quotes or angle brackets.
    line: int


@dataclass
class Source:
    code: str = ""
    includes: list[Include] = field(default_factory=list)
    macros: list[Macro] = field(default_factory=list)
    # The comments that stand on lines of their own, by their last line.
    comments: dict[int, str] = field(default_factory=dict)
    # The content of each string, by the number that stands for it in the code.
    strings: dict[str, str] = field(default_factory=dict)
    first_directive: int = 0  # Its line.
    # The lines of each `#if` that has no `#else`, and so may be left out of a build.
    optional: list[range] = field(default_factory=list)
    # The lines of the directives that stand inside any `#if` but the include guard.
    conditional: set[int] = field(default_factory=set)


@dataclass
class _Branch:
    line: int
    is_dead: bool
    pieces: list[str] = field(default_factory=list)


def preprocess(text: str) -> Source:
    source = Source()
    # A line break in front lets every pattern find a line's start by a literal, which is fast.
    code = _without_comments("\n" + text.replace("\r\n", "\n"), source)
    code = _without_directives(_RAW_PREFIX.sub("", code) if 'R"' in code else code, source)
    code, source.macros = expand_declarations(code, source.macros)
    code = without_markers(_TABLE.sub(_emptied, code))
    source.code = _MEMBER_POINTER.sub("(*", code) if _MEMBER_STAR.search(code) else code
    return source


def _without_comments(text: str, source: Source) -> str:
    """The text with comments removed, and each string's content replaced by a number."""
    line = position = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal line, position
        token = match[0]
        if token[0] == "'":
            return "'c'"
        start, end = match.span()
        breaks = "\n" * token.count("\n")
        line_start = text.rfind("\n", 0, start) + 1
        if token[0] == '"':
            if token == '""' or _INCLUDE_START.fullmatch(text, line_start, start):
                return token
            number, fence = str(len(source.strings)), match["fence"]
            source.strings[number] = token[1:-1] if fence is None else _raw_content(token, fence)
            return f'"{number}"' + breaks.replace("\n", "\\\n")
        if line_start == start or text[line_start:start].isspace():
            line += text.count("\n", position, end)
            position = end
            source.comments[line] = token
        # A comment inside a macro's definition does not end it.
        is_continued = breaks and text[end : end + 80].lstrip(" \t").startswith("\\")
        return breaks.replace("\n", "\\\n") if is_continued else breaks or " "

    return _COMMENT_OR_LITERAL.sub(replace, text)


def _raw_content(token: str, fence: str) -> str:
    """The content of `R"fence(...)fence"`, as an ordinary string would spell it."""
    return token[len(fence) + 2 : -len(fence) - 2].replace("\\", "\\\\")


def _without_directives(code: str, source: Source) -> str:
    """Record includes and macros, and keep every branch of an `#if` that can stand together."""
    conditionals = [[_Branch(0, is_dead=False)]]
    line = position = guard_line = 0
    for match in _DIRECTIVE.finditer(code):
        keyword, rest = match.groups()
        branch = conditionals[-1][-1]
        before, breaks = code[position : match.start()], rest.count("\n") + 1
        branch.pieces += (before, "\n" * breaks)
        first_line = line + before.count("\n") + 1
        line, position = first_line + breaks - 1, match.end()
        source.first_directive = source.first_directive or first_line
        if len(conditionals) > 1 and conditionals[-1][0].line != guard_line:
            source.conditional.add(first_line)
        if first_line == source.first_directive and (keyword == "ifndef" or "!defined" in rest):
            guard_line = first_line
        if keyword in ("if", "ifdef", "ifndef"):
            conditionals.append([_Branch(first_line, branch.is_dead or bool(_NEVER.match(rest)))])
        elif keyword.startswith("el") and len(conditionals) > 1:
            conditionals[-1].append(_Branch(first_line, conditionals[-2][-1].is_dead))
        elif keyword == "endif" and len(conditionals) > 1:
            if len(conditionals[-1]) == 1:
                source.optional.append(range(branch.line, line))
            _close(conditionals)
        elif branch.is_dead:
            continue
        elif keyword == "define" and (macro := read_macro(rest, first_line)):
            source.macros.append(macro)
        elif keyword == "include" and (included := _INCLUDED.match(rest)):
            source.includes.append(Include(included[1], first_line))
    conditionals[-1][-1].pieces.append(code[position:])
    while len(conditionals) > 1:
        _close(conditionals)
    return "".join(conditionals[0][0].pieces).replace("\\\n", "\n")


def _emptied(table: re.Match[str]) -> str:
    """An array without its rows, which can take longer to parse than all the code around it."""
    return "] = {" + "\n" * table[0].count("\n") + "};" if is_balanced(table[0]) else table[0]


def _close(conditionals: list[list[_Branch]]) -> None:
    branches = conditionals.pop()
    texts = ["".join(branch.pieces) for branch in branches]
    kept = [index for index, branch in enumerate(branches) if not branch.is_dead]
    if len(kept) > 1:
        if not all(is_balanced(texts[index]) for index in kept):
            # A later `#if` closes what this one opens, and the first branches of both agree.
            kept = kept[:1]
        elif not all(_is_whole(texts[index].strip()) for index in kept):
            kept = [max(kept, key=lambda index: len("".join(texts[index].split())))]
    conditionals[-1][-1].pieces += [
        text if index in kept else "\n" * text.count("\n") for index, text in enumerate(texts)
    ]


def _is_whole(code: str) -> bool:
    if code.endswith(")"):
        # This is a macro's use after whole code, or else a function's head or a condition.
        return code.rpartition("\n")[2].partition("(")[0].isupper() and code[0].isalpha()
    return not code or bool(_WHOLE_END.search(code[-2:]) and not _CONTINUATION.match(code))
