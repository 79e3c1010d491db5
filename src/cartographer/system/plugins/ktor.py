"""Names the lambdas that handle Ktor's routes."""

from cartographer.records.expressions import Attribute, Defined, Expression, Name, plain_name
from cartographer.records.facts import NO_SCOPE, Facts
from cartographer.system.plugins.route_lambdas import name_handler, route_name, written_path

_VERBS = {verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "head")}
_VERBS |= {"options": "OPTIONS", "webSocket": "GET", "sse": "GET"}
_PACKAGES = (".routing", ".resources", ".locations")


def amend(path: str, facts: Facts) -> None:
    modules = [fact.module for fact in facts.imports]
    if not any(each.startswith("io.ktor.") and each.endswith(_PACKAGES) for each in modules):
        return
    # A client's `get` may take a lambda too, but it has a receiver.
    sites = [site for site in facts.sites if type(site.callee) is Name and site.arguments]
    groups = {
        block.scope: written_path(site)
        for site in sites
        if plain_name(site.callee) == "route" and type(block := site.arguments[-1]) is Defined
    }
    for site in sites:
        verb = _VERBS.get(plain_name(site.callee))
        is_markup = verb == "HEAD" and len(site.arguments) == 1 and not site.type_arguments
        if verb is None or is_markup:
            continue
        if site.type_arguments and not written_path(site):
            name_handler(facts, site, f"{verb} {_dotted(site.type_arguments[0])}")
            continue
        paths, scope = [written_path(site)], site.scope
        while scope != NO_SCOPE:
            paths.insert(0, groups.get(scope, ""))
            scope = facts.scopes[scope].parent
        name_handler(facts, site, route_name(verb, paths))


def _dotted(named: Expression | None) -> str:
    return f"{_dotted(named.of)}.{named.name}" if type(named) is Attribute else plain_name(named)
