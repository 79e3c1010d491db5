"""Applications, routes, commands and tasks, found by reading calls against a language's `Api`s."""

from collections.abc import Iterable, Iterator, Sequence
from posixpath import commonpath
from typing import NamedTuple

from cartographer.linking.arguments import pick, texts
from cartographer.linking.definitions import factory_site
from cartographer.linking.names import Names
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionValue,
    Instance,
    ModuleValue,
    Outside,
    Slot,
    Unit,
    Value,
    function_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, plain_name
from cartographer.records.graph import Start
from cartographer.records.layout import Api, EntryKind

_KINDS: dict[str, EntryKind] = {"route": "routes", "command": "commands", "task": "worker"}

# What handlers are grouped under: the call that made a router, or else their file.
_Group = CallSite | Unit


class _Use(NamedTuple):
    call: CallSite
    api: Api
    receiver: CallSite | None
    decorated: ClassValue | FunctionValue | None


class Frameworks:
    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self._resolver, self._symbols = resolver, symbols
        self._uses = {use.call: use for unit in resolver.units for use in _uses_in(unit)}
        self._routers = {
            use.decorated: call
            for call, use in self._uses.items()
            if use.decorated and use.api.role in ("application", "router")
        }
        # Each mounted group's parent, and the label under which it hangs there.
        self._parents: dict[_Group | FunctionValue, tuple[_Group, str]] = {}
        self._mounts = {call for call, use in self._uses.items() if self._mount(use)}

    def starts(self, offset: int) -> list[Start]:
        """The starts, whose `server` indexes count from `offset`."""
        servers = [
            use
            for call, use in self._uses.items()
            if use.api.role in ("application", "start") and call not in self._parents
        ]
        index = {use.call: offset + n for n, use in enumerate(servers)}
        starts = [self._server(use) for use in servers]
        for call, use in self._uses.items():
            if use.api.role in _KINDS and call not in self._mounts:
                starts += self._served(use, index)
        return starts

    def _server(self, use: _Use) -> Start:
        unit, site = use.call.unit, use.call.site
        is_start = use.api.role == "start"
        targets = [use.decorated] if use.decorated else self._handlers(use) if is_start else []
        symbol = self._symbol(targets[0]) if targets else self._symbols.around(unit, site.scope)
        kind: EntryKind = "program" if is_start else "application"
        return Start(kind, symbol, "", "framework", unit.path, site.line, use.api.framework)

    def _served(self, use: _Use, servers: dict[CallSite, int]) -> Iterator[Start]:
        unit, line, api = use.call.unit, use.call.site.line, use.api
        for handler in self._handlers(use)[:1]:
            root, labels = self._ancestry(use, handler)
            label = self._label(use)
            if api.role == "route":
                # A pattern may name its own method, as "GET /users" does.
                method, label = label.split(" ", 1) if " /" in label else (self._method(use), label)
                name = f"{method} {_join_path([*labels, label])}".strip()
            else:
                is_unnamed = not label and (use.decorated or not labels)
                own = handler.definition.name if is_unnamed else label.partition(" ")[0]
                name = " ".join(filter(None, [*labels, own]))
            host = root if root in servers else self._nearest_server(use, servers)
            server = servers.get(host) if isinstance(host, CallSite) else None
            symbol = self._symbol(handler)
            yield Start(
                _KINDS[api.role], symbol, name, "framework", unit.path, line, api.framework, server
            )

    def _nearest_server(self, use: _Use, servers: Iterable[CallSite]) -> CallSite | None:
        """Of the framework's applications, the one whose folder is closest to a handler's."""
        return max(
            (call for call in servers if self._uses[call].api.framework == use.api.framework),
            key=lambda call: len(commonpath([use.call.unit.path, call.unit.path])),
            default=None,
        )

    def _mount(self, use: _Use) -> bool:
        """Record where a call hangs other groups. A route whose target is a group does so too."""
        call, parent = use.call, self._group_of(use)
        if use.api.role == "router" and (use.receiver or use.decorated):
            self._parents.setdefault(call, (parent, ""))
        if use.api.role not in ("mount", "route") or use.decorated:
            return False
        children = self._groups(call.unit, pick(call.unit, call.site, use.api.target))
        # Where a loop mounts several groups, nothing says which prefix goes with which.
        is_uncertain = len(set(children)) > 1 and len(set(self._texts(use, use.api.label))) > 1
        for child in children:
            if child is not parent and self._parents.get(child, (None, ""))[1] == "":
                self._parents[child] = (parent, "" if is_uncertain else self._label(use))
        return use.api.role == "mount" or any(not isinstance(c, FunctionValue) for c in children)

    def _groups(self, unit: Unit, target: Expression | None) -> list[_Group | FunctionValue]:
        groups: list[_Group | FunctionValue] = []
        for value in self._values(unit, target):
            function = function_of(value)
            if function is not None and function.definition.decorators:
                groups.append(self._routers.get(function, function))
            elif isinstance(value, ModuleValue):
                groups += [part for part, _ in value.parts]
            elif isinstance(value, Outside) and value.origin in self._uses:
                groups += self._included(self._uses[value.origin]) or [value.origin]
        return groups

    def _included(self, use: _Use) -> list[_Group | FunctionValue]:
        """The groups behind a router that only points elsewhere, as `include("app.urls")` does."""
        unit, names = use.call.unit, self._resolver.names
        if use.api.role != "router" or use.api.target == Api("", "router").target:
            return []
        target = pick(unit, use.call.site, use.api.target)
        keys = [names.locate(unit, text) for text in texts(self._resolver, unit, target)]
        files = [part for key in keys if key for part, _ in names.definitions.module(key).parts]
        inline = _calls_listed(names, unit, target)
        return [*files, *inline] or self._named_groups(unit, target)

    def _named_groups(self, unit: Unit, target: Expression | None) -> list[_Group | FunctionValue]:
        values = self._values(unit, target)
        modules = [part for v in values if isinstance(v, ModuleValue) for part, _ in v.parts]
        return [*modules, *[v.origin for v in values if isinstance(v, Outside) and v.origin]]

    def _group_of(self, use: _Use) -> _Group:
        """The router that a call was made on, that decorates its class, or else its file."""
        if use.receiver is not None:
            return use.receiver
        unit, index = use.call.unit, use.decorated.definition.parent if use.decorated else 0
        while index > 0:
            holder = unit.defined.get(index)
            if isinstance(holder, ClassValue) and holder in self._routers:
                return self._routers[holder]
            index = unit.facts.scopes[index].parent
        return unit

    def _ancestry(self, use: _Use, handler: ClassValue | FunctionValue) -> tuple[_Group, list[str]]:
        """The outermost group that a handler hangs under, and the labels on the way down."""
        group, label = self._group_of(use), ""
        if use.call in self._parents:
            group, label = self._parents[use.call]
        elif isinstance(handler, FunctionValue) and use.api.role == "command":
            group, _ = self._parents.get(handler, (group, ""))
        elif isinstance(handler, FunctionValue) and use.decorated and use.receiver is None:
            group, label = self._parents.get(handler, (group, ""))
        labels, seen = [label], set()
        while group not in seen:
            seen.add(group)
            if isinstance(group, CallSite) and group in self._uses:
                labels.append(self._group_label(self._uses[group], use))
            group, label = self._parents.get(group, (group, ""))
            labels.append(label)
        return group, [label for label in reversed(labels) if label]

    def _group_label(self, group: _Use, member: _Use) -> str:
        is_nested = group.call in self._parents and isinstance(group.decorated, FunctionValue)
        named = group.decorated.definition.name if group.decorated and is_nested else ""
        is_outermost = group.api.role == "application" and group.call not in self._parents
        if member.api.role != "route" and is_outermost:
            return ""
        # A command's label may go on to show its usage, as "clone <url>" does.
        return self._label(group).partition(" ")[0] or named

    def _handlers(self, use: _Use) -> list[ClassValue | FunctionValue]:
        if use.decorated:
            return [use.decorated]
        unit = use.call.unit
        target = pick(unit, use.call.site, use.api.target)
        options = [target]
        if isinstance(target, form.Result):
            # `View.as_view()` and `wrap(view)` stand for the view, not for what they return.
            inner = unit.facts.sites[target.site]
            receiver = inner.callee.of if isinstance(inner.callee, form.Attribute) else None
            classes = self._resolver.names.resolve(unit, receiver)
            is_class = any(isinstance(each, ClassValue) for each in classes)
            options = [receiver if is_class else None, *inner.arguments[:1], target, inner.callee]
        for option in options:
            values = self._values(unit, option)
            found = [v if isinstance(v, ClassValue) else function_of(v) for v in values]
            if option is target:
                found += [value.cls for value in values if isinstance(value, Instance)]
            if handlers := [each for each in found if each and not each.unit.prelude]:
                return handlers
        return []

    def _symbol(self, handler: ClassValue | FunctionValue) -> str:
        return handler.identifier or self._symbols.around(handler.unit, handler.index)

    def _values(self, unit: Unit, expression: Expression | None) -> Sequence[Value]:
        return self._resolver.solver.answer(self._resolver.evaluate, unit, expression)

    def _label(self, use: _Use) -> str:
        return next(iter(self._texts(use, use.api.label)), "")

    def _method(self, use: _Use) -> str:
        method = use.api.method
        if method == "*":
            return plain_name(use.call.site.callee).upper()
        return method if method.isupper() else ",".join(self._texts(use, method)).upper()

    def _texts(self, use: _Use, picker: str) -> list[str]:
        unit = use.call.unit
        return texts(self._resolver, unit, pick(unit, use.call.site, picker))


