"""What a function's name says about its part in the story. Names say the same in any language."""

import re
from functools import lru_cache
from itertools import takewhile

from cartographer.analysis.names import is_widget, name_words, short_name, stem, word_set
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
    panic printf progress realloc redirect repr shutdown stop telemetry test usage warn warning
""")
"""The words of logging, errors, help, memory, locks, clean-up and code that is on its way out."""

_SETTING_UP = word_set("""
    arguments config configure default defaults init initialize options provision router routes
    settings setup theme version
""")
# These mark a question, or a twin of the function that does the work.
_PRELIMINARIES = word_set("async has is should")
# What a type or a file of one of these names does is preparation, whatever it is called.
_SETTINGS = word_set("args conf config configuration flags options opts settings")
# The names, homes and parameters of the functions that a server calls.
_RECEIVERS = word_set("call dispatch handle serve")
_SERVERS = word_set("app application base dispatcher engine kernel mux router server")
_REQUESTS = word_set("env environ req request")
# A type whose name opens with one of these stands in for the usual one.
_STAND_INS = word_set("dummy fake legacy mock noop stub windows")
_PAGE_FOLDERS = word_set("pages routes screens views")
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
    if not _STAND_INS.isdisjoint(name_words(owner)[:1]) or is_widget(symbol.file):
        return True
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
    is_preliminary = not _PRELIMINARIES.isdisjoint(name_words(short_name(symbol)))
    return symbol.kind == "constructor" or is_preliminary or sets_up(symbol)


def sets_up(symbol: Symbol) -> bool:
    """Whether it configures or starts things. A constructor may build the very data instead."""
    is_named_so = not _SETTING_UP.isdisjoint(name_words(short_name(symbol)))
    return symbol.kind != "constructor" and (is_named_so or holds_settings(symbol))


def holds_settings(symbol: Symbol) -> bool:
    home = symbol.name.rpartition(".")[0] or stem(symbol.file)
    return not _SETTINGS.isdisjoint(name_words(home))


def receives_requests(symbol: Symbol) -> bool:
    """Whether it looks like what a server calls: `handle(req)`, `call(env)` or `ServeHTTP`."""
    verb, *rest = name_words(short_name(symbol)) or ("",)
    takes_one = not _REQUESTS.isdisjoint(name_words(" ".join(symbol.parameters[:2])))
    is_named_so = verb in _RECEIVERS and (
        rest in (["http"], ["request"]) or (takes_one and not rest)
    )
    home = " ".join([*symbol.file.split("/")[-2:], symbol.name])
    is_nested = symbol.name.count(".") > 1
    return is_named_so and not is_nested and not _SERVERS.isdisjoint(name_words(home))


def is_component_file(path: str) -> bool:
    return path.endswith((".jsx", ".tsx", ".svelte", ".vue", ".astro"))


def is_page(symbol: Symbol) -> bool:
    """Whether it is a component of a front end that is kept among the pages, and is no layout."""
    *folders, name = symbol.file.lower().split("/")
    is_among_pages = not _PAGE_FOLDERS.isdisjoint(folders) and "layout" not in name
    is_component = not symbol.owner and (symbol.name == "template" or symbol.name[0].isupper())
    return is_component_file(name) and is_among_pages and is_component


def theme_of(symbol: Symbol) -> frozenset[str]:
    """The telling words of its name and its owner's."""
    return word_set(symbol.name) - _FILLERS
