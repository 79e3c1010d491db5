"""The routes of ASP.NET controllers, which several attributes and conventions spell together."""

import re
from collections.abc import Iterator, Mapping

from cartographer.languages.verbs import TITLE_VERBS
from cartographer.records.expressions import Expression, Text
from cartographer.records.facts import Class, Function

# The first argument of each attribute, by the attribute's name.
Attributes = Mapping[str, list[Expression | None]]

ROUTING = frozenset({"Route", "RoutePrefix", *[f"Http{verb}" for verb in TITLE_VERBS]})
_TOKEN = re.compile(r"\[(controller|action|area)\]", re.IGNORECASE)
# Stands for a part of a path that is not spelt out in this file.
_UNSPELLED = "…"


def routes(
    controller: Class, shared: Attributes, action: Function, own: Attributes
) -> Iterator[tuple[str, Expression]]:
    """The attribute that gives each route's method, and the route's whole path."""
    verbs = [f"Http{verb}" for verb in TITLE_VERBS if f"Http{verb}" in own]
    is_action = controller.name.endswith("Controller") and controller.bases and action.public
    is_conventional = is_action and action.kind == "method" and "NonAction" not in own
    if not (verbs or "Route" in own or is_conventional):
        return
    prefix = next(iter(shared.get("Route") or shared.get("RoutePrefix") or ()), None)
    tokens = {
        "controller": controller.name.removesuffix("Controller"),
        "action": action.name.removesuffix("Async"),
        "area": _spelling(next(iter(shared.get("Area", ())), None)),
    }
    for verb in verbs or ["Route"]:
        stated = [each for each in own.get(verb, ()) if each] or own.get("Route") or [None]
        for template in stated:
            if prefix is None and template is not None and not isinstance(template, Text):
                yield verb, template
                continue
            path = _join(_spelling(prefix), _spelling(template))
            if prefix is None and template is None:
                path = "[area]/[controller]/[action]"
            yield verb, Text(_TOKEN.sub(lambda token: tokens[token[1].lower()], path))


def _spelling(template: Expression | None) -> str:
    if isinstance(template, Text):
        return template.text
    return "" if template is None else _UNSPELLED


def _join(prefix: str, template: str) -> str:
    if template.startswith(("/", "~/")):
        return template.removeprefix("~")
    return "/".join(filter(None, (prefix.rstrip("/"), template)))
