"""Follows the calls in config/routes.rb as Rails would run them."""

import re
from collections.abc import Sequence
from functools import partial
from posixpath import dirname
from typing import Any, NamedTuple, cast

from inflection import underscore

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.records import expressions as form
from cartographer.records import graph
from cartographer.records.endpoints import Endpoint
from cartographer.records.expressions import plain_name
from cartographer.records.facts import BLOCK
from cartographer.system.addresses import optional_variants, route_path
from cartographer.system.findings import Findings
from cartographer.system.plugins.rails.macros import full_name
from cartographer.system.plugins.rails.scopes import Level, Options, Route, Scope, listed
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term, is_null

_VERBS = ("get", "post", "put", "patch", "delete", "options")
_PARAMETER = re.compile(r"([:*])([A-Za-z_]\w*)")
_DEEPEST = 20
# Devise's routes for each of its controllers: the method, the action and the path's name.
_DEVISE = {
    "sessions": ("get new sign_in", "post create sign_in", "delete destroy sign_out"),
    "registrations": (
        *("get new sign_up", "get edit edit", "get cancel cancel"),
        *("post create ", "patch update ", "put update ", "delete destroy "),
    ),
    "passwords": (
        *("get new password/new", "get edit password/edit"),
        *("post create password", "patch update password", "put update password"),
    ),
    "confirmations": (
        *("get new confirmation/new", "get show confirmation", "post create confirmation"),
    ),
}


class _Statement(NamedTuple):
    call: Call
    word: str
    names: list[str]
    options: Options
    block: Sequence[Call]


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    router = _Router(reader)
    router.run()
    for route, call, symbol in router.routes:
        path = route.path.replace("(.:format)", "")
        path = _PARAMETER.sub(lambda found: f"{{{found[0].removeprefix(':')}}}", path)
        where = (symbol, call.unit.path, call.site.line)
        endpoints = [
            Endpoint("http", "serves", route_path([each]), *where, verb, route.name, framework.name)
            for each in optional_variants(path, "()")
            for verb in route.methods
        ]
        router_file = reader.program.symbol_at(call)
        if symbol == router_file:
            # A redirect has an address, but no code at which a reader could start.
            findings.endpoints += endpoints
            continue
        for endpoint in endpoints:
            findings.add_route(endpoint)
        findings.handed.append(
            graph.Call(router_file, symbol, call.site.line, "handed", call.number)
        )


