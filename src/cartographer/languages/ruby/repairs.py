"""Valid Ruby that the grammar rejects, respelt as something that it reads. Lines stay in place."""

import re

from tree_sitter import Node

from cartographer.languages.syntax import parse

_HEADER = r" *def [\w.]+[?!]?(?:\(.*?\))?"
_CALL_WITHOUT_BRACKETS = r"""[a-z_][\w.]*[?!]? [\w"':@][^#\n]*(?:#\{[^#\n]*)*(?<!,)"""
_REPAIRS = (
    # A symbol for one of the special globals, such as `:$'`.
    (re.compile(r""":\$[~*$?!@/\\;,.=:<>&`'"+]"""), ":$a"),
    # An endless method, such as `def greet = puts "Hello"`.
    (re.compile(rf"(?m)^({_HEADER}) = ({_CALL_WITHOUT_BRACKETS})$"), r"\1; \2; end"),
)


def parse_ruby(text: str) -> Node:
    root = parse("ruby", text.encode())
    if not root.has_error:
        return root
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    repaired = parse("ruby", text.encode())
    return root if repaired.has_error else repaired
