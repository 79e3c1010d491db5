"""What names say of a function's part in the story. The word lists are in the lexicon."""

from functools import lru_cache
from itertools import takewhile

from cartographer.analysis.names import is_widget, name_words, short_name, stem
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Symbol

# An accessor or a constructor of more lines than this does something worth seeing.
_SLIGHT_LINES = 10


def has_word(name: str, words: str) -> bool:
    """Whether a name or a path holds a word of the lexicon's list `words`."""
    return not lexicon(words).isdisjoint(name_words(name))


@lru_cache(maxsize=1 << 12)
def theme(name: str) -> frozenset[str]:
    """The telling words of a name, with plurals and singulars alike."""
    words = (word for word in name_words(name) if word[1:] and word.isalpha())
    return frozenset(map(_singular, words)) - lexicon("steps.fillers")


def subject_words(name: str) -> frozenset[str]:
    """What a name is about, without the words that any handler or address may have."""
    return theme(name) - lexicon("journeys.plain_verbs") - lexicon("journeys.technical")


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    return word if word.endswith(("ss", "us", "is", "as")) else word.removesuffix("s")


def strays(name: str, subject: frozenset[str]) -> bool:
    """Whether a name turns from a subject to what every application has, such as users or tags."""
    return not lexicon("journeys.housekeeping").isdisjoint(theme(name) - subject)


def own_name(symbol: Symbol) -> str:
    """Its short name, unless it is anonymous or a file's top level."""
    name = short_name(symbol)
    return name if name.isidentifier() and symbol.kind != "module" else ""


def home_of(symbol: Symbol) -> str:
    """The name of its owner, or else of its file."""
    return symbol.name.rpartition(".")[0] or stem(symbol.file)


def is_aside(symbol: Symbol) -> bool:
    """Whether it logs, fails, cleans up or stands in. In `parse_or_fail` the job is `parse`."""
    words = name_words(short_name(symbol))
    job = [*takewhile(lambda word: word not in lexicon("steps.conjunctions"), words)]
    home = name_words(home_of(symbol))
    places = (*job, *home[-1:], *symbol.file.split("/")[-2:-1], stem(symbol.file))
    is_stand_in = not lexicon("steps.stand_ins").isdisjoint(home[:1])
    is_set_apart = is_stand_in or is_widget(symbol.file) or "error" in " ".join(job)
    return is_set_apart or not lexicon("steps.asides").isdisjoint(places)


def sets_up(symbol: Symbol) -> bool:
    is_named_so = has_word(short_name(symbol), "steps.setting_up")
    return is_named_so or has_word(home_of(symbol), "steps.settings")


def checks_access(symbol: Symbol) -> bool:
    is_about_rights = name_words(short_name(symbol))[:1] == ("can",)
    return is_about_rights or has_word(f"{home_of(symbol)} {symbol.name}", "steps.access")


def creates(symbol: Symbol) -> bool:
    verb = name_words(short_name(symbol))[:1]
    return verb == ("post",) or not lexicon("journeys.creating").isdisjoint(verb)


def is_question(symbol: Symbol) -> bool:
    return not lexicon("steps.questions").isdisjoint(name_words(short_name(symbol))[:1])


def is_slight(symbol: Symbol) -> bool:
    """Whether it only holds or hands out a value."""
    is_accessor = not lexicon("steps.accessors").isdisjoint(name_words(short_name(symbol))[:1])
    is_short = symbol.end_line - symbol.line < _SLIGHT_LINES
    is_read = symbol.kind in ("constructor", "property") or symbol.name.endswith("?")
    return is_short and (is_accessor or is_read)


def receives_requests(symbol: Symbol) -> bool:
    """Whether it looks like what a server calls: `handle(req)`, `call(env)` or `ServeHTTP`."""
    verb, *rest = name_words(short_name(symbol)) or ("",)
    takes_one = has_word(" ".join(symbol.parameters[:2]), "journeys.requests")
    fits = rest in (["http"], ["request"]) or (takes_one and not rest)
    home = " ".join([*symbol.file.split("/")[-2:], symbol.name])
    is_named_so = fits and verb in lexicon("journeys.receivers") and symbol.name.count(".") <= 1
    return is_named_so and has_word(home, "journeys.servers")


def is_view_file(path: str) -> bool:
    """Whether it holds a component or a template."""
    return has_word(path.rpartition("/")[2].partition(".")[2], "actions.view_suffixes")


def is_page(symbol: Symbol) -> bool:
    """Whether it draws a whole page or screen of a user interface, and no layout."""
    owner, _, name = symbol.name.rpartition(".")
    if owner:
        is_drawing = name.lower() in lexicon("journeys.drawing")
        return is_drawing and not lexicon("journeys.pages").isdisjoint(name_words(owner)[-1:])
    if name != "template" and not name[0].isupper():
        return False
    folder, _, file = symbol.file.lower().rpartition("/")
    is_among_pages = is_view_file(file) and has_word(folder, "journeys.page_folders")
    is_screen = symbol.kind == "function" and name.endswith("Screen")
    return (is_screen or is_among_pages) and "layout" not in file
