"""Spells out what Laravel's router and models leave implied, so that rules can read it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inflection import singularize

from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Collection,
    Defined,
    Expression,
    Result,
    Text,
    Typed,
    plain_name,
)
from cartographer.records.facts import Facts, Site
from cartographer.records.keys import method_key
from cartographer.system.plugins.php.callables import class_named, method_named_by, names_class

_Options = dict[str, Expression | None]

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "options", "any", "match"})
_ROUTERS = frozenset({"Route", "$router"})
# Each action's methods, whether it works on one member, and the end of its path.
_ACTIONS = {
    "index": (["GET"], False, ""),
    "create": (["GET"], False, "/create"),
    "store": (["POST"], False, ""),
    "show": (["GET"], True, ""),
    "edit": (["GET"], True, "/edit"),
    "update": (["PUT", "PATCH"], True, ""),
    "destroy": (["DELETE"], True, ""),
}
_RESOURCES = {
    "resource": tuple(_ACTIONS),
    "apiResource": ("index", "store", "show", "update", "destroy"),
    "singleton": ("show", "edit", "update"),
    "apiSingleton": ("show", "update"),
}
_DECLARING = _VERBS | {kind + ending for kind in _RESOURCES for ending in ("", "s")}
# These end a query that starts at a model, and give one of its rows.
_FINDERS = frozenset(
    {"find", "findOrFail", "first", "firstOrFail", "firstOrCreate", "firstOrNew"}
    | {"updateOrCreate", "sole", "firstWhere"}
)


def amend(path: str, facts: Facts) -> None:
    routes: _Routes | None = None
    for index, site in enumerate(list(facts.sites)):
        name = plain_name(site.callee)
        if name in _FINDERS:
            model = _start_of_chain(facts, site)
            if type(model) is ClassOf or type(model) is Defined or names_class(model):
                site.also_returns = Typed(model.of if type(model) is ClassOf else model)
        elif name in _DECLARING and plain_name(_start_of_chain(facts, site)) in _ROUTERS:
            routes = routes or _Routes(path, facts)
            routes.spell_out(index, name)


class _Routes:
    def __init__(self, path: str, facts: Facts) -> None:
        self._facts, self._file = facts, PurePosixPath(path).stem
        self._following: dict[int, int] = {}
        self._groups: dict[int, Site] = {}
        for index, site in enumerate(facts.sites):
            if type(site.callee) is Attribute and type(site.callee.of) is Result:
                self._following[site.callee.of.site] = index
            last = site.arguments[-1] if site.arguments else None
            if plain_name(site.callee) == "group" and type(last) is Defined:
                self._groups[last.scope] = site

    def spell_out(self, index: int, name: str) -> None:
        site = self._facts.sites[index]
        first, second, *rest = [*site.arguments, None, None]
        if name in _VERBS:
            if len(site.arguments) > 1:
                self._resolve_handler(site)
        elif name in _RESOURCES:
            options = _entries(rest[0]) | self._later_options(index)
            self._resource(site, name, "".join(_words(first)), second, options)
        else:
            for resource, controller in _entries(first).items():
                self._resource(site, name.removesuffix("s"), resource, controller, _entries(second))

    def _resolve_handler(self, site: Site) -> None:
        """The handler may be in an array, beside the route's name."""
        action = _entries(site.arguments[-1])
        handler = action.get("uses", site.arguments[-1])
        if "as" in action:
            site.keywords = {"as": action["as"]}
        controller = next(self._inherited(site, "controller"), None)
        if controller and type(handler) is Text and "@" not in handler.text:
            handler = Attribute(self._controller(site, controller), method_key(handler.text))
        site.arguments[-1] = method_named_by(
            self._facts, handler, site.line, self._namespaces(site)
        )

    def _resource(
        self, site: Site, kind: str, name: str, controller: Expression | None, options: _Options
    ) -> None:
        """Add a call of `match` for each action. `a/b.c` is `c`, nested in `b`, under `a`."""
        prefix, _, name = name.strip("/").rpartition("/")
        *parents, last = name.split(".")
        renamed = _entries(options.get("parameters"))

        def member_of(resource: str) -> str:
            parameter = "".join(_words(renamed.get(resource))) or singularize(resource)
            return f"/{resource}/{{{parameter.replace('-', '_')}}}"

        nesting = "".join(map(member_of, parents))
        own = f"/{last}" if "ingleton" in kind else member_of(last)
        member = ("" if "shallow" in options else nesting) + own
        only, skipped = _words(options.get("only")), _words(options.get("except"))
        cls, names = self._controller(site, controller), options.get("names")
        for action in _RESOURCES[kind]:
            if action not in skipped and (not only or action in only):
                methods, is_on_member, tail = _ACTIONS[action]
                path = prefix + (member if is_on_member else f"{nesting}/{last}") + tail
                stem = last if is_on_member and "shallow" in options else name
                stem = names.text if type(names) is Text else stem
                route_name = _entries(names).get(action, Text(f"{stem}.{action}"))
                self._add_match(site, methods, path, Attribute(cls, method_key(action)), route_name)

    def _add_match(
        self, at: Site, methods: list[str], path: str, handler: Expression, name: Expression | None
    ) -> None:
        router = at.callee.of if type(at.callee) is Attribute else None
        verbs = Collection("tuple", tuple(map(Text, methods)))
        site = Site(
            Attribute(router, method_key("match")), [verbs, Text(path), handler], at.line, at.scope
        )
        site.keywords = {"as": name}
        self._facts.sites.append(site)

    def _controller(self, site: Site, named: Expression | None) -> Expression | None:
        if type(named) is not Text:
            return named
        return class_named(self._facts, named.text, site.line, self._namespaces(site))

    def _namespaces(self, site: Site) -> list[str]:
        """A provider usually puts the controllers of routes/api.php in `Controllers\\Api`."""
        stated = [word for each in self._inherited(site, "namespace") for word in _words(each)]
        inner = [each.strip("\\") for each in reversed(stated)]
        starts = (("Controllers", self._file), ("Controllers",), ())
        return ["\\".join([*start, *inner]) for start in starts]

    def _inherited(self, site: Site, option: str) -> Iterator[Expression | None]:
        """An option's values in a call's chain, and then in each group around it."""
        around: Site | None = site
        while around is not None:
            for link in _chain(self._facts, around):
                name, given = plain_name(link.callee), link.arguments[:1]
                if name == option and given:
                    yield given[0]
                elif name == "group" and given and option in _entries(given[0]):
                    yield _entries(given[0])[option]
            around = self._groups.get(around.scope)

    def _later_options(self, index: int) -> _Options:
        """`->only('a', 'b')` as the option `only`."""
        options: _Options = {}
        while (index := self._following.get(index, -1)) >= 0:
            site = self._facts.sites[index]
            given = site.arguments
            value = given[0] if len(given) == 1 else Collection("tuple", tuple(given))
            options[plain_name(site.callee)] = value
        return options


def _chain(facts: Facts, site: Site) -> Iterator[Site]:
    """The calls of `a::b()->c()->d()`, from the last."""
    yield site
    while type(site.callee) is Attribute and type(site.callee.of) is Result:
        site = facts.sites[site.callee.of.site]
        yield site


def _start_of_chain(facts: Facts, site: Site) -> Expression | None:
    *_, first = _chain(facts, site)
    return first.callee.of if type(first.callee) is Attribute else None


def _entries(array: Expression | None) -> _Options:
    pairs = zip(array.keys, array.items, strict=False) if type(array) is Collection else ()
    return {key.text: value for key, value in pairs if type(key) is Text}


def _words(value: Expression | None) -> list[str]:
    items = value.items if type(value) is Collection else (value,)
    return [item.text for item in items if type(item) is Text]
