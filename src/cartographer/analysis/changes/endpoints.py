"""A slice through an application that adds an endpoint or a job, after a small live one."""

from collections.abc import Iterator, Sequence
from functools import partial

from cartographer.analysis.changes.candidates import (
    Candidate,
    awkward_size,
    length,
    opening_of,
    place_of,
    shortlist,
)
from cartographer.analysis.changes.samples import copy_test, place_test, smallest_test
from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entities import Entities
from cartographer.analysis.excerpts import code
from cartographer.analysis.names import folder_of, name_words, short_name, stem, word_set
from cartographer.analysis.paths.wordlists import checks_access, has_word
from cartographer.analysis.schemas import rpc_declarations
from cartographer.analysis.testing.finder import TestFinder
from cartographer.analysis.testing.mentions import (
    RequestReader,
    collect_mentions,
    has_identifier,
    spelling,
)
from cartographer.analysis.testing.suite import Suite
from cartographer.records.endpoints import UNKNOWN, Endpoint, Link, label_of, shown
from cartographer.records.graph import Call, Symbol
from cartographer.records.map import FirstChange, Move, Place
from cartographer.wording import Wording

_KINDS = {"http": "endpoint", "rpc": "endpoint", "queue": "job"}
# A handler's query is looked for this many calls down, among the nearest functions.
_DEEPEST = 3
_MOST_VISITED = 60
_MOST_ALTERNATIVES = 3
_LONG_FUNCTION = 60
_MOST_TESTS = 5


def endpoint_candidates(codebase: Codebase, words: Wording) -> list[Candidate]:
    endpoints = codebase.graph.endpoints
    served = (
        index
        for index, each in enumerate(endpoints)
        if each.side == "serves" and each.via in _KINDS and UNKNOWN not in each.key
        # A channel between threads is no job, and GraphQL grows without new addresses.
        if "channels" not in word_set(each.framework) and "graphql" not in each.key
        if not each.page and codebase.is_subject(codebase.symbols[each.symbol])
    )
    own_links = (link for link in codebase.graph.links if _is_live(codebase, link))
    links = grouped(own_links, lambda link: link.callee)
    candidates = []
    for key, indexes in grouped(served, lambda index: endpoints[index].symbol).items():
        handler = codebase.symbols[key]
        # What only its own file sends to joins no parts of the system.
        senders = {codebase.symbols[link.caller].file for link in links[key]}
        if handler.kind == "module" or senders == {handler.file}:
            continue
        mentions, entities = codebase.shared(collect_mentions), codebase.shared(Entities)
        linked = {link.target: link for link in reversed(links[key])}
        index = max(indexes, key=lambda each: (each in linked, each in mentions.by_route))
        endpoint, way = endpoints[index], _way_to_data(codebase, handler)
        stored = entities.accesses_by.get((way or [handler])[-1].id, ())
        about = f"{endpoint.key} {handler.name}"
        is_named = len(name_words(spelling(handler))) > 1 and spelling(handler) in mentions.by_name
        features = {
            "awkward_size": awkward_size(handler, *way[:-1]),
            "long_function": max(map(length, (handler, *way))) > _LONG_FUNCTION,
            "shared_handler": 1 - 1 / len(indexes),
            "has_client": index in linked,
            "tested": index in mentions.by_route or is_named,
            "reads": endpoint.method == "GET",
            "entity": max((entities.weights.get(each.entity, 0) for each in stored), default=0),
            "housekeeping": has_word(about, "journeys.housekeeping"),
        }
        write = partial(_write, codebase, index, way, linked.get(index), words)
        candidates.append(Candidate(_KINDS[endpoint.via], features, write))
    kinds = grouped(candidates, lambda candidate: candidate.kind).values()
    return [candidate for kind in kinds for candidate in shortlist(kind)]


def _is_live(codebase: Codebase, link: Link) -> bool:
    """A client's function that nothing calls shows only that a generator wrote it."""
    caller = codebase.symbols[link.caller]
    is_generated = codebase.files[caller.file].role == "generated"
    return bool(_user_of(codebase, caller)) if is_generated else codebase.is_source(caller)


def _user_of(codebase: Codebase, symbol: Symbol) -> Place | None:
    calls = ((codebase.symbols[c.caller], c.line) for c in codebase.calls_to.get(symbol.id, ()))
    return next((Place(user.file, line) for user, line in calls if codebase.is_source(user)), None)


def _way_to_data(codebase: Codebase, handler: Symbol) -> list[Symbol]:
    """The calls from a handler down to its nearest query, unless it makes one itself."""
    accesses = codebase.shared(Entities).accesses_by
    ways, seen = [[handler]], {handler.id}
    for way in ways:
        if accesses.get(way[-1].id):
            return way[1:]
        calls = codebase.calls_from.get(way[-1].id, ()) if len(way) <= _DEEPEST else ()
        for callee in _certain_callees(codebase, calls):
            # The work shares the handler's words. Other queries look up the user, or the like.
            is_related = not word_set(callee.name).isdisjoint(name_words(handler.id))
            is_work = is_related and codebase.is_source(callee) and not checks_access(callee)
            if is_work and callee.id not in seen and len(seen) < _MOST_VISITED:
                seen.add(callee.id)
                ways.append([*way, callee])
    return []


