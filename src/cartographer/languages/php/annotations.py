"""Attributes, and the annotations in doc comments that did their job before PHP 8."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.php.calls import invoke
from cartographer.languages.php.names import class_named
from cartographer.languages.php.walker import PhpWalker
from cartographer.languages.syntax import parse, parts
from cartographer.records.expressions import Defined
from cartographer.records.facts import Variable

# Unlike a tag such as `@param`, an annotation names a class.
_ANNOTATION = re.compile(r"(?m)^[ \t/*]*@([A-Z][\w\\]*)(\(?)")
_TOKEN = re.compile(r'"[^"]*"|\n[ \t]*\*(?!/)|[\w\\]+(?:::\w+)?|.|\n')
_RESPELT = {"{": "[", "}": "]", "@": "new "}


def annotate(walker: PhpWalker, target: Defined | Variable, node: Node, comment: str) -> None:
    _apply(walker, target, node)
    if "@" not in comment:
        return
    first_row = max(node.start_point[0] - comment.count("\n") - 1, 0)
    for name, arguments, offset in _annotations(comment):
        if arguments or name.partition("\\")[0] in walker.aliases:
            source = f"<?php #[{name}{arguments}] class A {{}}".encode()
            row = first_row + comment.count("\n", 0, offset)
            with walker.reading(parse(walker.grammar.name, source, row)) as statements:
                _apply(walker, target, statements[-1])


def _apply(walker: PhpWalker, target: Defined | Variable, node: Node) -> None:
    for group in parts(walker.child(node, "attributes")):
        for attribute in parts(group):
            cls = class_named(walker, walker.text(attribute.named_child(0)), attribute)
            made = invoke(walker, cls, walker.child(attribute, "parameters"), attribute, "new")
            walker.facts.decorate(target, made, attribute)


def _annotations(comment: str) -> Iterator[tuple[str, str, int]]:
    """The name of each, its arguments as an attribute would spell them, and its offset."""
    position = 0
    while found := _ANNOTATION.search(comment, position):
        arguments, position = _respell(comment, found.start(2)) if found[2] else ("", found.end())
        yield found[1], arguments, found.start(1)


def _respell(comment: str, start: int) -> tuple[str, int]:
    """`(a={"b"="c"})` as `(a:['b'=>'c'])`, and where it ends."""
    pieces: list[str] = []
    open_brackets: list[str] = []
    for token in _TOKEN.finditer(comment, start):
        text = token[0]
        if text in ("(", "{"):
            open_brackets.append(text)
        elif text in (")", "}"):
            open_brackets.pop()
        if text in ("=", ":"):
            pieces.append(":" if open_brackets[-1] == "(" else "=>")
        elif text[0] == '"':
            pieces.append("'" + text[1:-1].replace("'", "\\'") + "'")
        else:
            pieces.append("\n" if text[0] == "\n" else _RESPELT.get(text, text))
        if not open_brackets:
            return "".join(pieces), token.end()
    return "", len(comment)
