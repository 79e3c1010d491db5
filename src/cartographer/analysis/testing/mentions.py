"""The names that each test file mentions, and the routes that it requests.

Both are read from the tests' text. Linking the tests would cost several times as much as the map,
and would still miss every call on a fixture or a mock whose type is unknown.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from string import punctuation

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import short_name
from cartographer.analysis.testing.suite import Suite
from cartographer.records.endpoints import ORIGIN, UNKNOWN, is_foreign
from cartographer.records.graph import Symbol
from cartographer.system.route_table import RouteTable, fixed_words, segments_of, tied_for_best

_SEPARATORS = punctuation.replace("_", "").encode()
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

# A string that starts as an address does, and whether something is appended to it.
_ADDRESS = re.compile(
    r"""["'`]((?:https?://[^/\s"'`]*|(?:[$#]?\{[^{}\n]*\}){1,2}\w*|api|rest|v\d)?"""
    r"""/(?:\{[^{}\n]*\}|[^\s"'`{])*)["'`]"""
    r"( ?[+.] )?"
)
_INTERPOLATION = re.compile(r"[$#]?\{[^{}]*\}|\$\w+(?:->\w+)*|%[sdv]")
# A route's name, as given to `reverse` or `route`, or as the stem of a Rails helper.
_ROUTE_NAME = re.compile(r"""(?:reverse|route|url_for)\w*\(\s*["']([\w:.-]+)|_(?:path|url)\b""")
_APPENDED_TO = re.compile(r"[$\w.>-]+ ?[+.] ?$")
_LAST_WORD = re.compile(r"(?<!\w)\w*+$")
_METHOD = re.compile(r"(?i)(?<![a-z])(get|post|put|patch|delete)(?:json|async)?\W*(?:\w\W*)?$")
# The call that sends a request starts within this many characters before its address.
_BEFORE = 60
_MOST_TIED = 3


class TestMentions(Struct, frozen=True):
    files: tuple[str, ...]
    # For each name, how often each file has it. Files are indexes into `files`.
    by_name: dict[str, dict[int, int]]
    by_route: dict[int, dict[int, int]]  # The same for each index into the graph's endpoints.


def collect_mentions(codebase: Codebase, words: Iterable[str] = ()) -> TestMentions:
    """`words` are looked for as well as the names of the source."""
    suite = codebase.shared(Suite)
    names = {spelling(symbol) for symbol in codebase.graph.symbols if symbol.kind != "module"}
    names.update(words)
    routes = codebase.shared(RequestReader)
    mentions = TestMentions(tuple(suite.runnable), defaultdict(dict), defaultdict(dict))
    for number, test in enumerate(mentions.files):
        text = suite.text(test)
        for name, count in Counter(filter(names.__contains__, identifiers(text))).items():
            mentions.by_name[name][number] = count
        for route, count in Counter(routes.requested_in(text)).items():
            mentions.by_route[route][number] = count
    return mentions


def spelling(symbol: Symbol) -> str:
    """The identifier by which other code mentions a symbol."""
    return short_name(symbol).strip("?!=$#")


def identifiers(text: str) -> list[str]:
    # This is several times faster than a pattern, or than translating the text itself.
    return text.encode(errors="replace").translate(_TO_SPACES).decode().split()


def has_identifier(name: str, text: str) -> bool:
    return name in text and name in identifiers(text)


class RequestReader:
    """Finds the routes that a test's text requests."""

    def __init__(self, codebase: Codebase) -> None:
        self._endpoints = codebase.graph.endpoints
        self._table = RouteTable()
        self._named: dict[str, list[int]] = {}
        for index, endpoint in enumerate(self._endpoints):
            if (endpoint.via, endpoint.side) == ("http", "serves"):
                self._table.add(index, endpoint.key)
                self._named.setdefault(endpoint.name, []).append(index)
        self._at = cache(self._find)  # Tests repeat their addresses.

    def requested_in(self, text: str) -> Iterator[int]:
        if self._named:
            yield from self._by_address(text)
        if any(self._named):
            yield from self._by_name(text)

    def _by_address(self, text: str) -> Iterator[int]:
        base = ""
        for found in _ADDRESS.finditer(text):
            address = _INTERPOLATION.sub(UNKNOWN, found[1]) + (UNKNOWN if found[2] else "")
            before = text[max(0, found.start() - _BEFORE) : found.start()]
            if before.rstrip().endswith(("+", ".")) and (appended := _APPENDED_TO.search(before)):
                address, before = UNKNOWN + address, before[: appended.start()]
            elif before.rstrip(" f").endswith("=") and UNKNOWN not in address:
                base = base or address.rstrip("/")
            # A file often keeps the start of its addresses in a constant.
            joined = base + "/" + address[1:] if base and address.startswith(UNKNOWN) else ""
            method = _method_in(before)
            yield from (joined and self._at(joined, method)) or self._at(address, method)

    def _by_name(self, text: str) -> Iterator[int]:
        for found in _ROUTE_NAME.finditer(text):
            start = found.start()
            before = text[max(0, start - _BEFORE) : start]
            stem = _LAST_WORD.findall(before)[0]
            if (name := found[1] or stem) and name in self._named:
                method = _method_in(before.removesuffix(stem))
                yield from (route for route in self._named[name] if self._takes(route, method))

    def _find(self, address: str, method: str) -> list[int]:
        if is_foreign(address):
            return []
        origin = ORIGIN.match(address)
        path = address[origin.end() if origin else 0 :].partition("?")[0].lower()
        has_base = path.startswith(UNKNOWN)
        segments = segments_of(path.removeprefix(UNKNOWN))
        hits = [
            hit
            for hit in self._table.find(segments)
            if self._takes(hit.route, method)
            # Any file's path fits `/{name}`, so a mere string must share a word with the route.
            and (fixed_words(hit) or (method and not segments))
            and (not hit.missing or has_base or method)
        ]
        closest = tied_for_best(hits, lambda hit: (not hit.missing, hit.closeness, -hit.missing))
        best = [hit.route for hit in closest]
        return best if len({self._endpoints[each].key for each in best}) <= _MOST_TIED else []

    def _takes(self, route: int, method: str) -> bool:
        return not method or self._endpoints[route].method in ("", method)


def _method_in(before: str) -> str:
    found = _METHOD.search(before)
    return found[1].upper() if found else ""
