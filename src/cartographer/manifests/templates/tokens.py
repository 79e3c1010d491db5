"""The little that the template languages' expressions share: strings, names, brackets and calls."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

_TOKEN = re.compile(
    r"""(?P<string>"(?:\#\{[^{}]*\}|[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)"""
    r"|(?P<symbol>(?<![\w:'\"]):\w+)"
    r"|(?P<name>[@$]*\w+(?:(?:\??\.|::|->)\w+)*\??)"
    r"|(?P<mark>=>|==|\S)"
)
_MEMBER_MARK = re.compile(r"\??\.|::|->")
_KEYWORD_MARKS = (":", "=>", "=")
# In Ruby, these end the arguments of a call that has no brackets.
_CALL_ENDS = frozenset({"do", "if", "unless"})
_DEEPEST = 20


class Token(Struct, frozen=True):
    kind: Literal["string", "name", "mark", "group"]
    text: str  # A string's content, a dotted name, a mark, or a group's opening bracket.
    inner: Sequence["Token"] = ()
    interpolates: bool = False


Tokens = Sequence[Token]


class Call(NamedTuple):
    name: str
    # By position, from "0", and by keyword. The keywords of nested hashes are among them.
    arguments: dict[str, Tokens]
    inner: Tokens  # All the tokens of its arguments.


def tokenize(code: str) -> Tokens:
    """Brackets become groups, and Ruby's symbols become strings."""
    open_groups: list[list[Token]] = [[]]
    for string, symbol, name, text in _TOKEN.findall(code):
        tokens = open_groups[-1]
        if name:
            tokens.append(Token("name", name if name.isalnum() else _MEMBER_MARK.sub(".", name)))
        elif string:
            tokens.append(Token("string", string[1:-1], interpolates=string[0] != "'"))
        elif symbol:
            tokens.append(Token("string", symbol[1:]))
        elif text in "([{" and len(open_groups) < _DEEPEST:
            open_groups.append([])
            tokens.append(Token("group", text, open_groups[-1]))
        elif text in ")]}" and len(open_groups) > 1:
            open_groups.pop()
        else:
            tokens.append(Token("mark", text))
    return open_groups[0]


def call_at(tokens: Tokens, index: int) -> Call:
    """Read a name as a call, whose arguments are in brackets or else follow it."""
    rest = tokens[index + 1 :]
    if rest and rest[0].kind == "group" and rest[0].text == "(":
        inner = rest[0].inner
    else:
        ends = (i for i, each in enumerate(rest) if each.kind == "name" and each.text in _CALL_ENDS)
        inner = rest[: next(ends, None)]
    listed = split(inner, ",")
    positional = [each for each in listed if not _has_keyword(each)]
    arguments = {str(position): each for position, each in enumerate(positional)}
    return Call(tokens[index].text, dict(_keywords(listed)) | arguments, inner)


def split(tokens: Tokens, mark: str) -> list[Tokens]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "mark" and token.text == mark:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def is_key(tokens: Tokens, index: int) -> bool:
    """Whether a name is being given a value, as in `return_url: value`."""
    if index + 1 == len(tokens) or (following := tokens[index + 1]).kind != "mark":
        return False
    is_after_test = index > 0 and tokens[index - 1].text == "?"
    return following.text in ":=" and not is_after_test


def _has_keyword(argument: Tokens) -> bool:
    return len(argument) > 2 and argument[1].kind == "mark" and argument[1].text in _KEYWORD_MARKS


def _keywords(arguments: list[Tokens]) -> Iterator[tuple[str, Tokens]]:
    for argument in arguments:
        value = argument[2:] if _has_keyword(argument) else argument
        if len(value) == 1 and value[0].kind == "group":
            yield from _keywords(split(value[0].inner, ","))
        if _has_keyword(argument):
            yield argument[0].text, value
