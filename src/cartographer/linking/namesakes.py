"""Of the files that define one name in one namespace, the nearest to the file that uses it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.values import Slot, Unit
from cartographer.records.files import folders_above

# More definitions than this cannot be told apart, and each further one would only cost time.
_MOST_EQUALLY_NEAR = 64
# Following more includes than this from every file would take quadratic time.
_MOST_INCLUDED = 256


class Includes:
    """The files that each file is sure to include, directly or through others."""

    def __init__(self, units: Sequence[Unit], locate: Callable[[Unit, str], str | None]) -> None:
        self._units: dict[str | None, Unit] = {unit.path: unit for unit in units}
        self._locate = locate
        self._found: dict[Unit, set[Unit]] = {}

    def of(self, unit: Unit) -> set[Unit]:
        if unit not in self._found:
            found = self._found[unit] = {unit}
            queue = [unit]
            for includer in queue:
                for fact in includer.facts.imports:
                    path = None if fact.conditional else self._locate(includer, fact.module)
                    included = self._units.get(path)
                    if included and included not in found and len(found) < _MOST_INCLUDED:
                        found.add(included)
                        queue.append(included)
        return self._found[unit]


class Namesakes:
    """The definitions of one name in one namespace.

    Each is filed under every folder above it, so a search only walks up from the file that asks.
    """

    def __init__(self, slots: Sequence[Slot], *, overloads: bool, for_guests: bool) -> None:
        self._in_headers = {slot.unit: slot for slot in slots if slot.variable.needs_include}
        # Functions with different numbers of parameters overload each other, and do not compete.
        rivals: dict[tuple[int, ...], list[Slot]] = defaultdict(list)
        for slot in [slot for slot in slots if not slot.variable.needs_include] or slots:
            functions = functions_in(slot) if overloads else ()
            rivals[tuple([len(each.definition.parameters) for each in functions])].append(slot)
        self._tables = [_by_place(each if for_guests else _own(each)) for each in rivals.values()]

    def nearest_to(self, unit: Unit, includes: Includes) -> tuple[Slot, ...]:
        included = self._in_headers.keys() & includes.of(unit) if self._in_headers else None
        if included:
            return tuple([self._in_headers[each] for each in sorted(included, key=_places)])
        nearest: list[Slot] = []
        for table in self._tables:
            nearest += next(filter(None, map(table.get, _places(unit))))[:_MOST_EQUALLY_NEAR]
        return tuple(nearest)


def _own(slots: list[Slot]) -> list[Slot]:
    """The project's own definitions if it has any, and failing those the vendored ones."""
    offered = [slot for slot in slots if slot.unit.importable]
    return [slot for slot in offered if not slot.unit.guest] or offered or slots


def _by_place(slots: list[Slot]) -> dict[str, list[Slot]]:
    table = defaultdict(list)
    for slot in slots:
        for place in _places(slot.unit):
            table[place].append(slot)
    return table


def _places(unit: Unit) -> tuple[str, ...]:
    return unit.path, *folders_above(unit.path)
