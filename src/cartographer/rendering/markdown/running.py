"""The Markdown's sections on running the project."""

from collections.abc import Iterator

from cartographer.records.map import MapData
from cartographer.rendering.links import Links
from cartographer.rendering.markdown.document import Part, Priority, item, sentence
from cartographer.rendering.markdown.inline import code, link, literal, prose
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.running import RunningPhrases

_LEADING_SERVICES = 4
_MOST_SERVICES = 20
_MOST_REQUIRED = 8
_MOST_SETTINGS = 12


class RunningSections:
    def __init__(self, data: MapData, links: Links, phrases: Phrases) -> None:
        self._data, self._links, self._phrases = data, links, phrases
        self._running = RunningPhrases(phrases.words)
        self._say = phrases.words.say
        self._joined, self._colon = self._say(", ").join, self._say(": ")

    def steps(self) -> Iterator[Part]:
        """The commands, with the required settings where they have to be set."""
        commands = self._data.project.commands
        first = sum(command.purpose in ("needs", "configure") for command in commands)
        parts = []
        for command in commands:
            text = f"{self._phrases.purposes[command.purpose]}{self._colon}{code(command.command)}"
            source = Part(
                Priority.EXTRA, f" ({self._at(command.file, command.file, command.line)})"
            )
            parts.append(item(Priority.OUTLINE, text, 0, [source] if command.file else []))
        yield from (*parts[:first], *self._required(), *parts[first:])
        guides = [
            link(literal(self._running.topic(guide)), url) if url else code(guide.file)
            for guide in self._data.guides
            for url in [self._links.url(guide.file)]
        ]
        if guides:
            text = self._say("The team's guides") + self._colon + self._joined(guides)
            yield item(Priority.SUMMARY, text, 0)

    def _required(self) -> Iterator[Part]:
        names = [code(each.name) for each in self._data.configuration if each.required]
        if names and self._data.services:
            listed = self._phrases.at_most(names, _MOST_REQUIRED)
            yield item(Priority.OUTLINE, self._say("Set") + self._colon + listed, 0)

    def services(self) -> Iterator[Part]:
        """A lone service says no more than the entry points do."""
        services = self._data.services if len(self._data.services) > 1 else ()
        titles = {need.kind: need.title for need in self._data.needs if not need.optional}
        for index, service in enumerate(services[:_MOST_SERVICES]):
            entry = service.entry
            file, line = (entry.file, entry.line) if entry else (service.file, service.line)
            text = self._say(
                "{name} ({kind}): {place}.",
                name=f"**{code(service.name)}**",
                kind=self._running.kind(service),
                place=self._at(f"{file}:{line}", file, line),
            )
            parts = sentence(Priority.SUMMARY, self._running.calls(service))
            if needed := self._joined(titles[kind] for kind in service.needs if kind in titles):
                parts += sentence(Priority.DETAIL, self._say("Needs {names}.", names=needed))
            yield item(
                Priority.SUMMARY if index < _LEADING_SERVICES else Priority.DETAIL, text, 0, parts
            )
        yield from self._rest(len(services) - _MOST_SERVICES)

    def needs(self) -> Iterator[Part]:
        optional = []
        for need in self._data.needs:
            name = link(literal(need.title or need.kind), self._links.url(need.file, need.line))
            if need.optional:
                optional.append(name)
                continue
            parts = sentence(Priority.DETAIL, need.evidence)
            text = f"**{name}**{self._colon}{self._running.necessity(need)}{self._say('.')}"
            yield item(Priority.OUTLINE, text, 0, parts)
        if optional:
            text = self._say("It can also use {names}.", names=self._joined(optional))
            yield item(Priority.DETAIL, text, 0)

    def settings(self) -> Iterator[Part]:
        settings = self._data.configuration
        for each in settings[:_MOST_SETTINGS]:
            text = self._at(each.name, each.file, each.line)
            if value := self._running.value(each):
                text += self._colon + prose(value)
            priority = Priority.DETAIL if self._data.services else Priority.EXTRA
            yield item(priority, text, 0, sentence(Priority.EXTRA, each.summary, " · "))
        yield from self._rest(len(settings) - _MOST_SETTINGS)

    def _rest(self, count: int) -> Iterator[Part]:
        if count > 0:
            yield item(Priority.EXTRA, self._phrases.more(count), 0)

    def _at(self, text: str, file: str, line: int) -> str:
        return link(code(text), self._links.url(file, max(line, 1)))
