"""Names the block that handles a route in Sinatra or Grape, so that it is a symbol of its own."""

from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Defined,
    Name,
    Receiver,
    Text,
    plain_name,
)
from cartographer.records.facts import BLOCK, Class, Facts, Function, Scope, Site

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options"})
_GROUPS = frozenset({"namespace", "resource", "resources", "group", "segment", "route_param"})


def amend(path: str, facts: Facts) -> None:
    # The path of each scope that can declare routes. A block's sites follow the one that takes it.
    prefixes = {n: "" for n, scope in enumerate(facts.scopes) if n == 0 or _declares_routes(scope)}
    for site in facts.sites:
        block = (site.keywords or {}).get(BLOCK)
        if type(block) is not Defined or site.scope not in prefixes or not _is_on_self(facts, site):
            continue
        word, function = plain_name(site.callee), facts.scopes[block.scope]
        prefix = prefixes[site.scope]
        if word not in _VERBS:
            prefixes[block.scope] = prefix + _segment(site, word) if word in _GROUPS else prefix
        elif type(function) is Function and not function.name:
            function.name = f"{word.upper()} {prefix + _segment(site, word) or '/'}"
            function.line = site.line


def _declares_routes(scope: Scope) -> bool:
    return type(scope) is Class or _is_extension(scope)


def _is_extension(scope: Scope) -> bool:
    """Sinatra gives its application to this method of an extension."""
    return type(scope) is Function and scope.name == "registered"


def _is_on_self(facts: Facts, site: Site) -> bool:
    """An HTTP client's `get` may take a block too, but it has a receiver."""
    owner = site.callee.of if type(site.callee) is Attribute else None
    is_implied = type(site.callee) is Name or type(owner) in (Receiver, ClassOf)
    return is_implied or _is_extension(facts.scopes[site.scope])


def _segment(site: Site, word: str) -> str:
    given = site.arguments[0] if site.arguments else None
    text = given.text.strip("/") if type(given) is Text else ""
    return text and (f"/:{text}" if word == "route_param" else f"/{text}")
