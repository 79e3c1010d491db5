"""What the views tell about each entity."""

from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

from cartographer.records.entities import Entity
from cartographer.records.map import KeySymbol, MapData


class EntityView(NamedTuple):
    entity: Entity
    anchor: str
    writers: list[KeySymbol]  # The most used first, as are the readers.
    readers: list[KeySymbol]
    referrers: list[str]  # The entities that have a relation to this one.


def entity_views(data: MapData) -> list[EntityView]:
    writers, readers = defaultdict(list), defaultdict(list)
    users = Counter(chain.from_iterable(each.uses for each in data.symbols))
    accessing = [n for n, each in enumerate(data.symbols) if each.writes or each.reads]
    for each in (data.symbols[n] for n in sorted(accessing, key=lambda n: -users[n])):
        symbol = KeySymbol(data.files[each.file].file, each.symbol, each.line, each.kind)
        for index in each.writes:
            writers[index].append(symbol)
        for index in each.reads:
            readers[index].append(symbol)
    referrers: dict[str, dict[str, None]] = defaultdict(dict)
    for entity in data.entities:
        for relation in entity.relations:
            referrers[relation.target][entity.name] = None

    views = []
    namesakes: Counter[str] = Counter()
    for index, entity in enumerate(data.entities):
        namesakes[entity.name] += 1
        suffix = f"-{namesakes[entity.name]}" if namesakes[entity.name] > 1 else ""
        anchor, others = f"entity-{entity.name}{suffix}", list(referrers[entity.name])
        views.append(EntityView(entity, anchor, writers[index], readers[index], others))
    return views
