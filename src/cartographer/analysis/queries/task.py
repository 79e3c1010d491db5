"""Turns a task's text into weighted search terms."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from math import log, sqrt
from pathlib import Path

from msgspec import Struct

from cartographer.analysis.names import name_words
from cartographer.analysis.queries.search import Query
from cartographer.analysis.queries.terms import spaced, terms_in, terms_of
from cartographer.analysis.scoring import lexicon
from cartographer.errors import UsageError

# A longer report is mostly a pasted log, of which the start and the end say the most.
_LONGEST_TASK = 40_000
# The first line says what the task is about, and the rest is mostly detail. So that a long report
# does not drown it, the title's extra weight grows with the square root of the report's length.
_TITLE = 1.0
_LONGEST_TITLE = 300
_INCIDENTAL = 0.3  # What a word such as "fix" or "instead" keeps of its weight.

# An opening verb such as "add" is dropped: it says what to do, but would match method names.
_REQUEST = re.compile(
    r"(?i)\A(?:add|allow|feat|fix|implement|make|support)(?::? +(?=\S)|(?=\(\w+\):))"
)
# Of a link, or of a path on the reporter's machine, only the last two parts can be about the code.
_ADDRESS = re.compile(r"(?<![\w.-])(?:https?:/|[A-Z]:)?[/\\](?:[\w.-]+[/\\])+(?=[\w.-]+[/\\]\w)")


class Task(Struct, frozen=True):
    text: str
    title: str
    terms: Query
    pairs: Query  # Neighbouring words of the title, joined as an identifier would join them.
    is_cut: bool


def read_task(text: str) -> Task:
    text = "\n".join(text.removeprefix("\ufeff").strip().splitlines())
    if not text:
        raise UsageError("the task is empty")
    if is_cut := len(text) > _LONGEST_TASK:
        text = f"{text[: _LONGEST_TASK // 2]}\n{text[-_LONGEST_TASK // 2 :]}"
    text = spaced(_REQUEST.sub("", text))
    title = text.partition("\n")[0][:_LONGEST_TITLE]
    terms = {term: 1 + log(count) for term, count in _terms(text).items()}
    headline = [term for term in _terms(title) if term in terms]
    extra = _TITLE * sqrt(sum(terms.values()) / (len(headline) or 1))
    for term in headline:
        terms[term] += extra
    for term in terms.keys() & terms_in(" ".join(lexicon("where.incidental"))):
        terms[term] *= _INCIDENTAL
    pairs = (term for pair in pairwise(name_words(title)) for term in terms_of("".join(pair)))
    return Task(text, title, terms, dict.fromkeys(pairs, 1.0), is_cut)


def _terms(text: str) -> Counter[str]:
    text = _ADDRESS.sub(" ", text)
    if text.isascii():
        return Counter(terms_in(text))
    glossary = _glossary()
    entries = re.findall("|".join(sorted(glossary, key=len, reverse=True)), text)
    return Counter(terms_in(" ".join([text, *(glossary[entry] for entry in entries)])))


@cache
def _glossary() -> dict[str, str]:
    import tomli

    return tomli.loads(Path(__file__).with_name("chinese.toml").read_text(encoding="utf-8"))
