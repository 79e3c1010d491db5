"""A column or relationship that is declared as `Mapped[T]` holds a `T`."""

from cartographer.records.expressions import Applied, last_name
from cartographer.records.facts import Facts, Function, Variable


def amend(path: str, facts: Facts) -> None:
    for scope in facts.scopes:
        for variable in scope.variables.values():
            _unwrap(variable)
        if type(scope) is Function:
            _unwrap(scope.returns)


def _unwrap(variable: Variable) -> None:
    declared = variable.declared
    if type(declared) is Applied and last_name(declared) == "Mapped":
        variable.declared = declared.arguments[0]
