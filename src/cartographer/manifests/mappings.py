"""The XML files that map classes to tables: Doctrine's, Hibernate's, JPA's and MyBatis's."""

from collections.abc import Iterator

from cartographer.manifests.formats import Element
from cartographer.manifests.sql import read_sql
from cartographer.records.entities import Entity, Field, Query, Relation

_FIELDS = ("id", "field", "property", "basic")
_TO_ONE = ("many-to-one", "one-to-one")
_TO_MANY = ("one-to-many", "many-to-many")


def read_mapped_classes(root: Element, file: str) -> Iterator[Entity]:
    for entity in (each for each in root.children if each.tag in ("entity", "class")):
        # JPA puts the members in `attributes`, and names the table in an element.
        inner = {each.tag: each for each in entity.children}
        members = inner.get("attributes", entity).children
        yield Entity(
            _unqualified(entity["class"] or entity["name"]),
            (inner["table"]["name"] if "table" in inner else entity["table"]).strip("`"),
            file,
            entity.line,
            tuple(Field(each["name"], each["type"]) for each in members if each.tag in _FIELDS),
            tuple(relation for each in members for relation in _relations(each)),
        )


def _relations(member: Element) -> Iterator[Relation]:
    """Hibernate puts a relation to many inside the element of its collection."""
    for each in (member, *member.children):
        if each.tag in (*_TO_ONE, *_TO_MANY):
            target = _unqualified(each["target-entity"] or each["class"])
            yield Relation(member["field"] or member["name"], target, each.tag in _TO_MANY)


def _unqualified(name: str) -> str:
    return name.replace("\\", ".").rpartition(".")[2]


def read_mapper(root: Element, file: str) -> Iterator[Query]:
    for statement in root.children:
        yield from read_sql(statement.text, file, statement.line)[1]