def _certain_callees(codebase: Codebase, calls: Sequence[Call]) -> Iterator[Symbol]:
    """One query for each database has like-named files. Other alternatives are mostly wrong."""
    for site in grouped((c for c in calls if c.rule not in _KINDS), lambda c: c.site).values():
        callees = [codebase.symbols[call.callee] for call in site]
        if len({stem(each.file) for each in callees if not each.abstract}) <= _MOST_ALTERNATIVES:
            yield from callees


def _write(
    codebase: Codebase, index: int, way: Sequence[Symbol], link: Link | None, words: Wording
) -> FirstChange:
    suite, endpoint = codebase.shared(Suite), codebase.graph.endpoints[index]
    handler = codebase.symbols[endpoint.symbol]
    method = endpoint.method if endpoint.via == "http" else ""
    name = f"{method} {shown(label_of(endpoint.key))}".strip()
    title = words.say("Add an endpoint like `{name}`", name=name)
    if endpoint.via == "queue":
        title = words.say("Add a job like `{name}`", name=name)
    sample = _test_of(codebase, index, words)
    test = (
        copy_test(suite, sample, name, words)
        if sample
        else place_test(suite, handler.file, handler.name, words)
    )
    moves = [*_server_moves(codebase, endpoint, way, words)]
    moves += _client_moves(codebase, link, words) if link else ()
    lines = length(handler)
    why = words.count(lines, "`{name}` has {n} line.", "`{name}` has {n} lines.", name=handler.name)
    return FirstChange(
        title,
        handler.file,
        handler.line,
        "extend",
        f"{why} {words.say('Following it shows how the parts of the system are joined.')}",
        (*moves, test.move),
        words.say("Nothing depends on a new one, so it can break little."),
        test.file,
        test.command,
        opening_of(codebase, handler),
    )


def _server_moves(
    codebase: Codebase, endpoint: Endpoint, way: Sequence[Symbol], words: Wording
) -> Iterator[Move]:
    handler = codebase.symbols[endpoint.symbol]
    for symbol in _implementations(codebase, way[-1]) if way else ():
        text = words.say("Reuse {name}, or write your query beside it.", name=code(symbol))
        yield Move(text, place_of(symbol))
    for symbol in reversed(way[:-1]):
        text = words.say("Pass it on to the handler, as {name} does.", name=code(symbol))
        yield Move(text, place_of(symbol))
    for place in rpc_declarations(codebase, endpoint.key) if endpoint.via == "rpc" else ():
        yield Move(words.say("Declare yours beside this one, and generate the stubs again."), place)
    registration = Place(endpoint.file, endpoint.line)
    address = word_set(endpoint.key)
    is_routed_by_file = endpoint.via == "http" and registration == place_of(handler)
    name = code(handler)
    if is_routed_by_file and address and address <= word_set(folder_of(handler.file)):
        text = words.say("Copy {name} to a new folder, whose path is the address.", name=name)
    else:
        text = words.say("Copy {name}, and put your own work in it.", name=name)
    yield Move(text, place_of(handler))
    lines_above = handler.line - endpoint.line if endpoint.file == handler.file else -1
    if endpoint.via == "http" and 0 < lines_above <= len(handler.decorators):
        yield Move(words.say("This line gives its address. Choose a new one."), registration)
    elif registration != place_of(handler):
        text = words.say("This registers it. Add a line for yours, unless this one covers it.")
        yield Move(text, registration)


def _implementations(codebase: Codebase, query: Symbol) -> list[Symbol]:
    """A store may have one for each database."""
    sites = {(call.caller, call.site) for call in codebase.calls_to[query.id]}
    calls = (c for key, site in sorted(sites) for c in codebase.calls_from[key] if c.site == site)
    callees = map(codebase.symbols.__getitem__, dict.fromkeys(call.callee for call in calls))
    rivals = (each for each in callees if short_name(each) == short_name(query))
    return [each for each in rivals if codebase.is_source(each) and not each.abstract] or [query]


def _client_moves(codebase: Codebase, link: Link, words: Wording) -> Iterator[Move]:
    caller = codebase.symbols[link.caller]
    if link.via == "queue":
        text = words.say("Enqueue it as {name} does.", name=code(caller))
    elif codebase.files[caller.file].role == "generated":
        text = words.say("This file is generated. Generate it again instead of editing it.")
    else:
        text = words.say("Request it from the client, as this line does.")
    yield Move(text, Place(caller.file, link.line))
    user = _user_of(codebase, caller)
    if link.via != "queue" and user and user.file != caller.file:
        yield Move(words.say("Use that where it is needed, as this line does."), user)


def _test_of(codebase: Codebase, index: int, words: Wording) -> Place | None:
    """A single test that requests the route or names its handler."""
    endpoint, reader = codebase.graph.endpoints[index], codebase.shared(RequestReader)
    handler, mentions = codebase.symbols[endpoint.symbol], codebase.shared(collect_mentions)
    covering, _ = TestFinder(codebase, mentions, words).covering(handler, _MOST_TESTS)
    suite, files = codebase.shared(Suite), [test.file for test in covering]
    topic, name = f"{endpoint.method} {endpoint.key} {handler.name}", spelling(handler)
    # A method called `get` or `show` is known by its class.
    if handler.owner and len(name_words(name)) == 1:
        name = spelling(codebase.symbols[handler.owner])
    naming = (mentions.files[number] for number in mentions.by_name.get(name, ()))
    files += [test for test in naming if test not in files and suite.are_kin(handler.file, test)]
    return smallest_test(
        suite, files, topic, lambda text: index in reader.requested_in(text)
    ) or smallest_test(suite, files, topic, partial(has_identifier, name))