class _Router:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._program = reader, reader.program
        self.routes: list[tuple[Route, Call, str]] = []
        self._concerns: dict[str, Sequence[Call]] = {}
        # What the `routes.draw` blocks of each engine hold, until it is mounted.
        self._engines: dict[ClassValue, list[Call]] = {}
        self._mounted: set[ClassValue] = set()
        self._running: set[Call] = set()
        self._classes = {
            _letters(full_name(cls.unit.facts, cls.definition)): cls
            for cls in reversed(self._program.names.definitions.classes)
            if not cls.unit.guest and cls.definition.name.endswith("Controller")
        }

    def run(self) -> None:
        applications: list[Call] = []
        for unit in self._program.own_units:
            for number, site in enumerate(unit.facts.sites):
                if plain_name(site.callee) in ("draw", "append", "prepend"):
                    self._add_drawing(Call(unit, number), applications)
        self._run_all(applications, Scope())
        for engine in [each for each in self._engines if each not in self._mounted]:
            self._run_engine(engine, Scope())

    def _add_drawing(self, call: Call, applications: list[Call]) -> None:
        routes = _receiver(call.term)
        if routes and routes.site and plain_name(routes.site.callee) == "routes":
            owner = _receiver(routes)
            classes = self._program.classes(owner) if owner else []
            engines = [cls for cls in classes if cls.definition.name == "Engine"]
            body = self._engines.setdefault(engines[0], []) if engines else applications
            body += self._block(call)

    def _run_engine(self, engine: ClassValue, scope: Scope) -> None:
        self._mounted.add(engine)
        macros = [plain_name(call.site.callee) for call in self._program.calls_in(engine)]
        namespace = full_name(engine.unit.facts, engine.definition).removesuffix("::Engine")
        module = underscore(namespace).replace("::", "/") if "isolate_namespace" in macros else ""
        self._run_all(self._engines[engine], Scope(scope.path, module=module))

    def _run_all(self, calls: Sequence[Call], scope: Scope) -> None:
        for call in calls:
            # A concern or a drawn file may include itself.
            if call not in self._running and len(self._running) < _DEEPEST:
                self._running.add(call)
                self._reader.each(partial(self._run, call, scope))
                self._running.remove(call)

    def _run(self, call: Call, scope: Scope) -> None:
        """It is run once for each value of the loop that the call is in."""
        site, callee = call.site, call.site.callee
        is_routers = type(callee) is form.Name or (
            type(callee) is form.Attribute and type(callee.of) is form.Receiver
        )
        if not is_routers:
            self._run_all(self._block(call), scope)
            return
        names = [
            name for each in site.arguments for name in listed(self._value(call.term.at(each)))
        ]
        options: dict[str, Any] = {}
        for hash_ in (self._value(call.term.at(each)) for each in site.arguments[-1:]):
            options |= hash_ if isinstance(hash_, dict) else {}
        for key, value in (site.keywords or {}).items():
            options |= {} if key == BLOCK else {key: self._value(call.term.at(value))}
        statement = _Statement(call, plain_name(callee), names, options, self._block(call))
        if statement.word in (*_VERBS, "match", "root"):
            self._verb(statement, scope)
        elif statement.word in ("resources", "resource"):
            self._resources(statement, scope)
        elif not self._include(statement, scope):
            self._run_all(statement.block, _scope_inside(statement, scope))

    def _verb(self, statement: _Statement, scope: Scope) -> None:
        call, word, names, options, _ = statement
        if word == "root":
            self._add(scope.root({"to": names[0], **options} if names else options), call)
            return
        if not names and options:
            # `get "path" => "controller#action"`
            (path, target), *others = options.items()
            names, options = [path], {"to": target, **dict(others)}
        for name in names:
            self._add(
                scope.route(name, options if word == "match" else {**options, "via": word}), call
            )

    def _resources(self, statement: _Statement, scope: Scope) -> None:
        for name in statement.names:
            inner = scope.resources(name, statement.options, is_single=statement.word == "resource")
            self._run_all(statement.block, inner)
            self._run_concerns(listed(statement.options.get("concerns")), inner)
            is_deliberate = inner.resource is not None and inner.resource.lists_actions
            for route in inner.standard_routes():
                self._add(route, statement.call, needs_method=not is_deliberate)

    def _include(self, statement: _Statement, scope: Scope) -> bool:
        """Run a call that stands for routes written elsewhere, if this is one."""
        call, word, names, _, block = statement
        if word == "concern" and names:
            self._concerns[names[0]] = block
        elif word == "concerns":
            self._run_concerns(names, scope)
        elif word == "draw" and names:
            folder = dirname(call.unit.path).removesuffix("/routes")
            unit = self._program.file_ending_with(f"{folder}/routes/{names[0]}.rb", call.unit)
            self._run_all(self._program.top_level_calls(unit) if unit else (), scope)
        elif word == "mount":
            self._mount(statement, scope)
        elif word == "devise_for":
            self._devise(statement, scope)
        else:
            for invocation in self._program.invocations(call):
                if invocation.function and invocation.function.unit is call.unit:
                    self._run_all(self._program.calls_in(invocation.function), scope)
            return False
        return True

    def _run_concerns(self, names: list[str], scope: Scope) -> None:
        for name in names:
            self._run_all(self._concerns.get(name, ()), scope)

    def _mount(self, statement: _Statement, scope: Scope) -> None:
        """`mount Engine, at: "/path"` or `mount Engine => "/path"`."""
        for argument in map(statement.call.term.at, statement.call.site.arguments[:1]):
            entries = self._reader.evaluator.fields.entries(argument)
            target = entries[0][0] if entries else argument
            path = self._value(entries[0][1]) if entries else statement.options.get("at")
            for engine in self._program.classes(target):
                if engine in self._engines:
                    self._run_engine(engine, scope.scope({"path": path}))

    def _devise(self, statement: _Statement, scope: Scope) -> None:
        """The routes of the controllers that the application puts in place of Devise's own."""
        options, controllers = statement.options, statement.options.get("controllers")
        for name in statement.names if isinstance(controllers, dict) else ():
            path_names = options.get("path_names")
            inner = scope.scope({"path": options.get("path", name), "path_names": path_names})
            for kind, rows in _DEVISE.items():
                if kind not in listed(options.get("skip")) and options["controllers"].get(kind):
                    for method, action, word in (row.split(" ") for row in rows):
                        target = f"{options['controllers'][kind]}#{action}"
                        given = {"via": method, "to": target, "as": None}
                        self._add(inner.route(word, given), statement.call)

    def _add(self, route: Route, call: Call, *, needs_method: bool = False) -> None:
        """An action needs no method: a template or a library's base class may answer for it."""
        cls = self._classes.get(_letters(route.controller + "Controller"))
        slots = self._program.hierarchy.declared(cls, route.action) if cls else []
        methods = [function for slot in slots for function in functions_in(slot)]
        handler = next((each for each in methods if each.identifier), cls)
        if methods or not needs_method:
            program = self._program
            symbol = program.symbol_of(handler) if handler else program.symbol_at(call)
            self.routes.append((route, call, symbol))

    def _block(self, call: Call) -> Sequence[Call]:
        block = call.term.at((call.site.keywords or {}).get(BLOCK)).defined
        return self._program.calls_in(block) if type(block) is FunctionValue else ()

    def _value(self, term: Term, depth: int = 0) -> Any:
        """A text, a list, a dictionary, a boolean or None. A redirect or a lambda is True."""
        evaluator = self._reader.evaluator
        found = evaluator.origin(term)
        node = found.node
        if type(node) is form.Collection and depth < _DEEPEST:
            items = [self._value(found.at(item), depth + 1) for item in node.items]
            keys = [evaluator.text(found.at(key)) for key in node.keys]
            return dict(zip(keys, items, strict=True)) if keys else items
        if type(node) is form.Scalar:
            return None if is_null(node) else node.text != "false"
        is_code = found.defined or (found.site and plain_name(found.site.callee) == "redirect")
        return bool(is_code) or evaluator.text(found)


def _scope_inside(statement: _Statement, scope: Scope) -> Scope:
    """Any other block, such as that of `constraints`, leaves the scope as it is."""
    _, word, names, options, _ = statement
    if word == "namespace" and names:
        return scope.namespace(names[0], options)
    if word in ("scope", "with_options"):
        return scope.scope({**options, "path": names} if names else options)
    if word == "controller":
        return scope.scope({"controller": names})
    if word == "shallow":
        return scope.scope({"shallow": True})
    if word in ("collection", "member", "new", "nested"):
        return scope.on(cast(Level, word))
    return scope


def _receiver(term: Term) -> Term | None:
    callee = term.site.callee if term.site else None
    return term.at(callee.of) if type(callee) is form.Attribute else None


def _letters(name: str) -> str:
    """`api/user_keys` is `API::UserKeys` or `Api::UserKeys`, depending on the inflections."""
    return name.lower().replace("::", "/").replace("_", "").strip("/")
