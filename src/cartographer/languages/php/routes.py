"""Laravel's `Route` facade, whose groups and resources are spelt out as one call for each route."""

import re
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.php.calls import Calls, chain_of
from cartographer.languages.php.frameworks import LARAVEL_MOUNT, LARAVEL_ROUTE
from cartographer.languages.php.names import CALLED
from cartographer.languages.syntax import first, parts, text
from cartographer.languages.verbs import VERBS
from cartographer.records.expressions import Attribute, Expression, Imported, Name, Text

_VERBS = frozenset({*VERBS, "any"})
_API_ACTIONS = {
    "index": ("GET", ""),
    "store": ("POST", ""),
    "show": ("GET", "/{id}"),
    "update": ("PUT,PATCH", "/{id}"),
    "destroy": ("DELETE", "/{id}"),
}
_ACTIONS = {
    "apiResource": _API_ACTIONS,
    "resource": _API_ACTIONS | {"create": ("GET", "/create"), "edit": ("GET", "/{id}/edit")},
}
_FACADES = ("Route", "\\Route", "\\Illuminate\\Support\\Facades\\Route")
_FACADE_CALLS = tuple(f"{facade}::".encode() for facade in _FACADES)
_QUOTED = re.compile(r"""['"]([^'"]*)['"]""")


class _Group(NamedTuple):
    prefix: str = ""
    namespace: str = "\\App\\Http\\Controllers"
    controller: Node | None = None


class Routes(Calls):
    _group = _Group()

    def method_call(self, node: Node) -> Expression | None:
        source = node.text or b""
        if source.startswith(_FACADE_CALLS):
            links = chain_of(node)
            is_facade = self.expanded(self.text(links[0].child_by_field_name("scope"))) in _FACADES
            if is_facade and self._declare_routes(links, node):
                return None
        if b"withRouting" in source and self.field_text(node, "name") == "withRouting":
            options = _options(parts(first(node, "arguments")))
            self._mount(_words(options.get("apiPrefix")) or "api", options.get("api"), node)
        return super().method_call(node)

    def include(self, node: Node) -> Imported | None:
        included = super().include(node)
        if included and self._group.prefix:
            self.call(Name(LARAVEL_MOUNT, 0), [Text(self._group.prefix), included], node)
        return included

    def _declare_routes(self, links: list[Node], node: Node) -> bool:
        names = [self.field_text(link, "name") for link in links]
        calls = dict(zip(names, map(_arguments, links), strict=True))
        options = {name: given[0] for name, given in calls.items() if given}
        # These two also take their actions as separate arguments.
        for name, link in zip(names, links, strict=True):
            if name in ("only", "except"):
                options[name] = first(link, "arguments") or link
        for given in (calls.get("group", [])[:-1], calls.get("resource", [])[2:]):
            options |= _options(parts(given[0])) if given else {}
        outer, self._group = self._group, self._nested(options)
        verb = next((name for name in calls if name in _VERBS or name in _ACTIONS), "match")
        arguments = calls.get(verb, [])
        if calls.get("group"):
            body = calls["group"][-1]
            if body.type in ("anonymous_function", "arrow_function"):
                self.visit(body)
            else:
                self._mount(self._group.prefix, body, node)
        elif verb in _ACTIONS and len(arguments) >= 2:
            self._resource(verb, arguments, options)
        elif verb == "match" and len(arguments) == 3:
            methods = ",".join(_QUOTED.findall(self.text(arguments[0])))
            self._route(methods, _words(arguments[1]), self._handler(arguments[2]), node)
        elif len(arguments) == 2:
            self._route(verb, _words(arguments[0]), self._handler(arguments[1]), node)
        self._group = outer
        return "group" in calls or len(arguments) >= 2

    def _nested(self, options: dict[str, Node]) -> _Group:
        prefix, namespace, controller = self._group
        if "prefix" in options:
            prefix += "/" + _words(options["prefix"]).strip("/")
        if inner := _words(options.get("namespace")):
            namespace = _inside(namespace, inner)
        return _Group(prefix, namespace, options.get("controller", controller))

    def _resource(self, kind: str, arguments: list[Node], options: dict[str, Node]) -> None:
        path = _words(arguments[0]).replace(".", "/{id}/")
        controller = self._controller(arguments[1])
        only, skipped = (_QUOTED.findall(self.text(options.get(key))) for key in ("only", "except"))
        for action, (method, tail) in _ACTIONS[kind].items():
            if action in (only or [action]) and action not in skipped:
                self._route(
                    method, path + tail, Attribute(controller, action + CALLED), arguments[0]
                )

    def _handler(self, node: Node) -> Expression | None:
        if node.type == "array_creation_expression":
            node = _options(parts(node)).get("uses", node)
        if node.type == "class_constant_access_expression":
            return Attribute(self.visit(node), "__invoke" + CALLED)
        if node.type not in ("string", "encapsed_string"):
            return self.visit(node)
        _, at, action = _words(node).partition("@")
        if self._group.controller and not at:
            return Attribute(self._controller(self._group.controller), _words(node) + CALLED)
        return Attribute(self._controller(node), (action or "__invoke") + CALLED)

    def _controller(self, node: Node) -> Expression | None:
        if name := _words(node).partition("@")[0]:
            return self.class_named(_inside(self._group.namespace, name), node)
        return self.visit(node)

    def _route(self, method: str, path: str, handler: Expression | None, node: Node) -> None:
        label = f"{method.upper()} {self._group.prefix}/{path.strip('/')}".rstrip("/")
        label = label if "/" in label else label + "/"
        self.call(Name(LARAVEL_ROUTE, 0), [Text(label), handler], node)

    def _mount(self, prefix: str, path: Node | None, node: Node) -> None:
        if included := self.file_at(path):
            self.call(Name(LARAVEL_MOUNT, 0), [Text(prefix), included], node)


def _arguments(call: Node) -> list[Node]:
    listed = parts(first(call, "arguments"))
    return [each.named_children[-1] for each in listed if each.named_child_count]


def _options(entries: list[Node]) -> dict[str, Node]:
    """The values of an array's `'key' => value` entries, or of named arguments."""
    pairs = [pair for entry in entries if len(pair := parts(entry)) == 2]
    return {text(key).strip("'\""): value for key, value in pairs}


def _words(node: Node | None) -> str:
    """A string literal's content."""
    literal = _QUOTED.fullmatch(text(node))
    return literal[1].replace("\\\\", "\\") if literal else ""


def _inside(namespace: str, name: str) -> str:
    is_full = name.startswith(("\\", "App\\"))
    return "\\" + name.removeprefix("\\") if is_full else f"{namespace}\\{name}"
