"""What a function's name says about its part in the story. Names say the same in any language."""

import re
from functools import lru_cache
from itertools import takewhile

from cartographer.analysis.names import name_words, short_name, stem, word_set
from cartographer.records.graph import Symbol

ACTIONS = word_set("""
    apply build call check compile convert dispatch emit eval evaluate exec execute fetch generate
    handle invoke main parse process render request resolve response run save send serve start
    step visit walk write
""")
"""The words under which work is handed on."""

ASIDES = word_set("""
    abort autocomplete cleanup close compat completion completions debug deprecated deprecation
    error errors exception exit fail fatal free help legacy log logger logging malloc metrics mutex
    panic printf progress realloc repr shutdown stop telemetry test usage warn warning
""")
"""The words of logging, errors, help, memory, locks, clean-up and code that is on its way out."""

_PREPARATIONS = word_set("""
    arguments async config configure default defaults has init initialize is options router routes
    settings setup should theme version
""")
# C joins its words without a mark, as in `runerror`.
_JOINED_ERROR = re.compile(r"[a-z]error$")
_ACCESSORS = word_set("get has is new set to")
_COMMAND_WORDS = word_set("builtin cli cmd cmdline command commands subcommands")
# An accessor or a constructor of more lines than this does something worth seeing.
_SLIGHT_LINES = 10
_FILLERS = word_set("a and as by do for from get in is of on or set the to with")
# What follows one of these is not the function's job, as in `parse_or_fail`.
_JOB_ENDS = word_set("and or run with without")


def is_action(symbol: Symbol) -> bool:
    return not ACTIONS.isdisjoint(name_words(short_name(symbol)))


def is_aside(symbol: Symbol) -> bool:
    """Whether its name, its owner's (or else its file's) or its folder's marks a side matter."""
    owner, _, name = symbol.name.rpartition(".")
    job = takewhile(lambda word: word not in _JOB_ENDS, name_words(name))
    home = name_words(owner)[-1:] or [stem(symbol.file)]
    words = (*job, *home, *symbol.file.split("/")[-2:-1])
    return not ASIDES.isdisjoint(words) or _JOINED_ERROR.search(name) is not None


def is_slight(symbol: Symbol) -> bool:
    """Whether it only holds or hands out a value."""
    is_accessor = not _ACCESSORS.isdisjoint(name_words(short_name(symbol))[:1])
    is_short = symbol.end_line - symbol.line < _SLIGHT_LINES
    return is_short and (is_accessor or symbol.kind in ("constructor", "property"))


@lru_cache(maxsize=1 << 14)
def is_command_file(path: str) -> bool:
    return not _COMMAND_WORDS.isdisjoint(name_words(path))


def is_preparation(symbol: Symbol) -> bool:
    return symbol.kind == "constructor" or bool(word_set(short_name(symbol)) & _PREPARATIONS)


def theme_of(symbol: Symbol) -> frozenset[str]:
    """The telling words of its name and its owner's."""
    return word_set(symbol.name) - _FILLERS
