"""Migrations that are written as code, and the tables that all migrations leave."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from posixpath import basename

from cartographer.frameworks import rules
from cartographer.linking.values import Unit
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.entities import Change
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.selection import Match

_REVERSE = re.compile(r"(?i:down|downgrade|rollback|revert)|[dD]own[A-Z_\d].*|.*(?:_down|Down)")
# A history of migrations is the folder above the first name that holds a version.
_VERSIONED = re.compile(r"(?:^|/)(?:(?:[vVm]|Version)?\d+[-_.\d].*|\d+/.*|[^/]*)$")
# Diesel writes a version both with and without dashes.
_DASHED_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)-(\d{6})")


@dataclass
class Table:
    name: str
    file: str
    line: int
    types: dict[str, str] = field(default_factory=dict)  # By column.
    targets: dict[str, str] = field(default_factory=dict)  # The table that a column refers to.


def read_migrations(reader: Reader) -> Iterator[Change]:
    def read(rule: rules.Migration, match: Match) -> Change | None:
        term = match.term
        table, column, kind, to = (
            reader.text(term, each) for each in (rule.table, rule.column, rule.type, rule.to)
        )
        if not table or UNKNOWN in table + column or (rule.column and not column):
            return None
        return Change(rule.action, table, term.unit.path, match.line, column, kind, to)

    for rule, match in reader.matches(rules.Migration):
        if not is_never_applied(reader.program, match.term.unit, match.scope):
            yield from reader.each_at(rule, match, read)


def is_never_applied(program: Program, unit: Unit, scope: int) -> bool:
    """Whether code is in a test, or in the function that undoes a migration."""
    around = (each.definition for each in program.enclosing(unit, scope))
    return any(each.test or _REVERSE.fullmatch(each.name) for each in around)


def replay(changes: Iterable[Change]) -> dict[str, Table]:
    """The tables that remain, by lower-case name. Each database engine may have its own history."""
    histories = defaultdict(list)
    for change in changes:
        histories[_VERSIONED.sub("", change.file)].append(change)
    tables: dict[str, Table] = {}
    unapplied = []
    for _, history in sorted(histories.items()):
        own: dict[str, Table] = {}
        created = {change.table.lower() for change in history if change.action == "create"}
        created |= {change.to.lower() for change in history if change.action == "rename"}
        for change in _from_snapshot(sorted(_without_uninstalling(history), key=_order)):
            if change.table.lower() in created:
                _apply(own, change)
            else:
                unapplied.append(change)
        tables = own | tables
    for change in unapplied:
        _apply(tables, change)
    return tables


def _without_uninstalling(history: list[Change]) -> Iterator[Change]:
    """A file that is no migration, and drops all the tables that it creates, can also uninstall."""
    tables = defaultdict(set)
    for change in history:
        tables[change.file, change.action].add(change.table)
    for change in history:
        created = tables[change.file, "create"]
        undoes_all = len(created) > 2 and created <= tables[change.file, "drop"]
        if change.action != "drop" or not undoes_all or _is_versioned(change.file):
            yield change


def _is_versioned(path: str) -> bool:
    return any(map(str.isdecimal, basename(path)))


def _from_snapshot(history: list[Change]) -> list[Change]:
    """A last file that creates most tables again is the whole schema, and replaces the rest."""
    last = [change for change in history if change.file == history[-1].file]
    created = {change.table for change in last if change.action == "create"}
    earlier = {change.table for change in history[: -len(last)] if change.action == "create"}
    is_whole = len(created & earlier) * 2 > len(created)
    return last if is_whole and not _is_versioned(last[0].file) else history


def _order(change: Change) -> tuple[list[str], int]:
    """`V10` comes after `V9`, and a snapshot such as `schema.sql` after every version."""
    parts = re.split(r"(\d+)", _DASHED_TIME.sub(r"\1\2\3\4", change.file))
    return [part.zfill(20) if part.isdecimal() else part for part in parts], change.line


def _apply(tables: dict[str, Table], change: Change) -> None:
    key, column = change.table.lower(), change.column
    if change.action == "create":
        tables[key] = Table(change.table, change.file, change.line)
    elif (table := tables.get(key)) is None:
        return
    elif change.action == "drop":
        del tables[key]
    elif change.action == "rename":
        table.name = change.to
        tables[change.to.lower()] = tables.pop(key)
        for other in tables.values():
            other.targets |= {c: change.to for c, to in other.targets.items() if to.lower() == key}
    elif change.action == "add_column":
        table.types[column] = change.type or table.types.get(column, "")
        if change.to:
            table.targets[column] = change.to
    else:
        for by_column in (table.types, table.targets):
            value = by_column.pop(column, None)
            if value is not None and change.action == "rename_column":
                by_column[change.to] = value
