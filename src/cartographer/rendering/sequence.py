"""A data path as a sequence diagram: the parts of the system, and what passes between them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from cartographer.records.map import DataPath, IndexedSymbol, MapData, Step
from cartographer.records.operations import Service
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.prose import symbol_name
from cartographer.rendering.system import BROWSER, System, key_of, title_of

_DATABASE = "database"
_MOST_ENTITIES = 3


class Lane(NamedTuple):
    key: str
    title: str
    is_store: bool = False


class Message(NamedTuple):
    """Steps that run in the target's lane, or one step's use of a store."""

    source: Lane  # The same as the target where no boundary is crossed.
    target: Lane
    steps: list[int]  # Counting from 1.
    verb: str  # The protocol, or what is done to a store.
    subject: str  # An address, a topic, entities or the first step's name.


class Sequence(NamedTuple):
    lanes: list[Lane]
    messages: list[Message]


class Sequences:
    def __init__(self, data: MapData, system: System, phrases: Phrases) -> None:
        self._data, self._system, self._phrases = data, system, phrases

    def of(self, path: DataPath) -> Sequence | None:
        """None for a path that stays within one part of the system."""
        if not self._data.services:
            return None
        messages = list(self._messages(path))
        lanes = list(dict.fromkeys(message.target for message in messages))
        lanes.sort(key=lambda lane: lane.is_store)
        return Sequence(lanes, messages) if len(lanes) > 1 else None

    def _messages(self, path: DataPath) -> Iterator[Message]:
        starts = _starts(path)
        services = {start: self._service(path, start) for start in starts}
        lanes = {start: self._lane(path.steps[start], services[start]) for start in starts}
        if self._opens_in_browser(path, starts, services):
            lanes[0] = Lane(BROWSER, self._phrases.words.say("Browser"))
        seen = set()
        for start, run in groupby(range(len(starts)), key=starts.__getitem__):
            indexes = list(run)
            step, lane, numbers = path.steps[indexes[0]], lanes[start], [n + 1 for n in indexes]
            if step.via == "call" or step.caller is None:
                yield Message(lane, lane, numbers, "", symbol_name(step.file, step.symbol))
            else:
                protocol = self._phrases.protocols[step.via]
                yield Message(lanes[starts[step.caller]], lane, numbers, protocol, step.label)
            for index in indexes:
                if (access := self._access(path.steps[index])) and (lane, access) not in seen:
                    seen.add((lane, access))
                    yield Message(lane, self._store(services[start]), [index + 1], *access)

    def _service(self, path: DataPath, index: int) -> Service | None:
        step = path.steps[index]
        is_job = step.via == "queue" or (index == 0 and (step.file, step.symbol) in self._jobs)
        service = self._system.running(step.file, is_job=is_job)
        # A listener runs in the process that announces the event, if that has its code.
        if step.via == "event" and step.caller is not None:
            announcer = self._service(path, _starts(path)[step.caller])
            if announcer and service and announcer.folder == service.folder:
                return announcer
        return service

    def _lane(self, step: Step, service: Service | None) -> Lane:
        if service:
            return Lane(key_of(service), service.name)
        area = next((each.area for each in self._data.files if each.file == step.file), "")
        return Lane(f"area-{area}", area or self._phrases.name)

    def _opens_in_browser(
        self, path: DataPath, starts: list[int], services: dict[int, Service | None]
    ) -> bool:
        """Whether the first steps are a service's own page, which then requests its route."""
        return services[0] in self._system.with_pages and any(
            step.via == "http" and starts[step.caller or 0] == 0 and services[index] == services[0]
            for index, step in enumerate(path.steps)
        )

    def _store(self, service: Service | None) -> Lane:
        if database := service and self._system.database_of(service):
            return Lane(key_of(database), title_of(database), is_store=True)
        return Lane(_DATABASE, self._phrases.words.say("Database"), is_store=True)

    def _access(self, step: Step) -> tuple[str, str] | None:
        """What a step does to which entities. A write says more than a read."""
        symbol = self._accessing.get((step.file, step.symbol, step.line))
        if not symbol:
            return None
        say = self._phrases.words.say
        names = [self._data.entities[index].name for index in symbol.writes or symbol.reads]
        shown = names[:_MOST_ENTITIES] + ["…"] * (len(names) > _MOST_ENTITIES)
        return say("writes") if symbol.writes else say("reads"), ", ".join(shown)

    @cached_property
    def _accessing(self) -> dict[tuple[str, str, int], IndexedSymbol]:
        return {
            (self._data.files[symbol.file].file, symbol.symbol, symbol.line): symbol
            for symbol in self._data.symbols
            if symbol.writes or symbol.reads
        }

    @cached_property
    def _jobs(self) -> set[tuple[str, str]]:
        return {(job.file, job.symbol) for job in self._data.jobs}


def _starts(path: DataPath) -> list[int]:
    """For each step, the one at which its process was entered. Shared code runs in its caller's."""
    starts: list[int] = []
    for index, step in enumerate(path.steps):
        starts.append(index if step.caller is None or step.via != "call" else starts[step.caller])
    return starts
