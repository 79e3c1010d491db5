"""A path's title, as a user would say it."""

import re
from collections.abc import Set

from inflection import pluralize, singularize

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words, short_name, shown_name
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.wordlists import home_of
from cartographer.analysis.scoring import lexicon
from cartographer.wording import Wording

_FIXED_PART = re.compile(r"(?!v\d+$)[\w.-]+")
_BY_METHOD = {"GET": "get", "PUT": "update", "PATCH": "update", "DELETE": "delete"}


def title_of(codebase: Codebase, origin: Origin, words: Wording) -> str:
    name = shown_name(origin.symbol)
    match origin.kind:
        case "route":
            return _request(codebase.shared(_nouns), origin, words)
        case "message":
            return words.say("A message to `{name}`", name=name)
        case "gateway":
            return words.say("A request through `{name}`", name=name)
        case "page":
            return words.say("Showing the page `{file}`", file=origin.name or origin.symbol.file)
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
    routes = (each.key for each in codebase.graph.endpoints if each.side == "serves")
    parts = {word for route in routes for part in resources(route) for word in name_words(part)}
    names = {word for each in codebase.graph.entities for word in name_words(each.name)[-1:]}
    return {singularize(w) for w in names | {part for part in parts if part.endswith("s")}}


def _request(nouns: Set[str], origin: Origin, words: Wording) -> str:
    """The verb and the thing come from the handler's name, or else its address, or its class."""
    symbol, parts = origin.symbol, resources(origin.name)[::-1]
    is_named = short_name(symbol).isidentifier() and symbol.kind != "module"
    name = home_of(symbol) if short_name(symbol) == "__invoke" else short_name(symbol) * is_named
    phrases = [_phrase(each) for each in (name, *parts, home_of(symbol))]
    things = list(dict.fromkeys(thing for _, thing in phrases if thing))
    verbs = [phrases[0][0], "" if phrases[1][1] else phrases[1][0]]
    verb = next((each for each in verbs if each and each not in lexicon("journeys.methods")), "")
    if origin.name == "/" and origin.method == "GET":
        return words.say("Open the home page")
    if verb in lexicon("journeys.whole_verbs") or (verb and not any(p[1] for p in phrases[:-1])):
        return verb.capitalize()
    if not things:
        return words.say("A request to `{name}`", name=origin.address)
    thing = " ".join(word for word in things[0].split() if word != verb) or things[0]
    is_noun = singularize(thing.rpartition(" ")[2]) in nouns
    is_page = origin.method == "GET" and "api" not in origin.name
    if is_page and parts[:1] in (["create"], ["new"], ["edit"]):
        return words.say("Open the form for {thing}", thing=_one(thing, is_noun, words))
    is_implied = not verb or (origin.method == "GET" and verb in ("create", "new"))
    verb = _implied_verb(origin, verbs[0], is_noun) if is_implied else verb
    if verb:
        return _sentence(verb, thing, is_noun, words)
    # A word that may be a verb or a noun, as in `/stories/{id}/undelete`, is left as it stands.
    topics = [each for each in things[1 : len(parts)] if singularize(each) not in thing]
    return ": ".join([*topics[:1], thing]).capitalize()


def _phrase(name: str) -> tuple[str, str]:
    """The verb and the thing in `createMemo`, `memo_create` or `getMemoById`."""
    found = [word for word in name_words(name) if word not in lexicon("journeys.technical")]
    found = [word for word in found[: (*found, "by").index("by")] if word.isalpha()]
    plain = lexicon("journeys.plain_verbs")
    verb = ""
    if found and found[0] in plain | lexicon("journeys.verbs") | lexicon("journeys.whole_verbs"):
        verb = found.pop(0)
    if found[1:] and found[-1] in plain - {"list", "post"} and verb in ("", "post"):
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
    return f"an {one}" if one[0] in "aeio" else f"a {one}"


def _sentence(verb: str, thing: str, is_noun: bool, words: Wording) -> str:
    one, many = _one(thing, is_noun, words), pluralize(thing) if is_noun else thing
    as_written = thing if thing == many else one
    match verb:
        case "create" | "store" | "new":
            return words.say("Create {thing}", thing=one)
        case "update" | "edit" | "set":
            return words.say("Update {thing}", thing=one)
        case "delete" | "destroy":
            return words.say("Delete {thing}", thing=one)
        case "index" | "list":
            return words.say("Browse {things}", things=many)
        case "search":
            return words.say("Search {things}", things=many)
        case "show" | "retrieve" | "get" | "read":
            return words.say("View {thing}", thing=as_written if verb in ("get", "read") else one)
        case _:
            return f"{verb.capitalize()} {as_written}"
