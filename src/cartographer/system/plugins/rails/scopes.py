"""How Rails' router nests paths, names and controllers. It reads no code."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from inflection import pluralize, singularize

Options = Mapping[str, Any]
Level = Literal["", "resources", "resource", "nested", "collection", "member", "new", "root"]

# Each standard action's methods, and what it works on.
ACTIONS: dict[str, tuple[tuple[str, ...], Level]] = {
    "index": (("get",), "collection"),
    "create": (("post",), "collection"),
    "new": (("get",), "new"),
    "edit": (("get",), "member"),
    "show": (("get",), "member"),
    "update": (("patch", "put"), "member"),
    "destroy": (("delete",), "member"),
}
_RESOURCE_OPTIONS = ("as", "controller", "path", "only", "except", "param", "concerns")
_WORDS = re.compile(r"[\w/-]+")


class Route(NamedTuple):
    methods: tuple[str, ...]
    path: str  # As Rails spells it.
    name: str
    controller: str  # Such as `admin/users`. Empty for a redirect or a Rack application.
    action: str


class Resource(NamedTuple):
    is_single: bool
    path: str
    member_name: str
    collection_name: str
    parameter: str
    actions: tuple[str, ...]
    lists_actions: bool  # It names them with `only`.


@dataclass(frozen=True)
class Scope:
    path: str = ""
    name: str = ""
    module: str = ""
    # What every route inside takes unless it says otherwise, such as `controller` and `via`.
    defaults: Options = field(default_factory=dict)
    level: Level = ""
    resource: Resource | None = None
    # The path and name that the members of a shallow resource keep.
    shallow_path: str = ""
    shallow_name: str = ""

    def scope(self, options: Options) -> "Scope":
        path, name = _text(options, "path"), _text(options, "as")
        kept = ("", "") if self.level == "nested" else (path, name)
        inherited = {k: v for k, v in options.items() if k not in ("path", "as", "module")}
        return replace(
            self,
            path=_joined("/", self.path, path),
            name=_joined("_", self.name, name),
            module=_joined("/", self.module, _text(options, "module")),
            defaults={**self.defaults, **inherited},
            shallow_path=_joined("/", self.shallow_path, _text(options, "shallow_path") or kept[0]),
            shallow_name=_joined(
                "_", self.shallow_name, _text(options, "shallow_prefix") or kept[1]
            ),
        )

    def namespace(self, name: str, options: Options) -> "Scope":
        given = {"path": name, "as": name, "module": name, **options}
        shallow = {"shallow_path": given["path"], "shallow_prefix": given["as"]}
        return self._outside_resource().scope(shallow | given)

    def resources(self, name: str, options: Options, *, is_single: bool) -> "Scope":
        others = {key: value for key, value in options.items() if key not in _RESOURCE_OPTIONS}
        outer = self._outside_resource().scope(others)
        filters = options if "only" in options or "except" in options else outer.defaults
        wanted, skipped = listed(filters.get("only", list(ACTIONS))), listed(filters.get("except"))
        skipped += ["index"] if is_single else []
        called = _text(options, "as") or name
        member = called if is_single else singularize(called)
        resource = Resource(
            is_single,
            _text(options, "path") if options.get("path") is not None else name,
            member,
            f"{called}_index" if member == called and not is_single else called,
            _text(options, "param") or "id",
            tuple(each for each in ACTIONS if each in wanted and each not in skipped),
            "only" in filters,
        )
        controller = _text(options, "controller") or (pluralize(name) if is_single else name)
        defaults = {**outer.defaults, "controller": controller}
        level: Level = "resource" if is_single else "resources"
        return replace(outer, level=level, resource=resource, defaults=defaults)

    def on(self, level: Level) -> "Scope":
        """Inside `collection`, `member`, `new` or `nested`."""
        resource, scope = self.resource, replace(self, level=level)
        if resource is None:
            return self
        path = resource.path
        if level == "new":
            path += "/" + self._path_name("new")
        elif level in ("member", "nested") and not resource.is_single:
            prefix = f"{resource.member_name}_" if level == "nested" else ""
            path += f"/:{prefix}{resource.parameter}"
            if self.defaults.get("shallow"):
                scope = replace(scope, path=self.shallow_path, name=self.shallow_name)
        name = _joined("_", scope.name, resource.member_name if level == "nested" else "")
        return replace(scope, path=_joined("/", scope.path, path), name=name)

    def standard_routes(self) -> Iterator[Route]:
        """Those of the resource that this scope is directly inside."""
        for action in self.resource.actions if self.resource else ():
            methods, level = ACTIONS[action]
            yield self.on(level).route(action, {"via": list(methods)})

    def root(self, options: Options) -> Route:
        scope = self.on("root") if self.level == "resources" else self
        return scope.route("/", {"as": "root", "via": "get", **options})

    def route(self, word: str, options: Options) -> Route:
        """A verb's route. `word` is its path, or the name of its action."""
        if options.get("on") in ("collection", "member", "new"):
            scope = self.on(options["on"])
        else:
            scope = self.on("member") if self.level == "resource" else self._outside_resource()
        given = {**scope.defaults, **options}
        is_standard = scope.level in ("collection", "member", "new") and word in ACTIONS
        is_standard = is_standard and word != "edit" and "to" not in options
        tail = "" if is_standard else scope._path_name(word)
        path = _joined("/", scope.path, _text(options, "path") or tail)
        if given.get("format") is True and ":format" not in path:
            path += ".:format"
        own_name = "" if is_standard or not _WORDS.fullmatch(word) else word
        name = _text(options, "as") if "as" in options else own_name
        is_named = name or is_standard or _WORDS.fullmatch(word)
        methods = tuple(each.upper() for each in listed(given.get("via")) if each != "all")
        full_name = scope._full_name(name) if is_named else ""
        return Route(methods or ("",), f"/{path}", full_name, *scope._handler(word, given))

    def _handler(self, word: str, options: Options) -> tuple[str, str]:
        controller, action = _text(options, "controller"), _text(options, "action")
        target = options.get("to")
        if "to" in options and not isinstance(target, str):
            return "", ""
        if not target and not action and _WORDS.fullmatch(word):
            # `get "photos/search"` is short for `to: "photos#search"`.
            target = "#".join(word.strip("/").replace("-", "_").rsplit("/", 1))
        if target:
            named, _, action = target.rpartition("#")
            controller = named or controller
        module = "" if controller.startswith("/") else self.module
        # Where no controller is named, the namespace itself is one.
        return _joined("/", module, controller), action

    def _full_name(self, name: str) -> str:
        own = re.sub(r"[/-]", "_", name.strip("/"))
        member = self.resource.member_name if self.resource else ""
        collection = self.resource.collection_name if self.resource else ""
        words = {
            "nested": (self.name, own),
            "collection": (own, self.name, collection),
            "new": (own, "new", self.name, member),
            "member": (own, self.name, member),
            "root": (self.name, collection, own),
        }
        return _joined("_", *words.get(self.level, (self.name, member, own)))

    def _outside_resource(self) -> "Scope":
        """What is declared directly inside a resource is nested under its member."""
        return self.on("nested") if self.level in ("resources", "resource") else self

    def _path_name(self, action: str) -> str:
        renamed = self.defaults.get("path_names")
        return (isinstance(renamed, dict) and _text(renamed, action)) or action


def listed(value: Any) -> list[str]:
    """An option that takes one word or several."""
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is str]


def _text(options: Options, key: str) -> str:
    return "/".join(listed(options.get(key)))


def _joined(separator: str, *pieces: str) -> str:
    return separator.join(filter(None, [piece.removesuffix("/") for piece in pieces]))
