"""Any type with the method of `http.Handler` is an application that a server can run."""

from cartographer.records.facts import Facts, Function, Mark


def amend(path: str, facts: Facts) -> None:
    for index, scope in enumerate(facts.scopes):
        if type(scope) is Function and scope.name == "ServeHTTP" and _is_handler(scope):
            facts.marks.append(Mark("application", index, scope.line, "net/http"))


def _is_handler(function: Function) -> bool:
    """Middleware takes a third parameter or returns an error, so no server calls it."""
    has_signature = len(function.parameters) == 2 and function.returns.declared is None
    return has_signature and function.kind == "method" and not function.abstract
