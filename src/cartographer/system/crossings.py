"""Requests, senders and receivers, from the rules that describe them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import TypeVar

from cartographer.frameworks import rules
from cartographer.linking.values import Slot
from cartographer.records.endpoints import UNKNOWN, Endpoint
from cartographer.system.addresses import verb_in, without_query
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.stated_methods import method_of_call
from cartographer.system.terms import Call, Context

_Rule = TypeVar("_Rule", bound=rules.Rule)

# `//notes/1` is a base of `/` joined to a path, and names no host called `notes`.
_DOUBLED_SLASH = re.compile(r"^/(?=/(?!localhost\b)[\w-]+(?:/|$))")
# Code that adds a missing scheme or host may seem to add it to an address that has one.
_GARBLED_BASE = re.compile(rf"^[^/]*//{UNKNOWN}?https?://[^/]*")
# A word of a path that says more than `api` or `v2` does.
_RESOURCE = re.compile(r"/(?!api\b|v\d+\b)[A-Za-z]")


def crossings(reader: Reader) -> Iterator[Endpoint]:
    requests = list(reader.matches(rules.Request))
    found = [*_found(reader, (each for each in requests if not each[0].tentative), _requests)]
    found += _found(reader, reader.matches(rules.Sender), _senders)
    # A tentative request is dropped where a certain one was found on the same line.
    settled = {(each.file, each.line) for each in found if not each.tentative}
    guesses = (
        (rule, match)
        for rule, match in requests
        if rule.tentative and (match.term.unit.path, match.line) not in settled
    )
    with reader.asking_callers(False):
        found += _found(reader, guesses, _requests)
    yield from (e for e in found if not e.tentative or (e.file, e.line) not in settled)
    yield from _found(reader, reader.matches(rules.Receiver), _receivers)


def bindings(reader: Reader) -> Iterator[tuple[str, str]]:
    """Each key that a broker routes, with the queue that it routes it to."""
    for rule, match in reader.matches(rules.Binding):
        yield from reader.each_at(rule, match, partial(_binding, reader))


def _binding(reader: Reader, rule: rules.Binding, match: Match) -> tuple[str, str] | None:
    key, queue = reader.text(match.term, rule.key), reader.text(match.term, rule.queue)
    return (key, queue) if key.strip(UNKNOWN) and queue.strip(UNKNOWN) else None


def _found(
    reader: Reader,
    matches: Iterable[tuple[_Rule, Match]],
    read: Callable[[Reader, _Rule, Match], Iterator[Endpoint]],
) -> Iterator[Endpoint]:
    for rule, match in matches:
        found = reader.each_at(rule, match, lambda *place: tuple(read(reader, *place)))
        yield from chain.from_iterable(found)


def _requests(reader: Reader, rule: rules.Request, match: Match) -> Iterator[Endpoint]:
    term, literals = match.term, reader.evaluator.literals
    literals.clear()
    url = _DOUBLED_SLASH.sub("", without_query(reader.text(term, rule.url, until="?")))
    name = reader.text(term, rule.name)
    holders = _holders(literals)
    if not url and not name:
        return
    if rule.base and "://" not in url and (base := reader.text(term, rule.base)):
        url = f"{base.rstrip('/')}/{url.lstrip('/')}"
    url = _GARBLED_BASE.sub(UNKNOWN, url)
    method, framework = verb_in(reader.text(term, rule.method)), reader.framework_of[rule].name
    is_wrapped = holders and holders[-1] != term.call and rule.via == "http"
    stated = method_of_call(holders[-1]) if is_wrapped else ""
    if method in ("", "GET"):
        method = stated or method  # It is easily lost on its way through a wrapper's options.
    # Another method than the caller states usually comes from a branch that is not taken.
    tentative = rule.tentative or stated not in ("", method)
    for where in _places(reader, match, holders):
        yield Endpoint(rule.via, "uses", url, *where, method, name, framework, tentative=tentative)


def _senders(reader: Reader, rule: rules.Sender, match: Match) -> Iterator[Endpoint]:
    literals = reader.evaluator.literals
    literals.clear()
    key = reader.text(match.term, rule.key)
    # The call itself wins over other code that is no further out, such as a stub's definition.
    literals.sort(key=lambda literal: literal[0].holder != match.term.call)
    for where in _places(reader, match, _holders(literals)[-1:]) if key.strip(UNKNOWN) else ():
        yield Endpoint(rule.via, "uses", key, *where, framework=reader.framework_of[rule].name)


def _receivers(reader: Reader, rule: rules.Receiver, match: Match) -> Iterator[Endpoint]:
    term, program = match.term, reader.program
    key = reader.text(term, rule.key)
    if key.strip(UNKNOWN) and reader.pick(term, rule.handler):
        handler = reader.handler(term, rule.handler)
        around = program.symbols.around(term.unit, match.scope)
        where = (program.symbol_of(handler) if handler else around, term.unit.path, match.line)
        yield Endpoint(
            rule.via, "serves", key, *where, rule.method, framework=reader.framework_of[rule].name
        )


def _holders(literals: list[tuple[Context, str]]) -> list[Call]:
    """The calls that hold an address, the outermost last. Adding a base does not count."""
    held = [(each.distance, each.holder, text) for each, text in literals if each.holder and text]
    if not held:
        return []
    _, outermost, _ = max(held, key=itemgetter(0))
    given = "".join(text for _, call, text in held if call == outermost)
    # Given only a word, as in `report("funnel")`, the function with the rest holds it too.
    inner = [call for _, call, text in held if "/" not in given and _RESOURCE.search(text)]
    return list(dict.fromkeys([*inner, outermost]))


def _places(reader: Reader, match: Match, holders: list[Call]) -> list[tuple[str, str, int]]:
    program, unit = reader.program, match.term.unit
    holders = holders or [*filter(None, [match.term.call])]
    places = [program.place_of(call) for call in holders]
    if places:
        return places
    # A rule may select a function itself, such as one that returns an address.
    selected = reader.definitions(match.term) if type(match.term.node) is Slot else []
    symbols = [*map(program.symbol_of, selected), program.symbols.around(unit, match.scope)]
    return [(symbols[0], unit.path, match.line)]
