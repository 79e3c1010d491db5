"""Recognises single tests by their text, since the map does not parse them."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from cartographer.analysis.offsets import lines_at

# The line that opens a test: a function named as one, a marker above it, or a call that takes it.
# An unindented `@` marks a whole class.
_OPENING = re.compile(
    r"""^[ \t]*+(?:
        (?:\w+[ \t]+){0,3}(?:(?:def|fn|fun|func|void)[ \t]+[Tt]|function[ \t]+t)est\w(?!.*;$)
        | (?:(?<=[ \t])@\[?|\#?\[)(?:\w+::)?(?:\w*[Tt]est|TestMethod|TestCase|Fact|Theory)\b(?!\.)
        | (?:it|test|TEST\w*)(?:\.\w+)?[ \t]*[("'`]
    )""",
    re.MULTILINE | re.VERBOSE,
)


class SingleTest(NamedTuple):
    line: int
    title: str
    text: str


def first_test(text: str) -> int | None:
    """The line on which the first test opens."""
    opening = _OPENING.search(text)
    return next(lines_at(text, [opening.start()])) if opening else None


def tests_in(text: str) -> list[SingleTest]:
    """Each test reaches to the next, or to a line that stands further left than it does."""
    starts = [opening.start() for opening in _OPENING.finditer(text)]
    texts = (text[start:end] for start, end in pairwise([*starts, len(text)]))
    return list(map(_single_test, lines_at(text, starts), texts))


def _single_test(line: int, text: str) -> SingleTest:
    first, *rest = text.split("\n")
    indent = first[: len(first) - len(first.lstrip())]
    body = list(takewhile(lambda each: each.startswith(indent) or not each.strip(), rest))
    # The name may stand on the line after a marker.
    is_marker = first.lstrip().startswith(("@", "#", "["))
    return SingleTest(line, body[0] if is_marker and body else first, "\n".join([first, *body]))
