"""A visitor picks its method by the class of a node, so `visit_Call` is given only a `Call`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from cartographer.linking.names import Names
from cartographer.linking.values import ClassValue, Evaluate, FunctionValue, Instance, Unit, Value
from cartographer.records.expressions import Expression
from cartographer.records.spelling import folded

_VERB = re.compile(r"_*[A-Za-z][a-z]*")


class Visitors:
    """Narrows the argument of a visitor's method to the class that the method is named for."""

    def __init__(self, names: Names, evaluate: Evaluate) -> None:
        self._names, self._evaluate = names, evaluate

    def visited_by(self, method: FunctionValue) -> Sequence[ClassValue]:
        """The classes that a method is named for, in the words after its first."""
        return self._classes.get(folded(_VERB.sub("", method.definition.name, count=1)), ())

    def narrowed(
        self, unit: Unit, argument: Expression, classes: Sequence[ClassValue]
    ) -> Sequence[Value]:
        """If an argument may be of one of the classes, it is no other kind of object."""
        values, lineage = self._evaluate(unit, argument), self._names.lineage
        objects = [each for each in values if type(each) is Instance]
        fitting = [each for each in objects if any(cls in lineage(each.cls) for cls in classes)]
        fitting += [
            cls.instance
            for cls in classes
            if any(not each.exact and each.cls in lineage(cls)[1:] for each in objects)
        ]
        return [*fitting, *[v for v in values if type(v) is not Instance]] if fitting else values

    @cached_property
    def _classes(self) -> dict[str, list[ClassValue]]:
        classes = defaultdict(list)
        for cls in self._names.definitions.classes:
            if cls.definition.name and not cls.unit.prelude and not cls.unit.guest:
                classes[folded(cls.definition.name)].append(cls)
        return classes
