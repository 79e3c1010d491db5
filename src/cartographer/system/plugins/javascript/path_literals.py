"""Addresses that a client writes out, but that cannot be followed to a library that sends them.

Such an address is given to a player, an upload widget or a link, or is built by a small function.
It counts only if a route matches it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from cartographer.frameworks.rules import Framework
from cartographer.linking.values import Unit
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN, Endpoint
from cartographer.records.expressions import Expression, plain_name
from cartographer.records.facts import Class, Function, Scope, Site
from cartographer.system.addresses import without_query
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.stated_methods import method_in, method_of_call
from cartographer.system.terms import Call, Term

_PATH = re.compile(r"/(?!api/?$)[A-Za-z]|api/\w")
_MOCKS = ("msw", "nock", "miragejs", "fetch-mock", "axios-mock-adapter")
# `pages.get("/a")` looks something up.
_COLLECTION = re.compile(r"(?i)(cache|map|s)$")
# These calls move within a front end, compare paths or set a server up.
_NO_REQUEST = re.compile(
    r"(?i)push|replace|navigate|goto|^go$|redirect|route|match|with$|includes|indexof|split|join"
    r"|resolve|^use$|^all$|^ws$|mount|register|prefix|revalidate|mutate|invalidate|cookie|^(set|is|has)"
    r"|^(log|info|warn|error|debug)$|(read|write|send)file|dir|import|^t$"
)
_READS = re.compile(r"(?i)fetch|load|open|swr|query|assign")
_ADDRESS = re.compile(r"(?i)(url|uri|href|src|endpoint|action|api)$")
_SHOWN = re.compile(r"(?i)(href|src)$")
_STRINGS = (form.Text, form.Join)
_PAYLOADS = frozenset({"data", "body", "file", "files", "formData"})
_ELSEWHERE = re.compile(r"(?i)redirect|callback|return|next|back|base|root")


class _Literal(NamedTuple):
    value: Expression
    scope: int
    line: int
    method: str


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    http = [each for each in findings.endpoints if each.via in ("http", "socket")]
    servers = {each.file for each in http if each.side == "serves" and each.via == "http"}
    servers -= {each.file for each in http if each.page}
    requests = [each for each in http if each.side == "uses"]
    lines, endings = {(each.file, each.line) for each in requests}, _endings(requests)
    keys_in = defaultdict(list)
    for each in requests:
        keys_in[each.file].append(each.key)
    for unit in reader.program.own_units:
        is_mock = any(each.module in _MOCKS for each in unit.facts.imports)
        if is_mock or unit.path in servers or ".config." in unit.path:
            continue
        literals = (*_given(reader, unit), *_held(reader, unit), *_assigned(unit))
        for value, scope, line, method in (e for e in literals if (unit.path, e.line) not in lines):
            symbol = reader.program.symbols.around(unit, scope)
            for address in _addresses(reader, Term(unit, value)):
                path = address.lstrip(UNKNOWN)
                is_base = not method and any(path in key for key in keys_in[unit.path])
                if not is_base and (symbol if method else "", path) not in endings:
                    request = Endpoint(
                        *("http", "uses", address, symbol, unit.path, line, method),
                        framework=framework.name,
                        exact=True,
                        tentative=True,
                    )
                    findings.endpoints.append(request)


def _endings(requests: list[Endpoint]) -> set[tuple[str, str]]:
    """The paths that each symbol is known to request. Those of all come under an empty name."""
    return {
        (symbol, each.key[slash.start() :])
        for each in requests
        for slash in re.finditer("/", each.key)
        for symbol in ("", each.symbol)
    }


def _addresses(reader: Reader, term: Term) -> list[str]:
    with reader.asking_callers(False):
        return [*map(without_query, reader.each(partial(reader.evaluator.text, term, "?")))]


def _given(reader: Reader, unit: Unit) -> Iterator[_Literal]:
    for number, site in enumerate(unit.facts.sites):
        for value in site.arguments[:2]:
            if type(value) not in _STRINGS or not _is_path(value):
                continue
            call = Call(unit, number)
            if value and _may_request(site) and not reader.program.decorated_by(call):
                reads = len(site.arguments) == 1 and _READS.search(plain_name(site.callee))
                method = method_of_call(call) or ("GET" if reads else "")
                yield _Literal(value, site.scope, site.line, method)


def _held(reader: Reader, unit: Unit) -> Iterator[_Literal]:
    for index, scope in enumerate(unit.facts.scopes):
        if type(scope) is Function and scope.name:
            for value in filter(_is_path, scope.returns.values):
                yield _Literal(value, index, scope.line, "")
        for name in filter(_names_address, scope.variables):
            variable = scope.variables[name]
            for value in filter(_is_path, variable.values):
                method = method_in(scope) or _implied_method(scope, name)
                around = next(reader.program.enclosing(unit, index), None)
                line = variable.line or (around.definition.line if around else 1)
                yield _Literal(value, index, line, method)


@lru_cache(maxsize=1 << 12)  # Most variables have one of a few names.
def _names_address(name: str) -> bool:
    return bool(_ADDRESS.search(name)) and not _ELSEWHERE.search(name)


def _implied_method(holder: Scope, name: str) -> str:
    if _SHOWN.search(name):
        return "GET"
    return "POST" if type(holder) is Class and not _PAYLOADS.isdisjoint(holder.variables) else ""


def _assigned(unit: Unit) -> Iterator[_Literal]:
    for store in unit.facts.stores:
        if store.name in ("href", "src", "location") and _is_path(store.value):
            target = form.Attribute(store.of, store.name)
            places = [m for m in unit.facts.mentions if m.assigned and m.expression == target]
            yield from (_Literal(store.value, m.scope, m.line, "GET") for m in places[:1])


def _may_request(site: Site) -> bool:
    name = plain_name(site.callee)
    owner = plain_name(site.callee.of) if type(site.callee) is form.Attribute else ""
    is_lookup = site.kind == "operator" or (name == "get" and _COLLECTION.search(owner))
    return not is_lookup and not _NO_REQUEST.search(name)


def _is_path(value: Expression | None) -> bool:
    """Whether a text starts with a path, after at most a base."""
    if type(value) is form.Text:
        return _PATH.match(value.text) is not None
    while type(value) is form.Join:
        first, second = (*value.parts, None)[:2]
        value = first if type(first) in _STRINGS else second
    return type(value) is form.Text and _PATH.match(value.text) is not None
