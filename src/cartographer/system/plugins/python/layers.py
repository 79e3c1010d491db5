"""Calling a layer of a neural network runs its `forward`, or in Keras its `call`."""

from cartographer.records.facts import Class, Facts, Variable


def amend(path: str, facts: Facts) -> None:
    for scope in facts.scopes:
        if type(scope) is Class and scope.bases and "__call__" not in scope.variables:
            method = scope.variables.get("forward") or scope.variables.get("call")
            if method is not None:
                scope.variables["__call__"] = Variable(list(method.values))
