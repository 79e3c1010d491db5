"""Chooses what the picture of the data model shows."""

from cartographer.records.entities import Entity
from cartographer.records.map import MapData
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.plan import Arrow, Node, Plan, layered

# The list under the picture has every entity, and every relation.
_MOST_ENTITIES = 9
_MOST_ARROWS = 12


def plan_entities(data: MapData, phrases: Phrases, columns: int) -> Plan:
    """An arrow leads from a record to the one that it refers to, or to the many that it holds."""
    by_name: dict[str, Entity] = {}
    for entity in data.entities:
        by_name.setdefault(entity.name, entity)
    main = list(by_name.values())[:_MOST_ENTITIES]
    rank = {entity.name: n for n, entity in enumerate(main)}
    relations = [
        (relation.many, entity.name, relation.target)
        for entity in main
        for relation in entity.relations
        if relation.target in rank and relation.target != entity.name
    ]
    # Both ends may declare one relation, and the end that refers to a single record says more.
    relations.sort(key=lambda row: (row[0], rank[row[1]], rank[row[2]]))
    arrows: dict[frozenset[str], Arrow] = {}
    for many, source, target in relations:
        label = phrases.words.say("many") if many else ""
        arrows.setdefault(frozenset((source, target)), Arrow(source, target, label=label))
    ranked = sorted(arrows.values(), key=lambda arrow: rank[arrow.source] + rank[arrow.target])
    nodes = [
        Node(each.name, each.name, "entity", f"entity-{each.name}", phrases.fields(each))
        for each in main
    ]
    # In a cycle it is the later arrow that points upwards.
    return layered(nodes, sorted(_leading(ranked), key=lambda arrow: arrow.label), columns)


def _leading(ranked: list[Arrow]) -> list[Arrow]:
    """Each entity's first arrow, and the first of the others."""
    first: dict[str, Arrow] = {}
    for arrow in ranked:
        first.setdefault(arrow.source, arrow)
        first.setdefault(arrow.target, arrow)
    return list(dict.fromkeys([*first.values(), *ranked]))[:_MOST_ARROWS]
