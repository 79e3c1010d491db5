"""Applications, programs, routes, commands and tasks, from the rules that describe them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.frameworks import rules
from cartographer.frameworks.patterns import matches
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.records.endpoints import UNKNOWN, Endpoint
from cartographer.records.expressions import Attribute
from cartographer.records.graph import Start
from cartographer.records.keys import method_key
from cartographer.records.layout import EntryKind
from cartographer.system.addresses import optional_variants, route_path, verb_in
from cartographer.system.findings import Findings, Served, nearest
from cartographer.system.groups import Group, Groups, Placement, Position, best_known
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.terms import Call, Definition, Term

# More handlers than this for one address means that the analysis has merged several routes.
_MOST_HANDLERS = 2
_PARAMETER = re.compile(r"\{[^{}]*\}")
_HOST = re.compile(r"^[\w-]+(\.[\w-]+)+(?=/)")
_BASE = re.compile(rf"/?{UNKNOWN}(/|$)")
# A few routes, such as a health check, often stay outside a deployment's prefix.
_SHARE_BELOW_BASE = 0.8


class _Declared(NamedTuple):
    placement: Placement
    handler: Definition | None
    method: str


class _Found(NamedTuple):
    rule: rules.Handled
    match: Match
    position: Position
    symbol: str
    method: str
    below_base: bool = False


class _Prefix(NamedTuple):
    file: str
    path: str
    excluded: tuple[str, ...]


class Serving:
    """Adds a dialect's servers, routes, commands and tasks to the findings."""

    def __init__(self, reader: Reader, findings: Findings) -> None:
        self._reader, self._program, self._findings = reader, reader.program, findings
        self._groups = Groups(reader)
        self._servers: dict[Group | None, int] = {}
        self._prefixes: dict[str, list[_Prefix]] = defaultdict(list)

    def run(self) -> None:
        self._add_servers()
        for rule, match in self._reader.matches(rules.Prefix):
            found = self._reader.each_at(rule, match, self._prefix)
            found.sort(key=lambda prefix: prefix.path.count(UNKNOWN))
            self._prefixes[self._name(rule)] += found[:1]
        for route in _without_base_path(self._found(rules.Route)):
            *above, own = route.position.paths or ("",)
            brackets = self._reader.framework_of[route.rule].optional_brackets
            for variant in optional_variants(own, brackets):
                position = route.position._replace(paths=(*above, variant))
                self._add_route(route._replace(position=position))
        for command in self._found(rules.Command):
            name = " ".join(word for name in command.position.names for word in name.split()[:1])
            self._add(
                "commands", name, command.symbol, command.rule, command.match, command.position
            )
        for task, match in self._reader.matches(rules.Task):
            for handler, name in self._reader.each_at(task, match, self._task):
                self._add("worker", name, self._program.symbol_of(handler), task, match, Position())

    def _add_servers(self) -> None:
        reader, groups = self._reader, self._groups
        for group, (application, match) in groups.applications.items():
            if group not in groups.mounts:
                self._servers[group] = self._add_server("application", application, match, group)
        for program, match in reader.matches(rules.Program):
            for (handler,) in reader.each_at(program, match, self._started)[:1]:
                self._add_server("program", program, match, handler)

    def _add_server(
        self, kind: EntryKind, rule: rules.Rule, match: Match, runs: Group | None
    ) -> int:
        where = (match.term.unit.path, match.line, self._name(rule))
        self._findings.servers.append(
            Start(kind, self._symbol(runs, match), "", "framework", *where)
        )
        return len(self._findings.servers) - 1

    def _started(self, rule: rules.Program, match: Match) -> tuple[Definition | None]:
        return (self._reader.handler(match.term, rule.handler),)

    def _task(self, rule: rules.Task, match: Match) -> tuple[Definition, str] | None:
        handler = self._reader.handler(match.term, rule.handler)
        name = self._reader.text(match.term, rule.name)
        return handler and (handler, handler.definition.name if name in ("", UNKNOWN) else name)

    def _prefix(self, rule: rules.Prefix, match: Match) -> _Prefix:
        reader, term = self._reader, match.term
        excluded = reader.texts(term, f"${{{rule.excluded}}}") if rule.excluded else []
        paths = tuple(_PARAMETER.sub("*", route_path([each])) for each in excluded if each)
        return _Prefix(term.unit.path, reader.text(term, rule.path), paths)

    # Routes and commands

    def _found(self, kind: type[rules.Handled]) -> list[_Found]:
        found: list[_Found] = []
        guessed: list[_Found] = []
        for rule, match in self._reader.matches(kind):
            is_guess = isinstance(rule, rules.Route) and rule.tentative
            with self._reader.asking_callers(not is_guess):
                declared = self._reader.each_at(rule, match, self._declared)
            (guessed if is_guess else found).extend(self._at(rule, match, declared))
        found = self._with_guesses(found, guessed)
        # One call may either mount a group or name a handler, as Django's `path` does.
        mounts = {mount for each in found for mount in each.position.mounts}
        return [each for each in found if each.match.term.call not in mounts]

    def _with_guesses(self, found: list[_Found], guessed: list[_Found]) -> list[_Found]:
        """Add the tentative routes. One at a wrapper's call replaces those inside the wrapper."""
        program, calls = self._program, {each.match.term.call for each in found}
        guessed = [each for each in guessed if each.match.term.call not in calls]
        grouped = (each.match.term.call for each in guessed if len(each.position.paths) > 1)
        invocations = (each for call in grouped if call for each in program.invocations(call))
        wrapped = {
            call
            for each in invocations
            if each.function
            for call in program.calls_in(each.function)
        }
        found = [each for each in found if each.match.term.call not in wrapped]
        handlers = {each.symbol for each in found}
        return found + [each for each in guessed if each.symbol not in handlers]

    def _declared(self, rule: rules.Handled, match: Match) -> _Declared | None:
        reader, term = self._reader, match.term
        if reader.pick(term, rule.handler) is None:
            return None
        placement, handler = self._groups.placement(rule, match), reader.handler(term, rule.handler)
        if rule.needs_handler and handler is None:
            return None
        # A method that the class inherits from a library is best shown by that class.
        handler = handler or self._owner_of(reader.pick(term, rule.handler))
        method = verb_in(reader.text(term, rule.method)) if isinstance(rule, rules.Route) else ""
        # A pattern may name its own method, as "GET /users" does, and then a host.
        verb, _, path = placement.path.partition(" ")
        if verb and path and verb_in(verb) == verb.upper():
            placement, method = placement._replace(path=_HOST.sub("", path.strip())), verb.upper()
        return _Declared(placement, handler, method)

    def _owner_of(self, member: Term | None) -> ClassValue | None:
        if member is None or type(member.node) is not Attribute:
            return None
        owners = self._program.values(member.at(member.node.of))
        return next((each for each in owners if type(each) is ClassValue), None)

    def _at(self, rule: rules.Handled, match: Match, found: list[_Declared]) -> Iterator[_Found]:
        member = self._groups.group_at(match)
        known = set(best_known([each.placement for each in found]))
        rivals = Counter((each.placement, each.method) for each in found)
        for placement, handler, method in (each for each in found if each.placement in known):
            if rivals[placement, method] > _MOST_HANDLERS:
                handler = None
            for positions, runs in self._ways(member, placement, handler):
                symbol = self._symbol(runs, match)
                for position in positions:
                    if position.is_mounted or not rule.mounted_only:
                        yield _Found(rule, match, position.below(placement), symbol, method)

    def _ways(
        self, member: Group, placement: Placement, handler: Definition | None
    ) -> Iterator[tuple[list[Position], Definition | None]]:
        """A decorated method is also served by each subclass that is a router or is mounted."""
        groups = self._groups
        if not isinstance(member, (Call, FunctionValue)):
            yield groups.inside(member), handler
            return
        owner = None
        if isinstance(member, FunctionValue) and placement.parent is None:
            owner = member.unit.defined.get(member.definition.parent)
        if isinstance(owner, ClassValue):
            heirs = list(filter(groups.is_known, self._program.hierarchy.descendants(owner)))
            for heir in filterfalse(_is_abstract, heirs):
                yield groups.inside(heir), handler and self._override(heir, handler)
            if heirs and (_is_abstract(owner) or not groups.is_known(owner)):
                return
        positions = groups.positions(member, placement.parent)
        implementations = self._implementations(owner, handler)
        yield from ((positions, each) for each in implementations)
        if not implementations:
            yield positions, handler

    def _implementations(self, owner: object, method: Definition | None) -> list[Definition]:
        """What runs for a method that an interface or an abstract class only declares."""
        if not isinstance(owner, ClassValue) or method is None or not method.definition.abstract:
            return []
        heirs = filterfalse(_is_abstract, self._program.hierarchy.descendants(owner))
        return [self._override(heir, method) for heir in heirs if not heir.unit.guest]

    def _override(self, cls: ClassValue, method: Definition) -> Definition:
        name, declared = method.definition.name, self._program.hierarchy.declared
        slots = declared(cls, name) or declared(cls, method_key(name))
        functions = [function for slot in slots for function in functions_in(slot)]
        same = self._program.resolver.calls.overloads.same_signature
        fitting = [f for f in functions if type(method) is FunctionValue and same(f, method)]
        return next(iter(fitting or functions), method)

    def _add_route(self, found: _Found) -> None:
        framework, position = self._reader.framework_of[found.rule], found.position
        file, slash = found.match.term.unit.path, framework.trailing_slash
        paths = (position.lead, *position.paths)
        path = route_path(paths, trailing_slash=slash)
        prefixes = self._prefixes[framework.name]
        if (index := nearest(file, [each.file for each in prefixes])) is not None:
            prefix = prefixes[index]
            if not found.rule.absolute and not matches(route_path(position.paths), prefix.excluded):
                path = route_path([prefix.path, *paths], trailing_slash=slash)
        name = "".join(position.names).lstrip(UNKNOWN) if found.rule.name else ""
        where = (found.symbol, file, found.match.line)
        page = isinstance(found.rule, rules.Route) and found.rule.page
        route = Endpoint("http", "serves", path, *where, found.method, name, framework.name)
        route = replace(route, below_base=found.below_base, page=page)
        self._findings.add_route(route, self._servers.get(position.application))

    def _add(
        self, kind: EntryKind, name: str, symbol: str, rule: rules.Rule, match: Match, at: Position
    ) -> None:
        where = (symbol, match.term.unit.path, match.line)
        server = self._servers.get(at.application)
        self._findings.served.append(Served(kind, name, *where, self._name(rule), server))

    def _symbol(self, handler: Group | None, match: Match) -> str:
        if isinstance(handler, (ClassValue, FunctionValue)):
            return self._program.symbol_of(handler)
        return self._program.symbols.around(match.term.unit, match.scope)

    def _name(self, rule: rules.Rule) -> str:
        return self._reader.framework_of[rule].name


