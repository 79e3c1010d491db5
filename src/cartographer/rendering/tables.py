"""The whole lists of routes, commands, jobs and settings, as every format tabulates them."""

from collections.abc import Iterable
from typing import NamedTuple

from cartographer.records.map import EntryPoint, Handler, MapData
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.running import RunningPhrases


class Row(NamedTuple):
    name: str  # What is requested, typed or set.
    file: str
    line: int
    symbol: str = ""  # The code that handles it.
    method: str = ""  # A route's.
    about: str = ""  # Prose, for a row that has no handler.

    @property
    def title(self) -> str:
        return f"{self.method} {self.name}" if self.method else self.name


class Table(NamedTuple):
    id: str
    title: str
    columns: tuple[str, str, str]  # For the name, the handler or prose, and the place.
    rows: list[Row]


def tables(data: MapData, phrases: Phrases) -> list[Table]:
    """Those that have any rows."""
    say, running = phrases.words.say, RunningPhrases(phrases.words)
    handler, place = say("Handler"), say("Defined in")
    routes = [Row(r.path, r.file, r.line, r.symbol, r.method) for r in data.routes]
    settings = [
        Row(s.name, s.file, s.line, about=" · ".join(filter(None, [running.value(s), s.summary])))
        for s in data.configuration
    ]
    every = [
        Table("routes", say("Routes"), (say("Route"), handler, place), routes),
        Table("commands", say("Commands"), (say("Command"), handler, place), _rows(data.commands)),
        Table("jobs", say("Jobs"), (say("Job"), handler, place), _rows(data.jobs)),
        Table("configuration", say("Settings"), (say("Key"), say("Value"), place), settings),
    ]
    return [table for table in every if table.rows]


def table_of(entry: EntryPoint, among: list[Table]) -> Table | None:
    """The table that lists most of what an entry point serves, if any does."""
    served = {(handler.file, handler.symbol) for handler in entry.handlers}
    for table in among:
        if 2 * len(served & {(row.file, row.symbol) for row in table.rows}) > len(served):
            return table
    return None


def _rows(handlers: Iterable[Handler]) -> list[Row]:
    return [Row(each.name, each.file, each.line, each.symbol) for each in handlers]
