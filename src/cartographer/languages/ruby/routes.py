"""The routes of Rails and Sinatra, spelt out as one call for each route."""

import re
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.ruby.arguments import Arguments, camelize, plural, singular, words
from cartographer.languages.ruby.frameworks import RAILS_APPLICATION, RAILS_ROUTE, SINATRA_ROUTE
from cartographer.languages.ruby.macros import Macros
from cartographer.languages.syntax import text
from cartographer.languages.verbs import VERBS
from cartographer.records.expressions import Attribute, Expression, Name, Text

_WORDS = {*VERBS, "match", "root", "resources", "resource", "namespace", "scope"}
_WORDS |= {"controller", "member", "collection"}
# Each action's method, whether it works on one member, and the end of its path.
_ACTIONS = {
    "index": ("GET", False, ""),
    "create": ("POST", False, ""),
    "new": ("GET", False, "new"),
    "show": ("GET", True, ""),
    "edit": ("GET", True, "edit"),
    "update": ("PATCH,PUT", True, ""),
    "destroy": ("DELETE", True, ""),
}
_RUNS_RAILS = re.compile(r"run[ (](Rails\.application|(?!Sinatra)\w+::Application)\)?")
# A file that `draw` loads has routes at its top level.
_LOOKS_LIKE_ROUTES = re.compile(rb"""\bresources? :|['"][\w/]+#\w+['"]""")


class _Place(NamedTuple):
    path: str = ""
    module: str = ""
    controller: str = ""
    # The paths of the enclosing resource.
    collection: str = ""
    member: str = ""


class RubyLowering(Macros):
    grammar = "ruby"

    _place: _Place | None = None

    def send(self, receiver: Node | None, name: str, node: Node) -> Expression | None:
        if name == "draw" and self.text(receiver).endswith("routes"):
            self._within(_Place(), node)
        elif name == "run" and not self.method and _RUNS_RAILS.fullmatch(self.text(node)):
            self.call(Name(RAILS_APPLICATION, 0), [], node)
        elif receiver is not None or name not in _WORDS or self.method:
            return super().send(receiver, name, node)
        elif self._place or (not self.owner and _is_drawn(node)):
            self._draw(self._place or _Place(), name, Arguments(node), node)
        elif not self._sinatra_route(name, node):
            return super().send(receiver, name, node)
        return None

    def _sinatra_route(self, verb: str, node: Node) -> bool:
        block, path = node.child_by_field_name("block"), "".join(Arguments(node).names[:1])
        if verb not in VERBS or block is None or not path.startswith("/"):
            return False
        label = f"{verb.upper()} {path}"
        handler = self.define_method(label, "", node, block)
        self.call(Name(SINATRA_ROUTE, 0), [Text(label), handler], node)
        return True

    def _within(self, place: _Place, node: Node) -> None:
        outer, self._place = self._place, place
        if block := node.child_by_field_name("block"):
            self.field(block, "body")
        self._place = outer

    def _draw(self, place: _Place, word: str, arguments: Arguments, node: Node) -> None:
        name, option = "".join(arguments.names[:1]), arguments.option
        if word in ("namespace", "scope"):
            path = option("path") if "path" in arguments.options else name
            module = option("module") or (name if word == "namespace" else "")
            place = place._replace(
                path=_join(place.path, path),
                module=_join(place.module, module),
                controller=option("controller") or place.controller,
            )
            self._within(place, node)
        elif word == "controller":
            self._within(place._replace(controller=name), node)
        elif word in ("member", "collection"):
            self._within(place._replace(path=getattr(place, word)), node)
        elif word in ("resources", "resource"):
            for each in arguments.names:
                self._resource(place, each, word == "resources", arguments, node)
        elif word == "root":
            self._route(place, "GET", place.path, option("to") or name, node)
        else:
            self._verb(place, word, arguments, node)

    def _resource(
        self, place: _Place, name: str, is_many: bool, arguments: Arguments, node: Node
    ) -> None:
        option, options = arguments.option, arguments.options
        collection = _join(place.path, option("path") if "path" in options else name)
        key = option("param") or "id"
        place = _Place(
            _join(collection, f":{singular(name)}_{key}") if is_many else collection,
            _join(place.module, option("module")),
            option("controller") or (name if is_many else plural(name)),
            collection,
            _join(collection, f":{key}") if is_many else collection,
        )
        wanted = words(options["only"]) if "only" in options else list(_ACTIONS)
        skipped = words(options.get("except")) + ([] if is_many else ["index"])
        for action, (method, on_member, tail) in _ACTIONS.items():
            if action in wanted and action not in skipped:
                path = _join(place.member if on_member else collection, tail)
                self._route(place, method, path, action, node)
        self._within(place, node)

    def _verb(self, place: _Place, verb: str, arguments: Arguments, node: Node) -> None:
        option = arguments.option
        # `get "path" => "a#b"` gives its path as the first key.
        path = next(iter(arguments.names or arguments.options), "")
        if arguments.positional and not arguments.names:
            return
        target = option("to") or option("action") or ("" if arguments.names else option(path))
        if not target and arguments.names and "to" not in arguments.options:
            controller, _, action = path.strip("/").replace("-", "_").rpartition("/")
            is_short = controller and not (place.controller or option("controller"))
            target = f"{controller}#{action}" if is_short else action
        methods = ",".join(words(arguments.options.get("via"))) if verb == "match" else verb
        base = {"member": place.member, "collection": place.collection}.get(
            option("on"), place.path
        )
        place = place._replace(controller=option("controller") or place.controller)
        self._route(place, methods.upper() or "ALL", _join(base, path), target, node)

    def _route(self, place: _Place, method: str, path: str, target: str, node: Node) -> None:
        controller, _, action = target.rpartition("#")
        controller = controller or place.controller
        if controller and action:
            full = _join("" if controller.startswith("/") else place.module, controller)
            handler = Attribute(self.constant_named(f"::{camelize(full)}Controller", node), action)
            self.call(Name(RAILS_ROUTE, 0), [Text(f"{method} /{path}"), handler], node)


def _is_drawn(node: Node) -> bool:
    is_top_level = node.parent is not None and node.parent.type == "program"
    is_verb_block = node.child_by_field_name("block") and (
        text(node.child_by_field_name("method")) in VERBS
    )
    return is_top_level and not is_verb_block and bool(_LOOKS_LIKE_ROUTES.search(node.text or b""))


def _join(*pieces: str) -> str:
    return "/".join(filter(None, [piece.strip("/") for piece in pieces]))
