"""Finds the literals and words that are not evidently harmless, whatever name they are given.

A word is familiar if the repository uses it in a name, or if many projects do (words.txt).
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from cartographer.records.endpoints import ORIGIN
from cartographer.redaction.spans import Span

LONGEST_ABBREVIATION = 3
"""Words of up to this length are too many to list, and count as familiar."""

_SHORTEST_PASSWORD = 6
# A literal is hidden when at least this share of its letters is in unfamiliar words.
_UNFAMILIAR_SHARE = 0.5
# Shorter random strings cannot be told from names, and are too short to be keys.
_SHORTEST_KEY = 24
# Random text changes between digits, capitals and small letters far more often than names do.
_RANDOM_CHANGE_SHARE = 0.4
# Names are made of words, while random text has few runs of letters as long as a word.
_RANDOM_WORD_SHARE = 0.6

_RUN = re.compile(r"[A-Za-z0-9]+")
# Splitting bytes is many times faster than a search for runs.
_ONLY_RUNS = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256))
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_LONG_RUN = re.compile(rf"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{{{_SHORTEST_KEY},}}+={{0,2}}")
_SHORT_COMMIT = re.compile(r"[0-9a-f]{7,8}")
_HEX_KEY = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{32,}", re.IGNORECASE)

# Excerpts start anywhere and prompts mix languages, so one loose lexer serves for all code.
_SHORT_LITERAL = r"""
    (?P<quote>"|(?<![A-Za-z]{3})')(?P<short>(?:\\.|(?!(?P=quote))[^\\\n]){0,2000}+)(?P=quote)
"""
_LITERAL = re.compile(_SHORT_LITERAL, re.VERBOSE)
_LITERAL_OR_COMMENT = re.compile(
    r"""(?xm)
      (?P<triple>\"\"\"|\'\'\')(?P<long>(?s:.*?))(?:(?P=triple)|\Z)
    | `(?P<template>[^`]{0,2000}+)`
    | (?<![^\s;,(){}])/\*(?P<block>(?s:.*?))(?:\*/|\Z)
    | (?:(?<![^\s;,(){}])(?://|\#(?!\[|define|if)|--[ ]|<!--) | ^[ \t]*+\*[ ])(?P<comment>.*)
    |"""
    + _SHORT_LITERAL
)
_TOKEN = re.compile(rf"(?:(?![\"'`,;()<>])[!-~]){{{_SHORTEST_PASSWORD},}}")
_KEY_END = re.compile(r" *(?::|=>)")
_LOOK_BEHIND = 60  # In characters. Enough to pass over a line's indentation.
_DIGIT = re.compile(r"\d")
_ADDRESS = re.compile(
    r"""(?x)
      [\w+.-]*+:// | [.~@\#$]{0,2}/ | @[\w-]++/
    | [\w.@/*-]{1,200}\.[a-z]{1,5}(?::\d+)?(?:[/?\#]|\W*$)
    """
)
# Escapes, placeholders, colours, dates and times, quantities, and versions.
_FORMAT = re.compile(
    r"""(?x)
      \\(?:[xuU][0-9a-fA-F]{2,8}|[a-z]) | \{[\w.!$()\[\] ]{0,80}[:}] | %[-\d.]{0,9}[A-Za-z]
    | \#[0-9a-fA-F]{3,8}\b | \b0x[0-9a-fA-F]{1,16}\b | \b(?:U\+|RFC|rfc|ISO|iso)[0-9A-F]{3,6}\b
    | \b(?:([yYMdDHhmsS])\1{1,3}T?)++\b | (?<=-)\d\dT\d\d
    | \b\d{1,5}(?:x\d{1,5}|[A-Za-z]{1,3})\b | \bv\d{1,3}(?:alpha|beta)\d?\b
    """
)
# Such as Winter!2024, in which each part alone is harmless.
_DECORATED_WORD = re.compile(r"[A-Za-z]{3,}+[!@#$%&*]++\d{2,}+[!@#$%&*]*")
_PASSWORD_FORM = re.compile(
    r"""(?xi)
      (?!19|20)\d{6,}+(?<!00)  # A number that is no year, date or round figure.
    | (?!0{8})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}  # Some services' keys are UUIDs.
    | [^\x00-\x7f]{4,}+\d{3,}  # A word in another script, and a number.
    | (?:super|top|very|my|your|dev)\S{0,20}?(?:secret|password)(?:[._-]?(?:key|pw))?
    """
)
_ONE_CASE_NAME = re.compile(r"[A-Z\d]++(?:_++[A-Z\d]++)++|[a-z\d]++(?:[_./:-]++[a-z\d]++)++")


class Vocabulary:
    """The familiar words. A repository's `names` are read only if the common words fall short."""

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        self._names = names

    def is_familiar(self, word: str) -> bool:
        word = word.lower()
        return (
            len(word) <= LONGEST_ABBREVIATION
            or word.isdigit()
            or word in _common_words()
            or word in self._own_words
        )

    @cached_property
    def _own_words(self) -> set[str]:
        return words_in(" ".join(set(self._names())))


def words_in(text: str) -> set[str]:
    """Each run of letters and digits, and each of its camel-case parts, in lower case."""
    runs = b" ".join(set(text.encode(errors="replace").translate(_ONLY_RUNS).split())).decode()
    return {*runs.lower().split(), *map(str.lower, set(_WORD.findall(runs)))}


