"""Calling a layer of a neural network runs its `forward`, or in Keras its `call`."""

from cartographer.records.expressions import last_name
from cartographer.records.facts import Class, Facts, Variable

# Each of these behaves like the list or dictionary of layers that it is given.
_COLLECTIONS = ("ModuleList", "ModuleDict")


def amend(path: str, facts: Facts) -> None:
    for scope in facts.scopes:
        if type(scope) is Class and scope.bases and "__call__" not in scope.variables:
            method = scope.variables.get("forward") or scope.variables.get("call")
            if method is not None:
                scope.variables["__call__"] = Variable(list(method.values))
    for site in facts.sites:
        if site.arguments and last_name(site.callee) in _COLLECTIONS:
            site.also_returns = site.arguments[0]
