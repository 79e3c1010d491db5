"""Finds the tests that mention a name or request a route."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from cartographer.analysis.names import likeness, name_words, short_name, stem
from cartographer.analysis.offsets import offsets_of
from cartographer.analysis.paths.demand import is_fixed, parse_route
from cartographer.analysis.testing.openings import first_test, tests_around
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.records.map import Place

# A symbol's tests are looked for in this many of the files closest to it.
_MOST_FILES_READ = 15
# A suite of this many lines is searched whole, in a few hundredths of a second.
_MOST_LINES_READ = 100_000
# A test that bears the name is a better sample than any that only uses it.
_NAMED_FOR_IT = 10
_MOST_SAMPLES = 20

# Tests often keep this part of an address in a constant.
_API_PREFIX = re.compile(r"^/?(?:api/)?(?:v\d+/)?")
# A request's method stands within this many characters before its address.
_METHOD_DISTANCE = 60


def sample_naming(suite: Suite, path: str, name: str) -> Place | None:
    """The test, among those closest to a file, that is most about a name in it."""
    best: tuple[float, Place | None] = (0, None)
    for test in islice(suite.closeness(path), _MOST_FILES_READ):
        uses = list(offsets_of(name, suite.text(test)))
        for place in _tests_around(suite, test, uses):
            title = _title(suite, place)
            is_named_for_it = "".join(name_words(name)) in "".join(name_words(title))
            score = suite.closeness(path)[test] + _NAMED_FOR_IT * is_named_for_it
            score += likeness(name, title)
            best = max(best, (score, place), key=lambda pair: pair[0])
    return best[1]


def sample_requesting(suite: Suite, handler: Symbol, route: str) -> Place | None:
    """A test that requests a route such as `GET /users/{id}`, known by the end of its address."""
    method, parts = parse_route(route)
    parts = _API_PREFIX.sub("", "/".join(parts)).split("/")
    fixed = [place for place, part in enumerate(parts) if is_fixed(part)]
    if not fixed:
        return None
    first = fixed[-1] - (fixed[-1] - 1 in fixed)
    ending = "/".join(
        re.escape(part) if place in fixed else r"[^/\s]*[\d{%$][^/\s]*"
        for place, part in enumerate(parts)
        if place >= first
    )
    pattern = re.compile(rf"""/{ending}/?["'`?]""")
    requests: list[Place] = []
    for test in _searchable(suite, handler.file):
        text = suite.text(test)
        uses = [
            found.start()
            for found in pattern.finditer(text)
            if method in text[max(0, found.start() - _METHOD_DISTANCE) : found.start()].upper()
        ]
        requests += _tests_around(suite, test, uses)
    # Many tests make a request only on their way to something else.
    about = f"{route} {handler.name}"
    return max(requests, key=lambda place: likeness(about, _title(suite, place)), default=None)


def any_sample(suite: Suite, test: str) -> Place | None:
    """The first test in a file, or its top if none is recognised. Nothing for no file."""
    return Place(test, first_test(suite.text(test)) or 1) if test else None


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
    if not offsets or test not in suite.runnable:
        return []
    return [Place(test, line) for line in tests_around(suite.text(test), offsets[:_MOST_SAMPLES])]


def _title(suite: Suite, test: Place) -> str:
    """A test's file and name. The name may stand on the line after a marker."""
    opening = suite.codebase.lines(test.file)[test.line - 1 : test.line + 1]
    return " ".join([stem(test.file), *opening[: 1 if "(" in opening[0] else 2]])
