"""The one function through which all of a repository's text passes on its way out.

Every pattern starts at a boundary and never gives back what it has taken, or is bounded, so
that the time stays linear on hostile text.
"""

import re
from itertools import pairwise

HIDDEN = "[redacted]"

# Shorter random strings cannot be told from names, and are too short to be keys.
MIN_RANDOM_LENGTH = 24
# Random text changes between digits, capitals and small letters far more often than names do.
RANDOM_CHANGE_SHARE = 0.4


def redact(text: str) -> str:
    """The text with its secrets hidden. Every line stays where it was."""
    text = _PRIVATE_KEY.sub(_hide, text)
    text = _hide_named_values(text)
    for pattern in _SELF_EVIDENT:
        text = pattern.sub(_hide, text)
    return _LONG_WORD.sub(lambda word: HIDDEN if _is_random(word[0]) else word[0], text)


# Secrets that show by their own shape.

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?P<secret>.*?)(?=-----END|\Z)", re.DOTALL
)
_SELF_EVIDENT = [
    re.compile(pattern)
    for pattern in (
        r"://[^\s:/@\"']{0,200}+:(?!\d++[/?]|[{$%<])(?P<secret>[^\s\"']{1,200})@(?=[\w\[{$])",
        r"://(?P<secret>[\w.~%-]{16,200}+)@",
        r"(?i)[?&](?:key|sig|signature|auth|code)=(?P<secret>[\w%.~+/-]{8,})",
        r"\b(?:Bearer|Basic) (?=[\w.~+/-]{0,60}[\d=])(?P<secret>[\w.~+/=-]{8,})",
        r"(?i)authorization[\"']?[:=, ]{1,4}[\"']?(?:bearer|basic|token) (?P<secret>[\w.~+/=-]+)",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]+)",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[\w.@-]{1,99}:(?P<secret>[^\s\"']+)",
        r"""(?x)(?<![\w-])(?P<secret>
            (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w-]{20,}
            | (?:gh[pousr]|hf|npm|whsec|[sr]k_(?:live|test))_[A-Za-z0-9]{16,}
            | (?:github_pat_|glpat-|pypi-AgE|xox[abeprs]-|xapp-\d)[\w-]{10,}
            | sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,} | SG\.[\w-]{16,}+\.[\w-]{16,}
            | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*
        )""",
    )
]
_LONG_WORD = re.compile(rf"[A-Za-z0-9+/_-]{{{MIN_RANDOM_LENGTH},}}+={{0,2}}")
_LONG_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{32,}", re.IGNORECASE)


def _is_random(word: str) -> bool:
    if _LONG_HEX.fullmatch(word):
        return True
    kinds = [(letter.isdigit(), letter.isupper()) for letter in word if letter.isalnum()]
    if len(set(kinds)) < 3 or len(kinds) < MIN_RANDOM_LENGTH:
        return False
    # Names are made of words, and random text has few runs of small letters as long as a word.
    in_words = sum(map(len, re.findall(r"[a-z]{3,}|[A-Z]{4,}", word)))
    changes = sum(first != second for first, second in pairwise(kinds))
    return changes >= RANDOM_CHANGE_SHARE * len(kinds) and in_words < 0.6 * len(kinds)


def _hide(match: re.Match[str]) -> str:
    before = match.string[match.start() : match.start("secret")]
    after = match.string[match.end("secret") : match.end()]
    return before + _blank(match["secret"]) + after


def _blank(secret: str) -> str:
    return re.sub(r"\S[^\n]*", HIDDEN, secret)


# Secrets that show by the name they are given.

_NAME = re.compile(r"(?i)(?<![\w-])[\w-]{0,80}?(?:pass|pwd|secret|token|key|cred|auth|salt)[\w-]*+")
_VALUE = re.compile(r"""["']?\s{0,9}[:=,]\s{0,9}["'](?P<secret>[^"'\n]+)""")


def _hide_named_values(text: str) -> str:
    pieces = []
    position = 0
    for name in _NAME.finditer(text):
        if name.start() >= position and (value := _VALUE.match(text, name.end())):
            pieces += [text[position : value.start("secret")], _blank(value["secret"])]
            position = value.end("secret")
    return "".join(pieces) + text[position:]
