"""A path's title, as a user would say it."""

import re
from collections.abc import Set

from inflection import pluralize, singularize

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words, short_name, shown_name
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.trace import Trace, accesses_at
from cartographer.analysis.paths.wordlists import home_of, own_name
from cartographer.analysis.scoring import lexicon
from cartographer.records.endpoints import label_of
from cartographer.wording import Wording

_FIXED_PART = re.compile(r"(?!v\d+$)[\w.-]+")
_PARAMETER = re.compile(r"(?P<before>[\w-]+)?/\{(?P<name>[^}]*)\}")
_PROCEDURE = re.compile(r"/\w+\.(?!(?:json|xml|php|html?|do)$)\w+$")
_JOB_SUFFIX = re.compile(r"(?:Job|Task|Worker|Command|_job|_task)$")
_BY_METHOD = {"GET": "get", "PUT": "update", "PATCH": "update", "DELETE": "delete"}
_VAGUE_VERBS = ("create", "index", "list", "show", "store")
_FORM_VERBS = ("add", "create", "edit", "new")


def title_of(codebase: Codebase, origin: Origin, trace: Trace, words: Wording) -> str:
    symbol, name = origin.symbol, shown_name(origin.symbol)
    match origin.kind:
        case "route" | "page" if origin.name == "/" and origin.method in ("GET", ""):
            return words.say("Open the home page")
        case "route":
            return _request(codebase, origin, trace, words)
        case "message":
            return _message(codebase, origin, words)
        case "gateway":
            return words.say("A request through `{name}`", name=name)
        case "page":
            screen = symbol.name.partition(".")[0] if symbol.name[0].isupper() else symbol.file
            page = origin.name if origin.method else screen
            return words.say("Showing the page `{file}`", file=page)
        case "program" | "command":
            is_named = origin.name.rpartition(".")[2] not in ("", "main")
            return words.say(
                "Running `{name}`", name=origin.name if is_named else origin.symbol.file
            )
        case "application":
            return words.say("Starting `{name}`", name=name)
        case "api" | "callback":
            return words.say("A call to `{name}`", name=name)
        case "inside":
            return words.say("Inside `{name}`", name=name)


def resources(path: str) -> list[str]:
    """The parts of an address that say what it is about."""
    fixed = filter(_FIXED_PART.fullmatch, re.split(r"/|\.(?=\w+[A-Z])", path))
    return [part for part in fixed if part.lower() not in lexicon("journeys.technical")]


def names_procedure(path: str) -> bool:
    """An API with addresses such as `/notes.drafts` posts every request, whatever it does."""
    return bool(_PROCEDURE.search(path))


def _nouns(codebase: Codebase) -> Set[str]:
    """The things that can be counted: entities, and the plurals in addresses."""
    routes = (label_of(each.key) for each in codebase.graph.endpoints if each.side == "serves")
    parts = {word for route in routes for part in resources(route) for word in name_words(part)}
    names = {word for each in codebase.graph.entities for word in name_words(each.name)[-1:]}
    return {singularize(w) for w in names | {part for part in parts if part.endswith("s")}}


def _message(codebase: Codebase, origin: Origin, words: Wording) -> str:
    """A job or a message that is named by a verb and a thing is called by those."""
    nouns, symbol = codebase.shared(_nouns), origin.symbol
    verb, thing = _phrase(_JOB_SUFFIX.sub("", origin.name.rpartition(".")[2]), nouns)
    if verb and thing:
        is_noun = singularize(thing.rpartition(" ")[2]) in nouns
        return _sentence(verb, thing, is_noun, words, names_one=False)
    receiver = shown_name(symbol) if own_name(symbol) else origin.name
    return words.say("A message to `{name}`", name=receiver)


