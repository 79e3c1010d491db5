"""The values that code falls back on by itself, as in `env.PORT || 3000`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Facts


def fallbacks_in(facts: Facts) -> dict[Expression, Expression]:
    """For each call or attribute that has alternatives, the last of those that follow it."""
    found: dict[Expression, Expression] = {}
    for scope in facts.scopes:
        for variable in scope.variables.values():
            # As in `port = getenv("PORT")`, and then `port = "80"` if that is empty.
            literals = [value for value in variable.values if _is_literal(value)]
            if len(variable.values) == 2 and len(literals) == 1 and literals[0] != form.Text(""):
                found |= {each: literals[0] for each in variable.values if _is_read(each)}
    for options in _alternatives(list(_values(facts))):
        found |= {option: options[-1] for option, _ in pairwise(options) if _is_read(option)}
    return found


def _values(facts: Facts) -> Iterator[Expression | None]:
    for scope in facts.scopes:
        for variable in scope.variables.values():
            yield from variable.values
        if returns := getattr(scope, "returns", None):
            yield from returns.values
    for site in facts.sites:
        yield from (site.callee, *site.arguments, *(site.keywords or {}).values())
    yield from (store.value for store in facts.stores)


def _alternatives(values: Sequence[Expression | None]) -> Iterator[Sequence[Expression]]:
    for value in values:
        match value:
            case form.Either(options):
                yield options
            case form.Join(parts) | form.Collection(_, parts) | form.Tuple(parts):
                yield from _alternatives(parts)
            case form.Attribute(inner) | form.Typed(_, inner):
                yield from _alternatives([inner])


def _is_read(value: Expression) -> bool:
    return isinstance(value, (form.Result, form.Attribute))


def _is_literal(value: Expression) -> bool:
    return isinstance(value, (form.Text, form.Scalar))
