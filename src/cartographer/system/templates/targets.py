"""Turns what a template names into requests: by a route's name, or by a whole address."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, commonpath, dirname, join, normpath

from cartographer.records.endpoints import UNKNOWN, Endpoint
from cartographer.records.graph import MODULE, Symbol
from cartographer.records.spelling import folded
from cartographer.records.templates import Action, Address, PageName, RouteName, Target, Template
from cartographer.system.addresses import without_query
from cartographer.system.plugins.razor_pages import page_name, place_of
from cartographer.system.templates.nesting import Nesting, view_names

_PARAMETER = re.compile(r"\{[^{}]*\}")
_SCHEME_OR_HOST = re.compile(r"[A-Za-z][\w+.-]*:|//")
_ASSET = re.compile(r"\.(?:css|m?js|png|jpe?g|gif|svg|ico|webp|woff2?)$")
# A fragment on more pages than this is part of the layout, and says nothing about any of them.
_MOST_PAGES = 4


class Targets:
    def __init__(
        self,
        routes: Sequence[Endpoint],
        symbols: Sequence[Symbol],
        views: Sequence[tuple[str, str]],
        nesting: Nesting,
    ) -> None:
        self._nesting = nesting
        names = {symbol.id: symbol.name for symbol in symbols}
        by_handler: dict[str, list[Endpoint]] = defaultdict(list)
        self._by_name: dict[str, list[Endpoint]] = defaultdict(list)
        self._by_address: dict[str, list[Endpoint]] = defaultdict(list)
        self._by_action: dict[tuple[str, str], list[Endpoint]] = defaultdict(list)
        for route in routes:
            by_handler[route.symbol].append(route)
            self._by_name[route.name].append(route)
            self._by_address[_address_of(route)].append(route)
            controller, _, action = names.get(route.symbol, "").rpartition(".")
            self._by_action[_action_key(controller, action)].append(route)
        self._by_view: dict[str, list[Endpoint]] = defaultdict(list)
        for handler, text in views:
            # Laravel and Spring leave out the suffix, and Laravel joins folders with dots.
            for view in {text.replace(".", "/"), text.partition(".")[0]}:
                self._by_view[view.lstrip("/")] += by_handler[handler]

    def requests(self, template: Template) -> Iterator[Endpoint]:
        path, symbol = template.path, f"{template.path}::{MODULE}"
        for link in template.links:
            where = (symbol, path, link.line)
            if link.may_be_scripted and not self._rendering(path):
                continue  # Usually a dialog, which is pointed at one record when it opens.
            if isinstance(link.target, Address):
                for address in self._addresses(link.target, path):
                    method = link.method or self._method_at(address)
                    yield Endpoint("http", "uses", address, *where, method, exact=True)
                continue
            for route in self._taking(link.method, self._routes(link.target, path))[:1]:
                address, method = _address_of(route), link.method or route.method
                yield Endpoint("http", "uses", address, *where, method, route.name, exact=True)

    def _routes(self, target: Target, path: str) -> list[Endpoint]:
        if isinstance(target, Action):
            controller = basename(target.controller or dirname(path))
            return _nearest_to(path, self._by_action[_action_key(controller, target.name)])
        if isinstance(target, PageName):
            place = place_of(path)
            place = normpath(join(dirname(place), target.path)) if target.path else place
            return _nearest_to(path, self._by_name[page_name(place, target.handler)])
        assert isinstance(target, RouteName)
        if target.name.startswith("."):
            return self._in_blueprint(target.name, path)
        named = self._by_name[target.name] if target.name else []
        if not named and target.action:
            return self._routes(Action("", target.action), path)
        return [each for each in named if not each.key.startswith("/api/")] or named

    def _in_blueprint(self, name: str, path: str) -> list[Endpoint]:
        """Flask's `.name` is a view of the blueprint that renders the template."""
        shown = (path, *self._nesting.includers(path))
        rendering = [
            each.name.rpartition(".")[0] for page in shown for each in self._rendering(page)
        ]
        blueprints = (*rendering, *reversed(dirname(path).split("/")))
        names = ((each + name).lstrip(".") for each in blueprints)
        return next(filter(None, map(self._by_name.get, names)), [])

    def _taking(self, method: str, routes: list[Endpoint]) -> list[Endpoint]:
        """A name stands for an address, at which another route may take the method."""
        if not method:
            return [each for each in routes if each.method in ("GET", "")] or routes
        beside = [other for each in routes[:1] for other in self._by_address[_address_of(each)]]
        return [each for each in (*routes, *beside) if each.method in (method, "")]

    def _method_at(self, address: str) -> str:
        """A bare URL is most likely a link, unless its route cannot be one."""
        return next((each.method for each in self._taking("", self._by_address[address])), "GET")

    def _addresses(self, target: Address, path: str) -> list[str]:
        written = "".join(UNKNOWN if part is None else part for part in target.parts).strip()
        address = re.sub(f"{UNKNOWN}+", UNKNOWN, without_query(written.removeprefix("~")))
        is_unknown = UNKNOWN in address and not address.strip(f"/{UNKNOWN}")
        is_asset = _ASSET.search(address) and not self._by_address[address]
        if is_unknown or is_asset or written.startswith("#") or _SCHEME_OR_HOST.match(address):
            return []
        if address.startswith(("/", f"{UNKNOWN}/")):
            return [address]
        if address.startswith(UNKNOWN):
            return []
        if address and self._nesting.starts_at_root(path):
            return [normpath(f"/{address}")]
        pages = sorted(self._pages(path))
        return [normpath(join(dirname(page), address)) if address else page for page in pages]

    def _pages(self, path: str) -> set[str]:
        """The addresses at which a template is shown, by itself or else as part of another."""
        if routes := self._rendering(path):
            return set(map(_address_of, routes))
        includers = self._nesting.includers(path)
        pages = {_address_of(route) for each in includers for route in self._rendering(each)}
        return pages if len(pages) <= _MOST_PAGES else set()

    def _rendering(self, path: str) -> list[Endpoint]:
        """The routes that show a template: by naming it, by being it, or by convention."""
        folder, stem = dirname(path), basename(path).partition(".")[0]
        named = next(filter(None, map(self._by_view.get, view_names(path))), [])
        own = [each for each in self._by_name[place_of(path)] if each.file == path]
        return own or _nearest_to(
            path, named or self._by_action[_action_key(basename(folder), stem)]
        )


def _nearest_to(path: str, routes: list[Endpoint]) -> list[Endpoint]:
    """Several programs in one repository may each have a view or a controller of one name."""
    depths = [len(commonpath([path, route.symbol])) for route in routes]
    return [route for route, depth in zip(routes, depths, strict=True) if depth == max(depths)]


def _action_key(controller: str, action: str) -> tuple[str, str]:
    """`UserKeysController.ShowAsync` is the same as `user_keys` and `show`."""
    controller = folded(controller.rpartition(".")[2])
    return controller.removesuffix("controller"), action.lower().removesuffix("async")


def _address_of(route: Endpoint) -> str:
    return _PARAMETER.sub(UNKNOWN, route.key)
