"""A path's title, as a user would say it."""

import re
from collections.abc import Set

from inflection import pluralize, singularize

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words, short_name, shown_name
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.wordlists import home_of, own_name
from cartographer.analysis.scoring import lexicon
from cartographer.records.endpoints import label_of
from cartographer.wording import Wording

_FIXED_PART = re.compile(r"(?!v\d+$)[\w.-]+")
_BY_METHOD = {"GET": "get", "PUT": "update", "PATCH": "update", "DELETE": "delete"}
_VAGUE_VERBS = ("create", "index", "list", "show", "store")
_FORM_VERBS = ("add", "create", "edit", "new")


def title_of(codebase: Codebase, origin: Origin, words: Wording) -> str:
    symbol, name = origin.symbol, shown_name(origin.symbol)
    match origin.kind:
        case "route" | "page" if origin.name == "/" and origin.method in ("GET", ""):
            return words.say("Open the home page")
        case "route":
            return _request(codebase.shared(_nouns), origin, words)
        case "message":
            receiver = name if own_name(symbol) else origin.name
            return words.say("A message to `{name}`", name=receiver)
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


def _nouns(codebase: Codebase) -> Set[str]:
    """The things that can be counted: entities, and the plurals in addresses."""
    routes = (label_of(each.key) for each in codebase.graph.endpoints if each.side == "serves")
    parts = {word for route in routes for part in resources(route) for word in name_words(part)}
    names = {word for each in codebase.graph.entities for word in name_words(each.name)[-1:]}
    return {singularize(w) for w in names | {part for part in parts if part.endswith("s")}}


def _request(nouns: Set[str], origin: Origin, words: Wording) -> str:
    """The verb and the thing come from the handler's name, or else its address, or its class."""
    symbol, parts = origin.symbol, resources(origin.name)[::-1]
    name = home_of(symbol) if short_name(symbol) == "__invoke" else own_name(symbol)
    phrases = [_phrase(each, nouns) for each in (name, *parts, home_of(symbol))]
    things = list(dict.fromkeys(thing for _, thing in phrases if thing))
    (named, _), (addressed, last_thing) = phrases[:2]
    # In `SearchController.index` at `/search`, the address says more than the name.
    verbs = sorted([named, "" if last_thing else addressed], key=_VAGUE_VERBS.__contains__)
    verb = next((each for each in verbs if each and each not in lexicon("journeys.methods")), "")
    is_alone = not any(thing for _, thing in phrases[:-1])
    if verb in lexicon("journeys.whole_verbs") or (is_alone and verb and verb not in _VAGUE_VERBS):
        return verb.capitalize()
    if not things:
        return words.say("A request to `{name}`", name=origin.address)
    thing = " ".join(word for word in things[0].split() if word != verb) or things[0]
    is_noun = singularize(thing.rpartition(" ")[2]) in nouns
    is_page = origin.method == "GET" and "api" not in origin.name and named != "get"
    if is_page and (addressed in _FORM_VERBS or (named in _FORM_VERBS and not phrases[0][1])):
        return words.say("Open the form for {thing}", thing=_one(thing, is_noun, words))
    if not verb or (origin.method == "GET" and verb in _FORM_VERBS):
        verb = _implied_verb(origin, named, is_noun)
    if verb:
        return _sentence(verb, thing, is_noun, origin, words)
    # A word that may be a verb or a noun, as in `/stories/{id}/undelete`, is left as it stands.
    topics = [each for each in things[1 : len(parts)] if singularize(each) not in thing]
    return ": ".join([*topics[:1], thing]).capitalize()


def _phrase(name: str, nouns: Set[str]) -> tuple[str, str]:
    """The verb and the thing in `createMemo`, `memo_create` or `getMemoById`."""
    technical = lexicon("journeys.technical") - (nouns & {"view"})
    found = [word for word in name_words(name) if word not in technical]
    found = [word for word in found[: (*found, "by").index("by")] if word[1:].isalpha()]
    plain = lexicon("journeys.plain_verbs")
    verb = ""
    if found and found[0] in plain | lexicon("journeys.verbs") | lexicon("journeys.whole_verbs"):
        verb = found.pop(0)
    if found and found[-1] in plain - {"list", "post"} and verb in ("", "post", "get"):
        verb = found.pop()
    return verb, " ".join(found).removesuffix(" or")


def _implied_verb(origin: Origin, named: str, is_noun: bool) -> str:
    if (origin.method or named.upper()) == "POST" and is_noun:
        return {"}": "update", "s": "create"}.get(origin.name.rstrip("/")[-1:], "submit")
    return _BY_METHOD.get(named.upper()) or _BY_METHOD.get(origin.method, "")


def _one(thing: str, is_noun: bool, words: Wording) -> str:
    """With its article, unless it is a phrase such as `to cart`."""
    if not is_noun or words.language != "en" or set(thing.split()) & lexicon("steps.fillers"):
        return thing
    one = (singularize(thing) if thing.endswith("s") else "") or thing
    return f"an {one}" if one.startswith((*"aeio", "un", "up")) else f"a {one}"


def _sentence(verb: str, thing: str, is_noun: bool, origin: Origin, words: Wording) -> str:
    one, many = _one(thing, is_noun, words), pluralize(thing) if is_noun else thing
    # An address that ends in a parameter names one thing.
    as_written = thing if thing == many and not origin.name.rstrip("/").endswith("}") else one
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
