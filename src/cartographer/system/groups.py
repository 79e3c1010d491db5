"""The tree of applications, routers and mounts, which gives each route or command its prefixes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from cartographer.frameworks.rules import Application, Mount, Placed, Route, Router
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue, ModuleValue, Slot, Unit
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.terms import Call, Definition, Term, arguments_of

Group: TypeAlias = Call | Definition | Unit
"""What routes can belong to: the call that made a router, or the code that declares them."""

# More mounts than this for one router means that the analysis has merged several routers.
_MOST_POSITIONS = 32
_MOST_CALLERS = 8
_DEEPEST = 16
_MOST_WRAPPERS = 4


class Placement(NamedTuple):
    """What one route, router or mount adds, and the router that it is added to."""

    rule: Placed
    path: str
    name: str
    parent: Group | None
    lead: str = ""


class Position(NamedTuple):
    """One chain of routers and mounts from the root, with the prefixes that it adds up."""

    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    application: Group | None = None
    is_mounted: bool = False
    mounts: tuple[Group, ...] = ()  # The calls that it passes through.
    lead: str = ""

    def below(self, placement: Placement) -> "Position":
        rule = placement.rule
        above = () if rule.absolute or (isinstance(rule, Route) and rule.replaces) else self.paths
        return self._replace(
            paths=(*above, placement.path) if placement.path else above,
            names=(*self.names, placement.name) if placement.name else self.names,
            lead=placement.lead or self.lead,
        )


class Groups:
    """The tree of routers, from which a route's full path is added up."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._program = reader, reader.program
        self.routers: dict[Group, list[Placement]] = defaultdict(list)
        self.mounts: dict[Group, list[tuple[Group, Placement]]] = defaultdict(list)
        self.applications: dict[Group, tuple[Application, Match]] = {}
        self._inside_group: dict[Group, list[Position]] = {}
        self._above_call: dict[Call, list[Position]] = {}
        for rule, match in (*reader.matches(Application), *reader.matches(Router)):
            group = self.group_at(match)
            placements = best_known(reader.each_at(rule, match, self.placement))
            if placements and group not in self.routers:
                self.routers[group] = placements
                if isinstance(rule, Application):
                    self.applications[group] = (rule, match)
        self._route_calls = {match.term.call for _, match in reader.matches(Route)} - {None}
        self._mount_calls = {match.term.call for _, match in reader.matches(Mount)} - {None}
        for mount, match in reader.matches(Mount):
            by_target = defaultdict(list)
            for targets, placement in reader.each_at(mount, match, self._mounting):
                for target in targets:
                    by_target[target].append(placement)
            for target, placements in by_target.items():
                holder = self.group_at(match)
                self.mounts[target] += [(holder, each) for each in best_known(placements)]

    def group_at(self, match: Match) -> Group:
        """What a rule selected. A decorator stands for the definition that it is on."""
        term = match.term
        if term.call:
            decorated = self._program.decorated_by(term.call)
            defined = decorated.defined if decorated else None
            return defined if isinstance(defined, (ClassValue, FunctionValue)) else term.call
        receiver = term.context.receiver
        classes = self._program.classes(receiver or term)
        return classes[0] if classes and (receiver or term.defined is classes[0]) else term.unit

    def placement(self, rule: Placed, match: Match) -> Placement:
        reader, term = self._reader, match.term
        path, name = reader.text(term, rule.path), reader.text(term, rule.name)
        parent = reader.pick(term, rule.parent)
        lead = reader.text(term, rule.lead)
        return Placement(rule, path, name, parent and self._router_behind(parent), lead)

    def positions(self, member: Group, parent: Group | None, depth: int = 0) -> list[Position]:
        """The ways down to a route, router or mount, without its own path."""
        mounts = [each for each in self.mounts.get(member, ()) if each[0] != member]
        if not mounts:
            return self._inside_any([parent] if parent else self._around(member), depth)
        found = (
            position.below(placement)._replace(is_mounted=True, mounts=(*position.mounts, mount))
            for mount, placement in mounts
            for position in self._above_mount(mount, placement, depth)
        )
        return list(islice(dict.fromkeys(found), _MOST_POSITIONS))

    def inside(self, group: Group, depth: int = 0) -> list[Position]:
        """The ways down to the members of a group."""
        known = self._inside_group
        if group not in known and depth < _DEEPEST:
            known[group] = [Position()]  # Routers may be mounted in a circle.
            known[group] = list(islice(self._inside(group, depth + 1), _MOST_POSITIONS))
        return known.get(group, [Position()])

    def is_known(self, group: Group) -> bool:
        return group in self.routers or group in self.mounts

    def _inside(self, group: Group, depth: int) -> Iterator[Position]:
        if group not in self.routers:
            yield from self.positions(group, None, depth)
            return
        mounts = self.mounts.get(group, ())
        is_replaced = any(getattr(each.rule, "replaces", False) and each.path for _, each in mounts)
        for placement in self.routers[group]:
            if group in self.applications and not mounts:
                yield Position(application=group, is_mounted=True).below(
                    placement._replace(name="")
                )
                continue
            own = placement._replace(path="") if is_replaced else placement
            yield from (each.below(own) for each in self.positions(group, placement.parent, depth))

    def _above_mount(self, mount: Group, placement: Placement, depth: int) -> list[Position]:
        if not isinstance(mount, Call):
            return self.inside(placement.parent or mount, depth)
        if mount not in self.mounts:
            return self.positions(mount, placement.parent, depth + 1) if depth < _DEEPEST else []
        if mount not in self._above_call:
            self._above_call[mount] = [Position()]
            self._above_call[mount] = self.positions(mount, placement.parent, depth + 1)
        return self._above_call[mount]

    def _inside_any(self, groups: Sequence[Group], depth: int) -> list[Position]:
        found = [position for group in groups for position in self.inside(group, depth)]
        mounted = [position for position in found if position.is_mounted]
        return list(dict.fromkeys(mounted or found))[:_MOST_POSITIONS] or [Position()]

    def _around(self, member: Group) -> list[Group]:
        """Where something is written. A function's routes belong to its callers' groups."""
        if isinstance(member, Unit):
            return []
        if isinstance(member, Call):
            return [self._scope(member.unit, member.site.scope)]
        outer = self._scope(member.unit, member.definition.parent)
        callers = self._program.callers.get(member, ()) if type(member) is FunctionValue else ()
        if (isinstance(outer, ClassValue) and self.is_known(outer)) or len(callers) > _MOST_CALLERS:
            return [outer]
        return [self._scope(call.unit, call.site.scope) for call, _ in callers] or [outer]

    def _scope(self, unit: Unit, scope: int) -> Group:
        return next(self._program.enclosing(unit, scope), unit)

    def _router_behind(self, term: Term) -> Group | None:
        found = term if term.call in self.routers else self._source(term)
        if found.call:
            return found.call
        if isinstance(found.defined, FunctionValue) and found.defined.definition.decorators:
            return found.defined
        return self._program.function_taking(found.node) if type(found.node) is Slot else None

    def _source(self, term: Term) -> Term:
        """A member of a router, such as `router.urls`, stands for the router."""
        origin = self._reader.evaluator.origin
        if type(term.node) is form.Attribute:
            owner = origin(term.at(term.node.of))
            if owner.call in self.routers and self._defines(owner, term.node.name):
                return owner
        found = origin(term)
        while type(found.node) is form.Attribute:
            found = origin(found.at(found.node.of))
        return found

    def _defines(self, router: Term, name: str) -> bool:
        """Whether a subclass of a library's router defines that property itself."""
        declared = self._program.hierarchy.declared
        slots = (slot for cls in self._program.classes(router) for slot in declared(cls, name))
        return any(functions_in(slot) for slot in slots)

    def _mounting(self, rule: Mount, match: Match) -> tuple[tuple[Group, ...], Placement] | None:
        target = self._reader.pick(match.term, rule.target)
        targets = tuple(self._targets(target, 0)) if target else ()
        return (targets, self.placement(rule, match)) if targets else None

    def _targets(self, term: Term, depth: int) -> Iterator[Group]:
        reader, found = self._reader, self._source(term)
        listed = reader.evaluator.items(found)
        if type(found.node) is form.Join:  # A sum of lists.
            listed = [found.at(part) for part in found.node.parts]
        for item in listed if depth < _DEEPEST else ():
            # Each item's choices are its own, or a long list would have countless combinations.
            for targets in reader.each(partial(self._all_targets, item, depth + 1)):
                yield from targets
        if isinstance(module := found.defined, ModuleValue):
            yield from (unit for unit, _ in module.parts)
        elif not listed:
            yield from filter(None, [found.call])
            if found.call not in self.routers and found.call not in self._route_calls:
                is_named = isinstance(found.defined, FunctionValue) and found.defined.identifier
                yield from reader.definitions(found if is_named else term)
                yield from self._wrapped_routers(term, depth)

    def _wrapped_routers(self, term: Term, depth: int) -> Iterator[Group]:
        """Middleware, as in `logged(router)`, stands for the router that it is given."""
        for wrapper in self._reader.evaluator.calls_behind(term) if depth < _DEEPEST else ():
            if wrapper.call in self._mount_calls:
                return
            deeper = depth + _DEEPEST // _MOST_WRAPPERS
            inner = (
                each for given in arguments_of(wrapper) for each in self._targets(given, deeper)
            )
            if routers := [
                each for each in inner if each in self.routers or each in self._mount_calls
            ]:
                yield from routers
                return

    def _all_targets(self, term: Term, depth: int) -> tuple[Group, ...]:
        return tuple(self._targets(term, depth))


def best_known(placements: Sequence[Placement]) -> list[Placement]:
    """Where a path is a setting or else a default, the default is the address."""
    least = min((each.path.count(UNKNOWN) for each in placements), default=0)
    return [each for each in placements if each.path.count(UNKNOWN) == least]
