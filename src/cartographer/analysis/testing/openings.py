"""Recognises single tests by their text, since the map does not parse them."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from cartographer.analysis.offsets import lines_at

# The line that opens a test: a function named as one, a marker above it, or a call that takes it.
# An unindented `@` marks a whole class.
_OPENING = re.compile(
    r"""^(?P<indent>[ \t]*+)(?:
        (?:\w+[ \t]+){0,3}(?:(?:def|fn|fun|func|void)[ \t]+[Tt]|function[ \t]+t)est\w(?!.*;$)
        | (?:(?<=[ \t])@\[?|\#?\[)(?:\w+::)?(?:\w*[Tt]est|TestMethod|TestCase|Fact|Theory)\b(?!\.)
        | (?:it|test|TEST\w*)(?:\.\w+)?[ \t]*[("'`]
    )""",
    re.MULTILINE | re.VERBOSE,
)


def first_test(text: str) -> int | None:
    """The line on which the first test opens."""
    opening = _OPENING.search(text)
    return next(lines_at(text, [opening.start()])) if opening else None


def tests_around(text: str, offsets: Iterable[int]) -> list[int]:
    """Where the tests that hold these offsets open. Imports and fixtures above them are in none."""
    openings = list(_OPENING.finditer(text))
    starts = [opening.start() for opening in openings]
    found = set()
    for offset in offsets:
        index = bisect_right(starts, offset)
        if index and not _has_ended(openings[index - 1], offset):
            found.add(starts[index - 1])
        elif index or _is_title(text, offset):
            # What stands at the head of a group of tests is there for those tests.
            found.update(starts[index : index + 1])
    return list(lines_at(text, sorted(found)))


def _has_ended(opening: re.Match[str], offset: int) -> bool:
    """Whether a line up to the offset stands further left than the test does."""
    depth = len(opening["indent"])
    outdented = re.compile(rf"\n[ \t]{{0,{depth - 1}}}\w") if depth else None
    return bool(outdented and outdented.search(opening.string, opening.end(), offset + 1))


def _is_title(text: str, offset: int) -> bool:
    return "describe" in text[text.rfind("\n", 0, offset) + 1 : offset]