def _without_base_path(routes: list[_Found]) -> list[_Found]:
    """An unknown start of most of an application's paths is where it is deployed."""
    starts: dict[Group | None, list[str]] = defaultdict(list)
    for route in routes:
        starts[route.position.application].append(_start_of(route.position))
    based = {
        application for application, paths in starts.items() if application and _have_base(paths)
    }

    def from_root(route: _Found) -> _Found:
        position = route.position
        if position.application not in based or not _BASE.match(_start_of(position)):
            return route
        paths = (position.paths[0].lstrip(f"/{UNKNOWN}") or "/", *position.paths[1:])
        return route._replace(position=position._replace(paths=paths), below_base=True)

    return list(map(from_root, routes))


def _start_of(position: Position) -> str:
    """A route whose own path is wholly unknown says nothing of a base."""
    start = next(iter(position.paths), "")
    return "" if position.paths in ((UNKNOWN,), (f"/{UNKNOWN}",)) else start


def _have_base(starts: list[str]) -> bool:
    """The unknown part must also stand alone, as the root or as a router's whole prefix."""
    unknown = [each for each in starts if _BASE.match(each)]
    is_most = len(unknown) > 1 and len(unknown) >= _SHARE_BELOW_BASE * len(starts)
    return is_most and any(each.strip("/") == UNKNOWN for each in unknown)


def _is_abstract(cls: ClassValue) -> bool:
    return cls.is_interface or cls.definition.abstract
