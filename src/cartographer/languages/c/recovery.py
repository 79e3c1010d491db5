"""Parses a file one function at a time, where the parser could not recover from an error."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.syntax import parse

_BRACE = re.compile(r"\)\s*(?:const\s*)?\{|[{}]")
_CLOSED_AT_MARGIN = re.compile(r"\n\};?(?=\n)")
_CALL_OR_BREAK = re.compile(
    r"\n|(?<![\w.>:])(?!(?:if|for|while|switch|return|sizeof|catch)\b)"
    r"[A-Za-z_]\w*+(?:(?:\.|->|::)\w++)*+(?=\s*\()"
)


def has_lost_functions(root: Node) -> bool:
    """Whether an error has broken a function up, or merged it with the next."""
    return root.has_error and (root.is_error or any(map(_is_damaged, root.children)))


def _is_damaged(node: Node) -> bool:
    if node.is_error:
        return b"{" in (node.text or b"") or b"}" in (node.text or b"")
    may_run_on = node.has_error and node.type in ("function_definition", "declaration")
    return may_run_on and b"\n}\n" in (node.text or b"")


def parse_in_pieces(grammar: str, code: str) -> Iterator[Node]:
    """A tree for each stretch that ends with a brace at the margin, on the file's own lines."""
    bodies = _function_bodies(code)
    ends = [brace.end() for brace in _CLOSED_AT_MARGIN.finditer(code)]
    start = lines = 0
    for end in [*ends, len(code)]:
        ended = []
        while bodies and bodies[-1].stop <= end:
            ended.append(bodies.pop())
        # The cases of a long `switch` often close at the margin too.
        if bodies and end in bodies[-1]:
            bodies += reversed(ended)
            continue
        root = parse(grammar, ("\n" * lines + code[start:end]).encode())
        if ended and ended[-1].stop == end and not _ends_with_function(root):
            head, body = code[start : ended[-1].start], code[ended[-1].start : end]
            root = parse(grammar, ("\n" * lines + head + _calls_only(body)).encode())
        yield root
        start, lines = end, lines + code.count("\n", start, end)


def _function_bodies(code: str) -> list[range]:
    """The outermost pairs of braces that follow a closing bracket, the last first."""
    bodies: list[range] = []
    opened: list[re.Match[str]] = []
    for brace in _BRACE.finditer(code):
        if brace[0] != "}":
            opened.append(brace)
        elif opened and (opening := opened.pop())[0] != "{":
            while bodies and bodies[-1].start >= opening.end():
                bodies.pop()
            bodies.append(range(opening.end() - 1, brace.end()))
    return bodies[::-1]


def _ends_with_function(root: Node) -> bool:
    last = root.children[-1] if root.children else root
    while last.type == "template_declaration":
        last = last.children[-1]
    return not root.has_error or last.type == "function_definition"


def _calls_only(body: str) -> str:
    """A body that any grammar can read, with only its calls, each on its own line number."""
    found = _CALL_OR_BREAK.findall(body)
    return "{" + "".join([each if each == "\n" else f"{each}();" for each in found]) + "}"
