"""What a function's name says about its part in the story. Names say the same in any language."""

from itertools import takewhile

from cartographer.analysis.paths.names import name_words, short_name, word_set
from cartographer.records.graph import Symbol

ACTIONS = word_set("""
    apply build call check compile convert dispatch emit eval evaluate exec execute fetch generate
    handle invoke main parse process render request resolve response run save send serve start
    step visit walk write
""")
"""The words under which work is handed on."""

ASIDES = word_set("""
    abort autocomplete cleanup close compat completion debug deprecated deprecation error errors
    exception exit fail fatal help legacy log logger logging panic repr shutdown stop usage warn
    warning
""")
"""The words of logging, errors, help, clean-up and code that is on its way out."""

_PREPARATIONS = word_set("""
    arguments async config configure default defaults has init initialize is options settings setup
    should version
""")
_FILLERS = word_set("a and as by do for from get in is of on or set the to with")
# What follows one of these is not the function's job, as in `parse_or_fail`.
_JOB_ENDS = word_set("and or run with without")


def is_action(symbol: Symbol) -> bool:
    return not ACTIONS.isdisjoint(name_words(short_name(symbol)))


def is_aside(symbol: Symbol) -> bool:
    """Whether its own name, its owner's or its folder's marks it as a side matter."""
    owner, _, name = symbol.name.rpartition(".")
    job = takewhile(lambda word: word not in _JOB_ENDS, name_words(name))
    return not ASIDES.isdisjoint((*job, *name_words(owner)[-1:], *symbol.file.split("/")[-2:-1]))


def is_preparation(symbol: Symbol) -> bool:
    return symbol.kind == "constructor" or bool(word_set(short_name(symbol)) & _PREPARATIONS)


def theme_of(symbol: Symbol) -> frozenset[str]:
    """The telling words of its name and its owner's."""
    return word_set(symbol.name) - _FILLERS
