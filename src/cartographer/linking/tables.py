"""Dictionaries that are written out with literal keys, whose values are kept apart."""

from collections.abc import Sequence

from cartographer.linking.values import Evaluate, Unit, Value
from cartographer.records import expressions as form
from cartographer.records.facts import Site


class Tables:
    """A container has one cell for all its values, so a lookup drops those of the other keys."""

    def __init__(self, evaluate: Evaluate) -> None:
        self._evaluate = evaluate
        self._literals: dict[Value, tuple[Unit, form.Collection]] = {}

    def add(self, instance: Value, unit: Unit, literal: form.Collection) -> None:
        if literal.keys and all(type(key) is form.Text for key in literal.keys):
            self._literals[instance] = unit, literal

    def looked_up(
        self, unit: Unit, site: Site, owners: Sequence[Value | None], values: Sequence[Value]
    ) -> Sequence[Value]:
        """Of the values that a container's method returns, those that its literal key allows."""
        key = site.arguments[0] if site.arguments and len(values) > 1 else None
        if type(key) is not form.Text:
            return values
        allowed: set[Value] = set()
        others: set[Value] = set()
        for owner in owners:
            if owner not in self._literals:
                return values
            home, literal = self._literals[owner]
            for written, item in zip(literal.keys, literal.items, strict=True):
                (allowed if written == key else others).update(self._evaluate(home, item))
        for default in site.arguments[1:]:
            allowed.update(self._evaluate(unit, default))
        return [value for value in values if value in allowed or value not in others]
