"""tRPC's procedures, named by their keys in nested routers, and the calls that name them."""

from collections.abc import Iterator
from functools import partial

from cartographer.frameworks.rules import Framework
from cartographer.records.endpoints import ORIGIN, UNKNOWN, Endpoint
from cartographer.records.expressions import Attribute, Defined, Expression, Result, plain_name
from cartographer.records.facts import Facts, Function
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term

_Path = tuple[str, ...]

_KINDS = ("query", "mutation", "subscription")
_REQUESTS = frozenset(
    {"query", "mutate", "subscribe", "fetch", "prefetch", "prefetchInfinite", "ensureData"}
    | {"useQuery", "useInfiniteQuery", "useSuspenseQuery", "useSuspenseInfiniteQuery"}
    | {"useMutation", "useSubscription", "queryOptions", "infiniteQueryOptions"}
    | {"mutationOptions", "subscriptionOptions"}
)
_DEEPEST = 8


def amend(path: str, facts: Facts) -> None:
    """Name each anonymous resolver after the key or variable that holds its procedure."""
    for name, variable in (each for scope in facts.scopes for each in scope.variables.items()):
        for value in variable.values if name.isidentifier() else ():
            site = facts.sites[value.site] if type(value) is Result else None
            if site and plain_name(site.callee) in _KINDS and len(site.arguments) == 1:
                resolver = site.arguments[0]
                function = facts.scopes[resolver.scope] if type(resolver) is Defined else None
                if type(function) is Function and not function.name:
                    function.name = name


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program, base = reader.program, _endpoint(reader, framework)
    # Each router reads as a root too, so a procedure's longest path is its true one.
    paths: dict[Call, _Path] = {}
    for router in reader.marked(framework, "router"):
        for path, procedure in _procedures(reader, router, ()):
            paths[procedure] = max(paths.get(procedure, ()), path, key=len)
    for procedure, path in paths.items():
        handlers = reader.each(partial(reader.handler, procedure.term, "-1"))
        symbol = program.symbol_of(handlers[0]) if handlers else program.symbol_at(procedure)
        where = (symbol, procedure.unit.path, procedure.site.line)
        key = base + ".".join(path)
        findings.endpoints.append(Endpoint("rpc", "serves", key, *where, framework=framework.name))
    for call, path in _requests(reader, set(paths.values())):
        where = program.place_of(call)
        key = base + ".".join(path)
        findings.endpoints.append(Endpoint("rpc", "uses", key, *where, framework=framework.name))


def _endpoint(reader: Reader, framework: Framework) -> str:
    """The path under which the procedures are served, with a slash only after it."""
    for call in reader.marked(framework, "endpoint"):
        for url in reader.texts(call, "${0.endpoint|0.url|@taken_by.0.@text}"):
            if path := ORIGIN.sub("", url, count=1).rpartition(UNKNOWN)[2].strip("/"):
                return f"{path}/"
    return ""


def _procedures(reader: Reader, router: Term, above: _Path) -> Iterator[tuple[_Path, Call]]:
    """A router is a call that takes an object, or a plain object."""
    table = "0" if router.call else "@self"

    def entry() -> tuple[str, Term] | None:
        value = reader.pick(router, f"{table}.@values.@origin")
        return value and (reader.text(router, f"${{{table}.@keys}}"), value)

    for key, value in reader.each(entry) if len(above) < _DEEPEST else ():
        name = plain_name(value.site.callee) if value.site else ""
        if value.call and name in _KINDS:
            yield (*above, key), value.call
        elif value.call or value.defined:
            yield from _procedures(reader, value, (*above, key))


def _requests(reader: Reader, known: set[_Path]) -> Iterator[tuple[Call, _Path]]:
    """`api.notes.add.mutate()` on a client, or `api.notes.add()` on the server."""
    endings = _REQUESTS | {path[-1] for path in known}
    for unit in reader.program.resolver.units if known else ():
        for number, site in enumerate(unit.facts.sites):
            call, names = Call(unit, number), _members(site.callee, endings)
            is_request = bool(names) and names[-1] in _REQUESTS
            names = names[:-1] if is_request else names
            if not is_request and (len(names) < 2 or _is_other_code(reader, call)):
                continue
            # A client may itself be a member, as in `this.trpc.notes.add`.
            if path := next((names[n:] for n in (0, 1) if names[n:] in known), None):
                yield call, path


def _members(callee: Expression | None, endings: frozenset[str]) -> _Path:
    names: _Path = ()
    while type(callee) is Attribute and (names or callee.name in endings):
        names, callee = (callee.name, *names), callee.of
    return names


def _is_other_code(reader: Reader, call: Call) -> bool:
    """Other code may have such members too, as `db.notes.add` does."""
    callee = call.site.callee
    while type(callee) is Attribute and type(callee.of) is Attribute:
        callee = callee.of
    root = plain_name(callee.of).lower() if type(callee) is Attribute else ""
    is_caller = any(word in root for word in ("api", "caller", "trpc"))
    return not is_caller or any(each.function for each in reader.program.invocations(call))