def _request(codebase: Codebase, origin: Origin, trace: Trace, words: Wording) -> str:
    """The verb and the thing come from the handler's name, or else its address, or its class."""
    nouns, accesses = codebase.shared(_nouns), accesses_at(codebase, trace.exit)
    symbol, parts = origin.symbol, resources(origin.name)[::-1]
    name = home_of(symbol) if short_name(symbol) == "__invoke" else own_name(symbol)
    phrases = [_phrase(each, nouns) for each in (name, *parts, home_of(symbol))]
    things = list(dict.fromkeys(thing for _, thing in phrases if thing))
    (named, named_thing), (addressed, last_thing) = phrases[:2]
    # In `SearchController.index` at `/search`, the address says more than the name.
    verbs = sorted([named, "" if last_thing else addressed], key=_VAGUE_VERBS.__contains__)
    verb = next((each for each in verbs if each and each not in lexicon("journeys.methods")), "")
    if origin.method == "POST" and accesses and accesses[0].kind == "write":
        verb = "" if verb == "index" else verb
        if not parts and singularize("".join(things[:1])) not in nouns:
            # The address names nothing, so what is stored does.
            stored = codebase.graph.entities[accesses[0].entity].name
            verb, things = verb or "create", [" ".join(name_words(stored))]
    is_alone = things[:1] == ["auth"] or not any(thing for _, thing in phrases[:-1])
    if verb in lexicon("journeys.whole_verbs") or (is_alone and verb and verb not in _VAGUE_VERBS):
        return verb.capitalize()
    if not things:
        return words.say("A request to `{name}`", name=origin.address)
    thing = " ".join(word for word in things[0].split() if word != verb) or things[0]
    is_noun = singularize(thing.rpartition(" ")[2]) in nouns
    is_page = origin.method == "GET" and "api" not in origin.name and named != "get"
    if is_page and (addressed in _FORM_VERBS or (named in _FORM_VERBS and not named_thing)):
        return words.say("Open the form for {thing}", thing=_one(thing, is_noun, words))
    names_one = _names_one(origin.name, thing, nouns)
    if origin.method == "GET" and verb == "index" and names_one:
        verb = "show"
    if not verb or (origin.method == "GET" and verb in _FORM_VERBS):
        verb = _BY_METHOD.get(named.upper()) or _BY_METHOD.get(origin.method, "")
        only_reads = bool(accesses) and accesses[0].kind == "read"
        if (origin.method or named.upper()) == "POST" and is_noun and not (verb and only_reads):
            verb = _posting(origin.name, names_one=names_one, only_reads=only_reads)
    if verb:
        return _sentence(verb, thing, is_noun, words, names_one=names_one)
    # A word that may be a verb or a noun, as in `/stories/{id}/flag`, is left as it stands.
    topics = [each for each in things[1 : len(parts)] if singularize(each) not in thing]
    return (f"{thing} ({topics[0]})" if topics else thing).capitalize()


def _phrase(name: str, nouns: Set[str]) -> tuple[str, str]:
    """The verb and the thing in `createMemo`, `memo_create` or `getMemoById`."""
    technical = lexicon("journeys.technical") - (nouns & {"view"})
    found = [word for word in name_words(name) if word not in technical]
    found = [word for word in found[: (*found, "by").index("by")] if word[1:].isalpha()]
    if name.lower().startswith("handle") and found[-1:] == ["request"]:
        found.pop()
    plain = lexicon("journeys.plain_verbs")
    known = plain | lexicon("journeys.verbs") | lexicon("journeys.whole_verbs")
    verb = found.pop(0) if found and found[0].removeprefix("un") in known else ""
    while found and found[-1] in plain - {"list"} - nouns and verb in ("", "post", "get"):
        verb = found.pop()
    return verb, " ".join(found).removesuffix(" or")


def _posting(path: str, *, names_one: bool, only_reads: bool) -> str:
    """What a POST does if no name says so. One that stores nothing may only carry a query."""
    if names_one and path.rstrip("/").endswith("}"):
        return "update"
    if "".join(resources(path)).endswith("s") and not names_procedure(path):
        return "create"
    return "" if only_reads else "submit"


def _names_one(path: str, thing: str, nouns: Set[str]) -> bool:
    """Whether a parameter picks one such thing. That of `/comments/{storyId}` picks a story."""
    own = singularize(thing.rpartition(" ")[2])
    for found in _PARAMETER.finditer(path):
        is_last = not path[found.end() :].strip("/")
        follows_it = own in map(singularize, name_words(found["before"] or ""))
        others = set(name_words(found["name"])) - {*thing.split(), own, "id"}
        if (is_last or follows_it) and nouns.isdisjoint(others):
            return True
    return False


def _one(thing: str, is_noun: bool, words: Wording) -> str:
    """With its article, unless it is a phrase such as `to cart`."""
    if not is_noun or words.language != "en" or set(thing.split()) & lexicon("steps.fillers"):
        return thing
    one = (singularize(thing) if thing.endswith("s") else "") or thing
    return f"an {one}" if one.startswith((*"aeio", "un", "up")) else f"a {one}"


def _sentence(verb: str, thing: str, is_noun: bool, words: Wording, *, names_one: bool) -> str:
    one, many = _one(thing, is_noun, words), pluralize(thing) if is_noun else thing
    as_written = thing if thing == many and not names_one else one
    match verb:
        case "create" | "store" | "new" | "insert":
            return words.say("Create {thing}", thing=one)
        case "update" | "edit" | "set":
            return words.say("Update {thing}", thing=one)
        case "delete" | "destroy":
            return words.say("Delete {thing}", thing=one)
        case "index" | "list":
            return words.say("Browse {things}", things=many)
        case "search" | "query":
            return words.say("Search {things}", things=many)
        case "show" | "retrieve" | "get" | "read":
            return words.say("View {thing}", thing=as_written if verb in ("get", "read") else one)
        case "subscribe" | "reply" if is_noun:
            return f"{verb.capitalize()} to {one}"
        case _:
            return f"{verb.capitalize()} {as_written}"
