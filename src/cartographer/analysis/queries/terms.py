"""Text and code as the terms that a search compares."""

import re
from collections import Counter
from functools import lru_cache

from cartographer.analysis.paths.names import name_words

_TOKEN = re.compile(r"\w+")


def count_terms(text: str) -> Counter[str]:
    return Counter(term for token in _TOKEN.findall(text) for term in terms_of(token))


@lru_cache(maxsize=1 << 16)
def terms_of(token: str) -> tuple[str, ...]:
    return name_words(token)
