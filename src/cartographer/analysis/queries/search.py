"""An inverted index of the repository, and BM25 over it."""

import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import log1p

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import short_name
from cartographer.analysis.queries.file_kinds import FileKind, searchable_files, symbols_of
from cartographer.analysis.queries.terms import phrases_of, terms_in
from cartographer.records.commits import Log
from cartographer.records.endpoints import label_of
from cartographer.records.graph import Symbol

# BM25's usual values: k1, the saturation of term frequency, and b, the length normalisation.
_SATURATION = 1.2
_LENGTH_PENALTY = 0.75

# A quoted string that is long enough to be a message, on one line, and no docstring.
_STRING = re.compile(
    r"""(?<!")"((?:[^"\\]|\\.){8,200}+)"(?!")|(?<![\w'])'((?:[^'\\]|\\.){12,200}+)'"""
)
_LONGEST_LINE = 400
# A symbol's name says more about it than any word in its body. It counts this many more times.
_NAME_REPEATS = 2

Query = Mapping[str, float]
"""The weight of each term."""


class Field(Struct, frozen=True):
    """The index of one kind of text. Documents are identified by number."""

    lengths: list[float]  # Relative to the mean.
    # Each document that has a term, then how often. Packed numbers load without being parsed.
    postings: dict[str, bytes]

    def score(self, query: Query, within: Sequence[range] | None = None) -> dict[int, float]:
        """BM25 for the documents that have any of the terms."""
        scores: dict[int, float] = defaultdict(float)
        lengths = self.lengths
        for term in filter(self.postings.__contains__, query):
            packed = self._unpack(term)
            documents, counts = packed[::2], packed[1::2]
            weight = query[term] * self.inverse_frequency(term)
            for part in within or [range(len(lengths))]:
                found = slice(bisect_left(documents, part.start), bisect_left(documents, part.stop))
                for document, count in zip(documents[found], counts[found], strict=True):
                    damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths[document]
                    scores[document] += weight * count / (count + _SATURATION * damping)
        return scores

    def documents_with(self, term: str) -> Sequence[int]:
        return self._unpack(term)[::2]

    def inverse_frequency(self, term: str) -> float:
        count = len(self.documents_with(term))
        return log1p((len(self.lengths) - count + 0.5) / (count + 0.5))

    def _unpack(self, term: str) -> memoryview:
        return memoryview(self.postings.get(term, b"")).cast("I")


class Message(Struct, frozen=True, array_like=True, gc=False):
    """A line with a string that a user may see, and so may quote."""

    file: int
    line: int
    phrases: int


class SearchIndex(Struct, frozen=True):
    files: list[str]
    kinds: list[FileKind]
    lines: list[int]
    first_symbols: list[int]  # For each file, the number of its first symbol.
    file_text: Field
    file_path: Field
    file_offers: Field  # The routes, entities and configuration keys that it holds.
    symbol_text: Field  # Without the symbols written inside it.
    messages: list[Message]
    message_phrases: Field


def build_search_index(codebase: Codebase) -> SearchIndex:
    kinds, offers = dict(searchable_files(codebase)), _offers(codebase)
    first_symbols, messages, lengths = [], [], []
    file_offers = _Builder()
    file_text, file_path, symbol_text, message_phrases = (_Builder() for _ in range(4))
    for number, path in enumerate(kinds):
        symbols = symbols_of(codebase, path)
        lines = codebase.tree.read(path).split("\n")
        first_symbols.append(len(symbol_text))
        lengths.append(len(lines))
        whole: list[str] = []
        for symbol, text in zip(symbols, _own_texts(symbols, lines), strict=True):
            terms = [] if symbol.test else terms_in(text)
            whole += terms
            if terms and symbol.kind != "module":
                terms += terms_in(symbol.name) + terms_in(short_name(symbol)) * _NAME_REPEATS
            symbol_text.add(terms)
        file_text.add(whole)
        file_path.add(terms_in(path.rsplit(".", 1)[0]))
        file_offers.add(sorted(set(terms_in(" ".join(offers[path])))))
        for line, phrases in _messages(lines) if path in codebase.subject else ():
            messages.append(Message(number, line, len(phrases)))
            message_phrases.add(list(dict.fromkeys(phrases)))
    return SearchIndex(
        list(kinds),
        list(kinds.values()),
        lengths,
        first_symbols,
        file_text.build(),
        file_path.build(),
        file_offers.build(),
        symbol_text.build(),
        messages,
        message_phrases.build(),
    )


def index_subjects(index: SearchIndex, log: Log) -> Field:
    """For each file, the subjects of the commits that changed it."""
    terms: dict[str, list[str]] = defaultdict(list)
    for commit in log.changes:
        for path in commit.files:
            terms[path] += terms_in(commit.subject)
    subjects = _Builder()
    for path in index.files:
        subjects.add(terms[path])
    return subjects.build()


def _offers(codebase: Codebase) -> dict[str, list[str]]:
    """A route's full address or a key's prefix is often spelt far from the file that has it."""
    graph, offers = codebase.graph, defaultdict(list)
    for endpoint in graph.endpoints:
        if endpoint.side == "serves":
            offers[codebase.symbols[endpoint.symbol].file].append(label_of(endpoint.key))
    for entity in graph.entities:
        offers[entity.file] += [entity.name, entity.table, *(each.name for each in entity.fields)]
    for setting in graph.settings:
        offers[setting.file].append(setting.name)
    return offers


class _Builder:
    def __init__(self) -> None:
        self._lengths: list[int] = []
        self._postings: dict[str, array[int]] = defaultdict(partial(array, "I"))

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, terms: Sequence[str]) -> None:
        document = len(self._lengths)
        self._lengths.append(len(terms))
        for term, count in Counter(terms).items():
            postings = self._postings[term]
            postings.append(document)
            postings.append(count)

    def build(self) -> Field:
        documents, total = len(self), sum(self._lengths) or 1
        return Field(
            [length * documents / total for length in self._lengths],
            {term: packed.tobytes() for term, packed in self._postings.items()},
        )


def _own_texts(symbols: Sequence[Symbol], lines: Sequence[str]) -> Iterator[str]:
    """Each symbol's lines, less those of the symbols inside it. The module is left the rest."""
    holders = [0] * len(lines)
    for number, symbol in enumerate(symbols[1:], start=1):
        first = symbol.line - 1
        # Most languages document a symbol above its definition.
        while 0 < first <= len(lines) and _is_comment(lines[first - 1]):
            first -= 1
        holders[first : symbol.end_line] = [number] * (symbol.end_line - first)
    own: list[list[str]] = [[] for _ in symbols]
    for holder, line in zip(holders, lines, strict=False):
        own[holder].append(line)
    return map("\n".join, own)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("//", "/*", "*", "#", "@"))


def _messages(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        if ('"' in line or "'" in line) and len(line) <= _LONGEST_LINE:
            phrases = []
            for text in map("".join, _STRING.findall(line)):
                if " " in text or not text.isascii():
                    phrases += phrases_of(text)
            if phrases:
                yield number, phrases