def _uses_in(unit: Unit) -> Iterator[_Use]:
    described: dict[CallSite, Outside] = {}
    for call in () if unit.guest else filter(None, unit.calls):
        for invocation in call.chosen:
            target = invocation.target
            if type(target) is Outside and target.api is not None:
                known = described.get(call)
                if known is None or (target.origin and not known.origin):
                    described[call] = target
    decorated = {
        factory_site(unit, index): value
        for value in (unit.defined.values() if described else ())
        if type(value) is not ModuleValue and value.unit is unit
        for index in value.definition.decorators
    }
    for call, target in described.items():
        if target.api and (call.site.kind != "decorator" or call.index in decorated):
            yield _Use(call, target.api, target.origin, decorated.get(call.index))


def _calls_listed(names: Names, unit: Unit, listing: Expression | None) -> list[CallSite]:
    """The calls in a list literal, which may be held by a variable."""
    slots = [each for each in names.meanings(unit, listing) if isinstance(each, Slot)]
    held = [(slot.unit, value) for slot in slots for value in slot.variable.values]
    return [
        call
        for home, value in (*held, (unit, listing))
        for result in _results_in(value)
        if (call := home.calls[result.site])
    ]


def _results_in(expression: Expression | None) -> list[form.Result]:
    """The calls that are listed in a literal."""
    match expression:
        case (
            form.Either(parts)
            | form.Container(_, parts)
            | form.Collection(_, parts)
            | form.Tuple(parts)
        ):
            nested = [each for part in parts for each in _results_in(part)]
            return [part for part in parts if isinstance(part, form.Result)] + nested
    return []


def _join_path(labels: list[str]) -> str:
    pieces = [label.removeprefix("^").removesuffix("$") for label in labels if label]
    path = "/".join(filter(None, [piece.strip("/") for piece in pieces]))
    return f"/{path}/" if path and pieces[-1].endswith("/") else f"/{path}"
