"""Dictionaries that are written out with literal keys, whose values are kept apart."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cartographer.linking.declared import Types
from cartographer.linking.solver import Solver
from cartographer.linking.values import Cell, Evaluate, Unit, Value
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Site


class _Index(NamedTuple):
    by_key: dict[Expression | None, list[Expression]]
    all_items: Cell


class Tables:
    """Narrows `table["key"]` to the values that are written under that key.

    A container has one cell for all its values, so a lookup drops those of the other keys.
    """

    def __init__(self, types: Types, solver: Solver, evaluate: Evaluate) -> None:
        self._types, self._solver, self._evaluate = types, solver, evaluate
        self._literals: dict[Value | None, tuple[Unit, form.Collection]] = {}
        self._indexes: dict[Value | None, _Index] = {}

    def add(self, instance: Value, unit: Unit, literal: form.Collection) -> None:
        if literal.keys and all(type(key) is form.Text for key in literal.keys):
            self._literals[instance] = unit, literal

    def looked_up(
        self, unit: Unit, site: Site, owners: Sequence[Value | None], values: Sequence[Value]
    ) -> Sequence[Value]:
        """Of the values that a container's method returns, those that its literal key allows."""
        key = site.arguments[0] if site.arguments and len(values) > 1 else None
        if type(key) is not form.Text or not all(map(self._literals.__contains__, owners)):
            return values
        allowed: set[Value] = set()
        written: set[Value] = set()
        for owner in owners:
            home, literal = self._literals[owner]
            if owner not in self._indexes:
                self._indexes[owner] = self._index(home, literal)
            by_key, all_items = self._indexes[owner]
            written.update(self._solver.read(all_items))
            for item in by_key.get(key, ()):
                allowed.update(self._evaluate(home, item))
        for default in site.arguments[1:]:
            allowed.update(self._evaluate(unit, default))
        return [value for value in values if value in allowed or value not in written]

    def _index(self, unit: Unit, literal: form.Collection) -> _Index:
        by_key = defaultdict(list)
        for key, item in zip(literal.keys, literal.items, strict=True):
            if item is not None:
                by_key[key].append(item)
        return _Index(by_key, self._types.holding(unit, None, [*filter(None, literal.items)]))
