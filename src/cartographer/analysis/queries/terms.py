"""Splits prose and code, in any script, into search terms."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, pairwise

from cartographer.analysis.names import name_words, word_set, word_stem

# Chinese, Japanese, Korean, Thai and their neighbours put no space between words, or none before
# an ending. This is slow to compile, so it stays a string until some text needs it.
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
# Indic scripts and Thai write vowels as marks, which `\w` leaves out. Hyphens join words.
_TOKEN = re.compile(r"[\w\u0900-\u0eff]+(?:-[a-z]{2,})*")
# A lone Latin letter is a placeholder, as in `%s`.
_PHRASE_WORD = re.compile(r"\w{2,}|[^\Wa-z0-9_]")
# A run of this many words seldom matches by chance.
_PHRASE_WORDS = 3
# A longer token is a hash or encoded data.
_LONGEST_TOKEN = 64
# Other alphabets inflect at the end of a word, in too many ways to list.
_FOREIGN_STEM = 5

# Code has few of these, so BM25 would overrate them.
_STOP_WORDS = word_set("""
    a about also am an and are as at be because been being but by can could did do does doesn don
    for from had has have he here how i if in into is isn it its just like me might more my no not
    of on one only or our please should so some such than thanks that the their them then there
    these they think this those to too us very was we were what when where which while who why
    will with would you your
""")


def terms_in(text: str) -> list[str]:
    return list(chain.from_iterable(map(terms_of, tokens_of(text))))


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(spaced(text))


def spaced(text: str) -> str:
    """The text in its plain form, with spaces around identifiers where a script writes none."""
    if text.isascii():
        return text
    return re.sub(f"{_UNSPACED}+", r" \g<0> ", unicodedata.normalize("NFKC", text))


def phrases_of(text: str) -> list[str]:
    """Each run of a few words, once. A character counts as a word where there are no spaces."""
    if not text.isascii():
        text = re.sub(_UNSPACED, r" \g<0> ", text)
    words = _PHRASE_WORD.findall(text.casefold())
    runs = zip(*[words[start:] for start in range(_PHRASE_WORDS)], strict=False)
    return list(dict.fromkeys(map(" ".join, runs)))


@lru_cache(maxsize=1 << 16)
def terms_of(token: str) -> tuple[str, ...]:
    """The stem of each word in a token, and for a compound name also the whole."""
    if not token.isascii() and re.match(_UNSPACED, token):
        return tuple(first + second for first, second in pairwise(token)) or (token,)
    if len(token) > _LONGEST_TOKEN:
        return ()
    if not token.isascii():
        return tuple(word[:_FOREIGN_STEM] for word in re.split("[_-]", token.casefold()) if word)
    words = name_words(token)
    significant = [w for w in words if len(w) > 1 and not w.isdigit() and w not in _STOP_WORDS]
    if len(words) > 1:
        significant.append("".join(words))
    return tuple(map(word_stem, significant))
