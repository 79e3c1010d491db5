"""Any object with the method `call(env)` is an application that a Rack server can run."""

from cartographer.records.expressions import Attribute, Result, Super, plain_name
from cartographer.records.facts import Facts, Function, Mark, Site


def amend(path: str, facts: Facts) -> None:
    for index, scope in enumerate(facts.scopes):
        if type(scope) is Function and scope.name == "call" and _is_application(facts, scope):
            facts.marks.append(Mark("application", index, scope.line, "Rack"))


def _is_application(facts: Facts, method: Function) -> bool:
    """Middleware has the same method, but passes the request on."""
    if method.kind == "static" or [each.name for each in method.parameters] != ["env"]:
        return False
    body = (site for site in facts.sites if method.line <= site.line <= method.end_line)
    return not any(_passes_on(facts, site) for site in body)


def _passes_on(facts: Facts, site: Site) -> bool:
    """Whether a call is `super` or `app.call(env)`."""
    callee = site.callee
    if type(callee) is Attribute and type(callee.of) is Super:
        return True
    if type(callee) is Attribute and callee.name == "call":
        callee = callee.of
    if type(callee) is Result:
        callee = facts.sites[callee.site].callee
    is_given_request = any(plain_name(each) == "env" for each in site.arguments[:1])
    return is_given_request and plain_name(callee).lstrip("@") == "app"
