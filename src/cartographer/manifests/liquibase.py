"""Liquibase's changelogs: see https://docs.liquibase.com/change-types/home.html."""

from collections.abc import Iterator

from msgspec.structs import replace

from cartographer.manifests.formats import Element, parse_yaml
from cartographer.manifests.reader import list_at, table_at
from cartographer.manifests.sql import read_sql
from cartographer.records.entities import Change

# A column's constraints lie deepest: in a change, in a change set, in the changelog.
_DEEPEST = 4


def yaml_changelog(text: str) -> Element:
    """A changelog in YAML or JSON, as the elements that it would have in XML."""
    return _element("databaseChangeLog", parse_yaml(text))


def _element(tag: str, table: object, depth: int = 0) -> Element:
    """An item of a list is a table whose one key is its tag, as in `columns: [{column: …}]`."""
    element = Element(tag, {}, getattr(tag, "line", 1))
    for key, value in table_at(table).items() if depth <= _DEEPEST else ():
        if isinstance(value, str):
            element.attributes[key] = str(value)
        elif isinstance(value, dict):
            element.children.append(_element(key, value, depth + 1))
        elif key != "rollback":
            items = (entry for item in list_at(value) for entry in table_at(item).items())
            element.children += (_element(*entry, depth + 1) for entry in items)
    return element


def read_changelog(root: Element, file: str) -> Iterator[Change]:
    for change_set in (root, *root.children):
        for step in change_set.children if change_set.tag == "changeSet" else ():
            yield from _changes(step, file)


def _changes(step: Element, file: str) -> Iterator[Change]:
    table = step["tableName"] or step["baseTableName"] or step["oldTableName"]
    added = Change("add_column", table, file, step.line)
    columns = [each for each in step.children if each.tag == "column"]
    match step.tag:
        case "createTable" | "addColumn":
            if step.tag == "createTable":
                yield replace(added, action="create")
            for each in columns:
                kind = each["type"].partition("(")[0].lower()
                yield replace(added, column=each["name"], type=kind, to=_referenced(each))
        case "addForeignKeyConstraint" if "," not in step["baseColumnNames"]:
            yield replace(added, column=step["baseColumnNames"], to=step["referencedTableName"])
        case "dropColumn":
            for name in (step["columnName"], *(each["name"] for each in columns)):
                yield replace(added, action="drop_column", column=name)
        case "renameColumn":
            old, new = step["oldColumnName"], step["newColumnName"]
            yield replace(added, action="rename_column", column=old, to=new)
        case "dropTable":
            yield replace(added, action="drop")
        case "renameTable":
            yield replace(added, action="rename", to=step["newTableName"])
        case "sql":
            yield from read_sql(step["sql"] or step.text, file, step.line)[0]


def _referenced(column: Element) -> str:
    stated = (each["referencedTableName"] or each["references"] for each in column.children)
    return next(stated, "").partition("(")[0].strip()
