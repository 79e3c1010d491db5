"""The routes that `@page` gives to Razor pages and Blazor components."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, splitext

from cartographer.records.endpoints import Endpoint
from cartographer.records.graph import MODULE, Symbol
from cartographer.records.templates import PageDirective, Template
from cartographer.system.addresses import route_path

_FRAMEWORK = "ASP.NET Core"
_HANDLER = re.compile(r".*\.On(Get|Post|Put|Patch|Delete|Head)([A-Z]\w*?)??(?:Async)?")
_PLACE = re.compile(r"(?:.*?/)??(?:Areas(/[^/]+)/)?Pages(/.*)")


def page_routes(templates: Sequence[Template], symbols: Sequence[Symbol]) -> Iterator[Endpoint]:
    models: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        if symbol.file.endswith(".cshtml.cs") and symbol.public:
            models[symbol.file.removesuffix(".cs")].append(symbol)
    for template in templates:
        handlers = _handlers(template, models[template.path])
        for page in template.pages:
            for path in _paths(template, page):
                for (method, handler), answering in handlers.items():
                    name = page_name(place_of(template.path), handler)
                    where = (answering, template.path, page.line)
                    yield Endpoint("http", "serves", path, *where, method, name, _FRAMEWORK)


def place_of(path: str) -> str:
    """`Areas/Shop/Pages/Cart/Index.cshtml` as `/Shop/Cart/Index`."""
    stem = splitext(path)[0]
    found = _PLACE.fullmatch(stem)
    return (found[1] or "") + found[2] if found else f"/{basename(stem)}"


def page_name(place: str, handler: str) -> str:
    return f"{place}?handler={handler}" if handler else place


def _handlers(template: Template, members: list[Symbol]) -> dict[tuple[str, str], str]:
    """By method and name. A page is shown even if its model has no handler for that."""
    handlers = {("GET", ""): f"{template.path}::{MODULE}"}
    for member in members:
        if found := _HANDLER.fullmatch(member.name):
            handlers[found[1].upper(), found[2] or ""] = member.id
    return handlers


def _paths(template: Template, page: PageDirective) -> list[str]:
    if page.route.startswith(("/", "~/")) or template.language == "blazor":
        return [route_path([page.route.removeprefix("~")])]
    place = place_of(template.path)
    places = [dirname(place), place] if basename(place) == "Index" else [place]
    return [route_path([each, page.route]) for each in places]
