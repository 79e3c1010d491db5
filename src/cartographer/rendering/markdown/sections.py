"""What the Markdown says, as parts that each have a priority."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from msgspec.structs import astuple

from cartographer.records.map import (
    CoreFile,
    DataPath,
    EntryPoint,
    FirstChange,
    KeySymbol,
    MapData,
    Place,
    Skipped,
)
from cartographer.rendering.calltree import guides
from cartographer.rendering.links import Links
from cartographer.rendering.markdown.document import INDENT, Part, Priority, item, sentence
from cartographer.rendering.markdown.inline import code, link, literal, prose
from cartographer.rendering.markdown.mermaid import COLUMNS, flowchart, sequence_diagram
from cartographer.rendering.markdown.running import RunningSections
from cartographer.rendering.markdown.tables import entity_table, table_part
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.areas import plan_areas
from cartographer.rendering.picture.entities import plan_entities
from cartographer.rendering.picture.system import plan_system
from cartographer.rendering.prose import base_name, symbol_name
from cartographer.rendering.sequence import Sequences
from cartographer.rendering.system import System
from cartographer.rendering.tables import tables

_LEADING_CORE_FILES = 5
_OUTLINED_ENTRIES = 3
_MOST_USES = 3
_OUTLINED_ENTITIES = 3
_MOST_ENTITIES = 8
_MOST_RELATED = 5
_MOST_HANDLERS = 8
_MOST_SKIPPED = 5


class Sections:
    """Builds the sections of a Markdown map."""

    def __init__(self, data: MapData, links: Links, nested: bool) -> None:
        self._data, self._links = data, links
        self._phrases = Phrases(data)
        self._system = System(data)
        self._sequences = Sequences(data, self._system, self._phrases)
        self._say = self._phrases.words.say
        self._joined = self._say(", ").join
        self._colon = self._say(": ")
        self._top = "##" if nested else "#"

    def parts(self) -> list[Part]:
        data, running = self._data, RunningSections(self._data, self._links, self._phrases)
        sections: dict[str, Iterable[Part]] = {
            "setup": [_list(running.steps())],
            "services": [_list(running.services())],
            "needs": [_list(running.needs())],
            "start": [_list(self._entry(*pair) for pair in enumerate(data.entrypoints))],
            "core": [_list(self._core_file(*pair) for pair in enumerate(data.core_files))],
            "types": [_list(map(self._key_type, data.key_types))],
            "entities": self._data_model(),
            "path": [*(self._path(*pair) for pair in enumerate(data.paths)), self._other_paths()],
            "change": [self._change(*pair) for pair in enumerate(data.first_changes)],
            "configuration": [_list(running.settings())],
            "areas": [
                *(self._area_diagram() if self._system.has_parts else ()),
                _list(self._areas()),
            ],
            "packages": [_list(self._packages())],
            "history": self._history(),
            "tables": [
                _frame(f"\n\n{self._top}## {table.title}", [table_part(table, self._links)])
                for table in tables(data, self._phrases)
            ],
            "about": self._about(),
        }
        return [
            *self._overview(),
            *(_frame(self._heading(name), parts) for name, parts in sections.items()),
        ]

    def _heading(self, section: str) -> str:
        """A note that a model chose is part of the heading, so that shortening cannot drop it."""
        heading = f"\n\n{self._top}# {prose(self._phrases.headings[section])}"
        chooser = self._phrases.chooser(section)
        return f"{heading}\n\n*{literal(chooser)}*" if chooser else heading

    def _overview(self) -> Iterator[Part]:
        data, phrases = self._data, self._phrases
        yield _paragraph(Priority.IDENTITY, f"{self._top} {literal(phrases.title)}")
        if data.project.description:
            yield _paragraph(Priority.IDENTITY, prose(data.project.description))
        if data.coverage.notice:
            yield _paragraph(Priority.IDENTITY, f"> {prose(data.coverage.notice)}")
        yield _paragraph(Priority.OUTLINE, prose(" · ".join(phrases.facts())))
        yield from self._narration("overview", "\n\n")
        answers = [f"- **{prose(a.question)}** {prose(a.text)}" for a in phrases.answers()]
        yield _paragraph(Priority.DECORATION, "\n".join(answers))
        if self._system.has_parts:
            diagram = flowchart(plan_system(data, self._system, phrases, COLUMNS))
            key = self._say(
                "An arrow means “calls or needs”, and the thick ones carry the data path."
            )
            yield _paragraph(Priority.DECORATION, f"{diagram}\n\n{key}")
        else:
            yield from self._area_diagram()

    def _area_diagram(self) -> Iterator[Part]:
        if len(self._data.areas) > 1:
            diagram = flowchart(plan_areas(self._data, self._phrases, COLUMNS))
            key = self._say(
                "An arrow means “mainly uses”, and the thick ones carry the data path. "
                "Rounded areas hold the main entry points, and ◆ marks a core file."
            )
            yield _paragraph(Priority.DECORATION, f"{diagram}\n\n{key}")

    def _entry(self, index: int, entry: EntryPoint) -> Part:
        name, kind = self._phrases.entry_name(entry), self._phrases.entry_kinds[entry.kind]
        place = self._place(entry.file, entry.line)
        if entry.symbol != name and symbol_name(entry.file, entry.symbol) == entry.symbol:
            place = self._say("{name} in {place}", name=code(entry.symbol), place=place)
        parts = [
            *sentence(Priority.SUMMARY, entry.summary),
            *sentence(Priority.DETAIL, entry.evidence),
        ]
        handlers = entry.handlers[:_MOST_HANDLERS]
        if handlers:
            names = [self._named(h.name or h.symbol, h.file, h.line, brief=True) for h in handlers]
            if (others := entry.handler_count - len(handlers)) > 0:
                names.append(self._phrases.more(others))
            parts.append(item(Priority.DETAIL, self._joined(names), 1))
        priority = Priority.OUTLINE if index < _OUTLINED_ENTRIES else Priority.DETAIL
        text = self._say(
            "{name} ({kind}): {place}.", name=f"**{code(name)}**", kind=kind, place=place
        )
        return item(Priority.LEAD if index == 0 else priority, text, 0, parts)

    def _core_file(self, index: int, core: CoreFile) -> Part:
        parts = sentence(Priority.SUMMARY, core.summary, self._colon)
        parts += [
            item(Priority.SUMMARY if n == 0 else Priority.EXTRA, prose(reason), 1)
            for n, reason in enumerate(core.reasons)
        ]
        if core.symbols:
            names = [self._named(s.symbol, s.file, s.line, brief=True) for s in core.symbols]
            text = self._say("Start with {names}.", names=self._joined(names))
            parts.append(item(Priority.DETAIL, text, 1))
        parts += self._narration(f"file:{core.file}", f"\n{INDENT}- ")
        priority = Priority.LEAD if index < _LEADING_CORE_FILES else Priority.OUTLINE
        return Part(priority, f"\n{index + 1}. **{self._file(core.file)}**", tuple(parts))

    def _key_type(self, symbol: KeySymbol) -> Part:
        name = self._named(symbol.symbol, symbol.file, symbol.line)
        return item(
            Priority.DETAIL, name, 0, sentence(Priority.DETAIL, symbol.summary, self._colon)
        )

    def _data_model(self) -> Iterator[Part]:
        plan = plan_entities(self._data, self._phrases, COLUMNS)
        if plan.arrows:
            key = self._say("An arrow means “refers to”.")
            yield _paragraph(Priority.DECORATION, f"{flowchart(plan)}\n\n{key}")
        yield _list(self._entities())
        yield entity_table(self._data, self._links, self._phrases)

    def _entities(self) -> Iterator[Part]:
        entities = self._data.entities
        for index, entity in enumerate(entities[:_MOST_ENTITIES]):
            parts = []
            if entity.table not in ("", entity.name):
                table = self._say(", in the table {table}", table=code(entity.table))
                parts.append(Part(Priority.DETAIL, table))
            if targets := list(dict.fromkeys(each.target for each in entity.relations)):
                names = self._phrases.at_most(list(map(code, targets)), _MOST_RELATED)
                related = self._say("Related to {names}.", names=names)
                parts.append(Part(Priority.EXTRA, self._say(". ") + related))
            priority = Priority.SUMMARY if index < _OUTLINED_ENTITIES else Priority.DETAIL
            yield item(priority, self._named(entity.name, entity.file, entity.line), 0, parts)
        if others := len(entities[_MOST_ENTITIES:]):
            yield item(Priority.DETAIL, self._phrases.more(others), 0)

    def _path(self, index: int, path: DataPath) -> Part:
        steps = []
        for number, (step, row) in enumerate(zip(path.steps, guides(path), strict=True)):
            parts = []
            if step.data:
                given = self._say(", given {data}", data=prose(step.data))
                parts.append(Part(Priority.DETAIL, given))
            if site := step.called_at:
                called = self._say(", called at {place}", place=self._brief_place(site))
                parts.append(Part(Priority.EXTRA, called))
            parts += sentence(Priority.DETAIL, step.summary, self._say(". "))
            parts += self._narration(f"step:{index}:{number}", " ")
            name = self._named(symbol_name(step.file, step.symbol), step.file, step.line)
            if step.via != "call":
                name = f"{self._phrases.protocols[step.via]} {code(step.label)} → {name}"
            steps.append(item(Priority.OUTLINE, f"**{number + 1}** {name}", len(row), parts))
        ending = [_paragraph(Priority.SUMMARY, prose(path.ending))] if path.ending else []
        priority = Priority.OUTLINE if index == 0 else Priority.EXTRA
        title = prose(self._phrases.path_title(path))
        sequence = self._sequences.of(path)
        diagram = [_paragraph(Priority.DECORATION, sequence_diagram(sequence))] if sequence else []
        return _frame(f"\n\n{self._top}## {title}", [*diagram, _list(steps), *ending], priority)

    def _other_paths(self) -> Part:
        """One line for each, with the chain of calls that leads to its last step."""
        lines = []
        for path in self._data.other_paths:
            chain = [path.steps[-1]]
            while chain[0].caller is not None:
                chain.insert(0, path.steps[chain[0].caller])
            names = [
                self._named(symbol_name(s.file, s.symbol), s.file, s.line, brief=True)
                for s in chain
            ]
            text = f"{prose(self._phrases.path_title(path))}{self._colon}{' → '.join(names)}"
            lines.append(item(Priority.EXTRA, text, 0))
        return _frame(f"\n\n{self._top}## {self._say('More paths')}", [_list(lines)])

    def _change(self, index: int, change: FirstChange) -> Part:
        place = self._place(change.file, change.line)
        moves = [
            Part(
                Priority.DETAIL,
                f"\n{number}. {prose(move.text)}"
                + (f" ({self._brief_place(move.at)})" if move.at else ""),
            )
            for number, move in enumerate(change.moves, 1)
        ]
        parts = [
            *sentence(Priority.SUMMARY, change.why),
            *sentence(Priority.EXTRA, change.impact),
        ]
        parts.append(_list(moves))
        if change.test_command or change.test_file:
            test = (
                code(change.test_command) if change.test_command else self._file(change.test_file)
            )
            parts.append(
                _paragraph(Priority.SUMMARY, self._say("Check it with {test}.", test=test))
            )
        parts += self._narration(f"change:{index}", "\n\n")
        text = f"{self._top}## {prose(change.title)}\n\n{self._say('In {place}.', place=place)}"
        return Part(
            Priority.OUTLINE if index == 0 else Priority.DETAIL, f"\n\n{text}", tuple(parts)
        )

    def _areas(self) -> Iterator[Part]:
        areas = self._data.areas
        weights = {(area.name, use.area): use.weight for area in areas for use in area.uses}
        for area in areas:
            parts = sentence(Priority.DETAIL, area.summary)
            # A few stray imports against the main direction are no main use.
            main = [u for u in area.uses if 2 * u.weight >= weights.get((u.area, area.name), 0)]
            if strongest := sorted(main, key=lambda use: -use.weight)[:_MOST_USES]:
                names = self._joined(literal(use.area) for use in strongest)
                parts.append(
                    Part(Priority.EXTRA, " " + self._say("Mainly uses {names}.", names=names))
                )
            files = self._phrases.files(area.files)
            text = self._say("{area}, {files}.", area=f"**{code(area.name)}**", files=files)
            yield item(Priority.DETAIL, text, 0, parts)

    def _packages(self) -> Iterator[Part]:
        for package in self._data.project.packages:
            text = self._say(
                "{name} in {place}",
                name=f"**{code(package.name)}**",
                place=code(package.folder or "."),
            )
            parts = sentence(Priority.EXTRA, package.description, self._colon)
            if package.uses:
                uses = self._say("Uses {names}.", names=self._joined(map(code, package.uses)))
                parts.append(Part(Priority.DETAIL, f" · {uses}"))
            yield item(Priority.DETAIL, text, 0, parts)

    def _history(self) -> Iterator[Part]:
        if not (history := self._data.history):
            return
        if history.note:
            yield _paragraph(Priority.EXTRA, prose(history.note))
        for title, churns in (
            (self._say("Changed most often"), history.busiest),
            (self._say("Changed together"), history.together),
        ):
            lines = [
                f"{' + '.join(map(self._file, files))}: {self._phrases.commits(commits)}"
                for files, commits in map(astuple, churns)
            ]
            yield _frame(
                f"\n\n**{title}**", [_list(item(Priority.EXTRA, text, 0) for text in lines)]
            )
        if past := history.example:
            title = f"**{self._say('A change to learn from')}**"
            files = _list(item(Priority.EXTRA, self._file(file), 0) for file in past.files)
            text = f"\n\n{title}\n\n{code(past.commit)} {literal(past.subject)}"
            yield Part(Priority.EXTRA, text, (files,))

    def _about(self) -> Iterator[Part]:
        yield _paragraph(Priority.EXTRA, prose(" ".join(self._phrases.coverage())))
        yield _list(map(self._skipped, self._data.coverage.skipped))
        if unmatched := self._data.requests and self._data.requests.unmatched:
            listed = self._phrases.at_most([code(r.address) for r in unmatched], _MOST_SKIPPED)
            title = self._say("Requests that match no route")
            yield _paragraph(Priority.EXTRA, f"{title}: {listed}")

    def _skipped(self, group: Skipped) -> Part:
        paths, more = self._phrases.skipped(group, _MOST_SKIPPED)
        listed = self._joined(filter(None, [*map(code, paths), more]))
        return item(Priority.EXTRA, f"{prose(group.reason)} ({group.count:,}): {listed}", 0)

    def _narration(self, about: str, opening: str) -> list[Part]:
        parts = []
        for passage in self._phrases.passages(about):
            text = f"*{literal(self._phrases.byline(passage))}:* {prose(passage.text)}"
            quotes = [self._colon + code(each.text.strip()) for each in passage.excerpts]
            places = map(self._brief_place, passage.citations)
            if cited := ["".join(pair) for pair in zip_longest(places, quotes, fillvalue="")]:
                text += f" ({self._joined(cited)})"
            parts.append(Part(Priority.DETAIL, opening + text))
        return parts

    def _file(self, file: str) -> str:
        return link(code(file), self._links.url(file))

    def _place(self, file: str, line: int) -> str:
        return link(code(f"{file}:{line}"), self._links.url(file, line))

    def _brief_place(self, place: Place) -> str:
        if url := self._links.url(place.file, place.line):
            return link(literal(f"{base_name(place.file)}:{place.line}"), url)
        return self._place(place.file, place.line)

    def _named(self, name: str, file: str, line: int, *, brief: bool = False) -> str:
        """A linked name. Where nothing can be linked, its place is written out unless `brief`."""
        url = self._links.url(file, line)
        if url or brief:
            return link(code(name), url)
        return f"{code(name)} ({self._place(file, line)})"


def _frame(text: str, parts: Iterable[Part], priority: Priority = Priority.IDENTITY) -> Part:
    return Part(priority, text, tuple(parts), is_frame=True)


def _list(items: Iterable[Part]) -> Part:
    return _frame("\n", items)


def _paragraph(priority: Priority, text: str) -> Part:
    return Part(priority, f"\n\n{text}")
