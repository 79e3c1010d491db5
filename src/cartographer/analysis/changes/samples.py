"""Finds single tests by their text, since the map does not parse them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice

from cartographer.analysis.changes.suite import Suite
from cartographer.analysis.paths.names import name_words, short_name
from cartographer.records.graph import Symbol
from cartographer.records.map import Place

# A symbol's tests are looked for in this many of the files closest to it.
_MOST_FILES_READ = 15
# A suite of this many lines is searched whole, in a few hundredths of a second.
_MOST_LINES_READ = 100_000
# A test that bears the name is a better sample than any that only uses it.
_NAMED_FOR_IT = 10
_MOST_SAMPLES = 20

# The line that opens a test: a function named as one, a marker above it, or a call that takes it.
_OPENING = re.compile(
    r"""^(?P<indent>[ \t]*+)(?:
        (?:\w+[ \t]+){0,3}(?:def|fn|fun|func|function|void)[ \t]+[Tt]est
        | (?:@|\#?\[)(?:\w+::)?(?:\w*Test|Fact|Theory|test)\b(?!\.)
        | (?:it|test|TEST\w*)(?:\.\w+)?[ \t]*[("'`]
    )""",
    re.MULTILINE | re.VERBOSE,
)
_UNINDENTED = re.compile(r"\n\w")
_ROUTE = re.compile(r"(?:(?P<method>[A-Z]+)\S* )?(?P<address>.*)", re.DOTALL)
# Tests often keep this part of an address in a constant.
_API_PREFIX = re.compile(r"^/?(?:api/)?(?:v\d+/)?")
_FIXED_PART = re.compile(r"[\w.-]+")
# A request's method stands within this many characters before its address.
_METHOD_DISTANCE = 60


def sample_naming(suite: Suite, path: str, name: str) -> Place | None:
    """The test, among those closest to a file, that is most about a name in it."""
    pattern = re.compile(rf"{re.escape(name)}(?!\w)(?<!\w{re.escape(name)})")
    best: tuple[float, Place | None] = (0, None)
    for test in islice(suite.closeness(path), _MOST_FILES_READ):
        text = suite.text(test)
        uses = [found.start() for found in pattern.finditer(text)]
        for place in _tests_around(suite, test, uses):
            opening = suite.codebase.lines(test)[place.line - 1]
            is_named_for_it = "".join(name_words(name)) in "".join(name_words(f"{test} {opening}"))
            score = suite.closeness(path)[test] + _NAMED_FOR_IT * is_named_for_it
            best = max(best, (score, place), key=lambda pair: pair[0])
    return best[1]


def sample_requesting(suite: Suite, path: str, route: str) -> Place | None:
    """A test that requests a route such as `GET /users/{id}`, known by the end of its address."""
    parsed = _ROUTE.fullmatch(route)
    assert parsed
    parts = _API_PREFIX.sub("", parsed["address"]).strip("/").split("/")
    fixed = [place for place, part in enumerate(parts) if _FIXED_PART.fullmatch(part)]
    if not fixed:
        return None
    first = fixed[-1] - (fixed[-1] - 1 in fixed)
    ending = "/".join(
        re.escape(part) if place in fixed else r"[^/\s]*[\d{%$][^/\s]*"
        for place, part in enumerate(parts)
        if place >= first
    )
    pattern = re.compile(rf"""/{ending}/?["'`?]""")
    method = (parsed["method"] or "").lower()
    for test in _searchable(suite, path):
        text = suite.text(test)
        uses = [
            found.start()
            for found in pattern.finditer(text)
            if method in text[max(0, found.start() - _METHOD_DISTANCE) : found.start()].lower()
        ]
        for place in _tests_around(suite, test, uses):
            return place
    return None


def any_sample(suite: Suite, test: str) -> Place | None:
    """The first test in a file, or its top if none is recognised. Nothing for no file."""
    if not test:
        return None
    text = suite.text(test)
    opening = _OPENING.search(text)
    return Place(test, text.count("\n", 0, opening.start() if opening else 0) + 1)


def may_be_named(suite: Suite, symbol: Symbol) -> bool:
    """Whether a test mentions a symbol, even within a longer name, or too many might to check."""
    if not is_searched_whole(suite) and not 0 < len(suite.covering(symbol.file)) < _MOST_FILES_READ:
        return True
    name = short_name(symbol)
    return any(name in suite.text(test) for test in _searchable(suite, symbol.file))


def is_searched_whole(suite: Suite) -> bool:
    """Whether a search reads every test, or only those closest to the file in question."""
    return suite.lines <= _MOST_LINES_READ


def _searchable(suite: Suite, path: str) -> Iterable[str]:
    close = suite.closeness(path)
    if is_searched_whole(suite):
        return dict.fromkeys([*close, *suite.files])
    return islice(close, _MOST_FILES_READ)


def _tests_around(suite: Suite, test: str, offsets: Sequence[int]) -> list[Place]:
    """Where the tests that hold these offsets open. Imports and fixtures above them are in none."""
    if not offsets or test not in suite.runnable:
        return []
    text = suite.text(test)
    openings = list(_OPENING.finditer(text))
    starts = [opening.start() for opening in openings]
    found = set()
    for offset in offsets[:_MOST_SAMPLES]:
        if index := bisect_right(starts, offset):
            opening = openings[index - 1]
            has_ended = opening["indent"] and _UNINDENTED.search(text, opening.end(), offset)
            # What stands at the head of the next group of tests is there for those tests.
            found.update(starts[index : index + 1] if has_ended else [opening.start()])
    return [Place(test, text.count("\n", 0, start) + 1) for start in sorted(found)]