def suspects_in_code(vocabulary: Vocabulary, code: str) -> Iterator[Span]:
    """What could be a credential in the string literals and the comments."""
    for found in _LITERAL_OR_COMMENT.finditer(code):
        start, end = found.span(found.lastgroup or 0)
        is_url = found["quote"] and ORIGIN.match(code, start, end)
        suspects = suspects_in_address if is_url else suspects_in_prose
        for first, last in suspects(vocabulary, code[start:end]):
            yield start + first, start + last
        # Comments and long literals hold code too, such as a call that is commented out.
        literals = [found] if found["quote"] else _LITERAL.finditer(code, start, end)
        for literal in literals:
            if _is_suspect_literal(vocabulary, literal["short"]) and not _is_key_or_module(
                code, literal
            ):
                yield literal.span("short")


def suspects_in_prose(vocabulary: Vocabulary, prose: str) -> Iterator[Span]:
    """The words that mix letters and digits as passwords do. Any other word is just a word."""
    if not _DIGIT.search(prose):
        return
    for token in _TOKEN.finditer(prose):
        word = token[0].rstrip(".:?")
        if _DIGIT.search(word) and _is_password_like(vocabulary, word):
            yield token.start(), token.start() + len(word)


def suspects_in_address(vocabulary: Vocabulary, address: str) -> Iterator[Span]:
    """The segments of a path that could be tokens. A host is never one."""
    origin = ORIGIN.match(address)
    start = origin.end() if origin else 0
    segments = " " * start + address[start:].replace("/", " ")
    suspects = suspects_in_prose(vocabulary, segments)
    return (span for span in suspects if not _SHORT_COMMIT.fullmatch(address, *span))


def random_keys(vocabulary: Vocabulary, text: str) -> Iterator[Span]:
    """Long random strings, wherever they stand, unless they are part of a file's name."""
    if not _DIGIT.search(text):
        return
    for key in _LONG_RUN.finditer(text):
        if _is_random(key[0]) and not all(map(vocabulary.is_familiar, _RUN.findall(key[0]))):
            yield key.span()


def _is_suspect_literal(vocabulary: Vocabulary, literal: str) -> bool:
    """Whether a whole literal could be a credential: it is no phrase, address, format or name."""
    if len(literal) < _SHORTEST_PASSWORD or " " in literal or _ADDRESS.match(literal):
        return False
    if _PASSWORD_FORM.fullmatch(literal) or _is_password_like(vocabulary, literal):
        return True
    rest = _FORMAT.sub(" ", literal)
    return literal.isascii() and (_is_scrambled(literal) or _is_mostly_unfamiliar(vocabulary, rest))


def _is_scrambled(literal: str) -> bool:
    """Whether it has every kind of character and no word, as a generated password does."""
    kinds = ("[a-z]", "[A-Z]", r"\d", "[!@#$%^&*?]")
    has_every_kind = all(re.search(kind, literal) for kind in kinds)
    return has_every_kind and not re.search(r"[a-z]{4}|[A-Z]{4}|[\[{\\]|^[#%]", literal)


def _is_key_or_module(code: str, literal: re.Match[str]) -> bool:
    before = code[max(0, literal.start() - _LOOK_BEHIND) : literal.start()].rstrip()
    is_key = before.endswith(("{", "[", ",")) and _KEY_END.match(code, literal.end())
    return bool(is_key) or before.endswith(("from", "import", "require", "require("))


def _is_password_like(vocabulary: Vocabulary, token: str) -> bool:
    if _ADDRESS.match(token):
        return False
    if _DECORATED_WORD.fullmatch(token):
        return True
    token = _FORMAT.sub(" ", token)
    has_odd_run = any(
        len(run) >= _SHORTEST_PASSWORD - 1
        and not run.isalpha()
        and not vocabulary.is_familiar(run)
        and not _is_compound(vocabulary, run)
        for run in _RUN.findall(token)
    )
    # One odd part does not make a secret of a name such as OCR_PDF2IMG_TIMEOUT.
    is_name = _ONE_CASE_NAME.fullmatch(token)
    return has_odd_run and (not is_name or _is_mostly_unfamiliar(vocabulary, token))


def _is_compound(vocabulary: Vocabulary, run: str) -> bool:
    """Whether familiar words make it up, as in toBase64. Abbreviations alone spell anything."""
    words = _WORD.findall(run)
    spelt_out = sum(len(word) for word in words if len(word) > LONGEST_ABBREVIATION)
    return (
        2 * spelt_out > len(run)
        and not words[0].isdigit()
        and all(map(vocabulary.is_familiar, words))
    )


def _is_mostly_unfamiliar(vocabulary: Vocabulary, text: str) -> bool:
    runs = _RUN.findall(text)
    unfamiliar = sum(
        len(word)
        for run in runs
        if not vocabulary.is_familiar(run)
        for word in _WORD.findall(run)
        if not vocabulary.is_familiar(word)
    )
    return unfamiliar >= max(_SHORTEST_PASSWORD, _UNFAMILIAR_SHARE * sum(map(len, runs)))


def _is_random(word: str) -> bool:
    if not _DIGIT.search(word):
        return False
    if _HEX_KEY.fullmatch(word):
        return True
    kinds = [(letter.isdigit(), letter.isupper()) for letter in word if letter.isalnum()]
    if len(set(kinds)) < 3 or len(kinds) < _SHORTEST_KEY:
        return False
    in_words = sum(map(len, re.findall(r"[a-z]{3,}|[A-Z]{4,}", word)))
    changes = sum(first != second for first, second in pairwise(kinds))
    size = len(kinds)
    return changes >= _RANDOM_CHANGE_SHARE * size and in_words < _RANDOM_WORD_SHARE * size


@cache
def _common_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("words.txt").read_text(encoding="ascii").split())
