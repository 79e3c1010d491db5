"""How much a cell can hold.

The values of one round have no order, so a cell takes all those of one sort, or none of them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import inf
from operator import attrgetter

from cartographer.linking.names import Names
from cartographer.linking.values import Cell, ClassValue, Flow, Instance, Sort, Value, place_of

# A cell with so many objects of any sort is megamorphic: generic code, such as a cache or a
# dispatcher. More would add only time and false edges.
FULL = 12
# Containers and externals stop at this many, which leaves room for the repository's objects.
FEW = 4
# The most values of each sort after any one round. A list of plug-ins brings many objects at
# once, and a registry holds many functions or classes.
_ROOM = {Sort.CODE: 256, Sort.OBJECT: 32, Sort.CONTAINER: FULL, Sort.EXTERNAL: FULL}
_MOST_TYPES = 256
_NEARLY_ALL = 0.75

_sort = attrgetter("sort")


class Limits:
    """Bounds each cell, by widening its values or by refusing new ones."""

    def __init__(self, names: Names, read: Callable[[Cell], Sequence[Value]]) -> None:
        self._names, self._read = names, read
        self._summaries: dict[frozenset[Instance], Instance] = {}

    def admitted(self, cell: Cell, arrivals: Sequence[Value]) -> Sequence[Value]:
        """The new values for which a cell has room. If it has too many, it is made final."""
        held, new = [*map(_sort, cell.values)], [*map(_sort, arrivals)]
        if cell.inbox is not None and len(held) + len(new) <= _MOST_TYPES:
            return arrivals  # A declared type is kept whole. Its inbox was limited already.
        if Sort.OBJECT in new and (held + new).count(Sort.OBJECT) >= FULL:
            arrivals = self._widened(cell.values, arrivals)
            new = [*map(_sort, arrivals)]
        if cell.sealed and new.count(Sort.CONTAINER) > FULL and held.count(Sort.CONTAINER) < FEW:
            # Each of a method's many overrides may return a list of its own.
            arrivals = self._summarized(cell.values, arrivals)
            new = [*map(_sort, arrivals)]
        total = held + new
        cell.final = len(total) - total.count(Sort.CODE) >= FULL
        for sort in set(new):
            is_minor = sort is Sort.CONTAINER or sort is Sort.EXTERNAL
            has_enough = is_minor and held.count(sort) >= FEW
            if has_enough or total.count(sort) > _room(cell, sort, arrivals):
                arrivals = [each for each in arrivals if each.sort is not sort]
                cell.final |= not is_minor
        return arrivals

    def _widened(self, held: Sequence[Value], arrivals: Sequence[Value]) -> Sequence[Value]:
        """If nearly all objects are of one family, let their nearest common class stand for it."""
        objects = [v for v in (*held, *arrivals) if type(v) is Instance and v.sort is Sort.OBJECT]
        families: dict[ClassValue, list[Instance]] = defaultdict(list)
        for each in objects:
            families[self._ancestry(each.cls)[-1]].append(each)
        family = max(families.values(), key=len)
        if len(family) < _NEARLY_ALL * len(objects):
            return arrivals
        shared = set.intersection(*[set(self._ancestry(each.cls)) for each in family])
        wider: dict[Value, Value] = dict.fromkeys(family, max(shared, key=self._depth).instance)
        widened = dict.fromkeys(map(wider.get, arrivals, arrivals))
        return [each for each in widened if each not in held]

    def _summarized(self, held: Sequence[Value], arrivals: Sequence[Value]) -> Sequence[Value]:
        """Let one container of each kind stand for all, and hold what any of them holds."""
        kinds: dict[tuple[ClassValue, int], list[Instance]] = defaultdict(list)
        for each in arrivals:
            if type(each) is Instance and each.sort is Sort.CONTAINER:
                kinds[each.cls, len(each.arguments)].append(each)
        summaries = [self._summary(same) if len(same) > 1 else same[0] for same in kinds.values()]
        others = [each for each in arrivals if each.sort is not Sort.CONTAINER]
        return [*others, *[each for each in summaries if each not in held]]

    def _summary(self, containers: list[Instance]) -> Instance:
        key = frozenset(containers)
        if key not in self._summaries:
            columns = zip(*[each.arguments for each in containers], strict=True)
            cells = [Cell((), [Flow(self._read, (cell,)) for cell in each]) for each in columns]
            self._summaries[key] = Instance(containers[0].cls, tuple(cells))
        return self._summaries[key]

    def _ancestry(self, cls: ClassValue) -> Sequence[ClassValue]:
        """The classes through which a call can reach this one's methods, the farthest last."""
        if not self._names.layout.virtual_methods:
            return (cls,)
        return [each for each in self._names.lineage(cls) if not each.unit.prelude]

    def _depth(self, cls: ClassValue) -> tuple[int, tuple[str, int]]:
        return len(self._names.lineage(cls)), place_of(cls)


def _room(cell: Cell, sort: Sort, arrivals: Sequence[Value]) -> float:
    if sort is Sort.CODE and cell.sealed and not cell.values:
        return inf  # A method's overloads and overrides, which have their own limit.
    if sort is Sort.OBJECT and all(_is_type(each) for each in arrivals if each.sort is sort):
        return _MOST_TYPES
    return _ROOM[sort]


def _is_type(value: Value) -> bool:
    """Whether a value is one of the repository's classes, as a declaration names it."""
    return type(value) is Instance and value is value.cls.instance


def is_megamorphic(values: Sequence[Value]) -> bool:
    """Whether a cell with these values is full, so that it may have refused others."""
    sorts = [*map(_sort, values)]
    minor = sorts.count(Sort.CONTAINER) + sorts.count(Sort.EXTERNAL)
    return minor >= FEW or minor + sorts.count(Sort.OBJECT) >= FULL
