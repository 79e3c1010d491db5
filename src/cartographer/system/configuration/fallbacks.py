"""The values that code falls back on by itself, as in `env.PORT || 3000`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Facts, Function


def fallbacks_in(facts: Facts) -> dict[Expression, Expression]:
    """For each call or attribute that has alternatives, the last of those that follow it."""
    found: dict[Expression, Expression] = {}
    for scope in facts.scopes:
        for variable in scope.variables.values():
            # As in `port = getenv("PORT")`, and then `port = "80"` if that is empty.
            if len(variable.values) == 2:
                literals = [value for value in variable.values if _is_literal(value)]
                if len(literals) == 1 and literals[0] != form.Text(""):
                    found |= {each: literals[0] for each in variable.values if _is_read(each)}
    for options in _alternatives(_values(facts)):
        found |= {option: options[-1] for option, _ in pairwise(options) if _is_read(option)}
    return found


def _values(facts: Facts) -> list[Expression | None]:
    values: list[Expression | None] = []
    for scope in facts.scopes:
        for variable in scope.variables.values():
            values += variable.values
        if type(scope) is Function:
            values += scope.returns.values
    for site in facts.sites:
        values += (site.callee, *site.arguments)
        if site.keywords:
            values += site.keywords.values()
    return values + [store.value for store in facts.stores]


def _alternatives(values: Sequence[Expression | None]) -> Iterator[Sequence[Expression]]:
    for value in values:
        while type(value) is form.Attribute or type(value) is form.Typed:
            value = value.of
        if type(value) is form.Either:
            yield value.options
        elif type(value) is form.Join:
            yield from _alternatives(value.parts)
        elif type(value) is form.Collection or type(value) is form.Tuple:
            yield from _alternatives(value.items)


def _is_read(value: Expression) -> bool:
    return isinstance(value, (form.Result, form.Attribute))


def _is_literal(value: Expression) -> bool:
    return isinstance(value, (form.Text, form.Scalar))
