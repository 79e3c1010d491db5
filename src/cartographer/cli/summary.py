"""The map on one screen of a terminal.

Everything is built as `Text`, never as markup, so that a repository cannot style the output.
"""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cartographer.records.map import DataPath, MapData
from cartographer.rendering.running import RunningPhrases
from cartographer.wording import Wording
from cartographer.wording.characters import printable

_WIDEST = 110  # Longer lines are hard to read.
_ENTRY_POINTS_SHOWN = 5
_ENTITIES_SHOWN = 8
_SERVICES_SHOWN = _SETTINGS_SHOWN = 6
_DEEPEST_INDENT = 8


def print_summary(data: MapData) -> None:
    console = Console(highlight=False)
    console.print(
        Group(*_sections(data, Wording(data.language))), width=min(console.width, _WIDEST)
    )


def _sections(data: MapData, words: Wording) -> Iterator[RenderableType]:
    yield from _introduction(data, words)
    yield from _section(words.say("The services"), _services(data, words))
    yield from _section(words.say("What it needs"), list(_needs(data, words)))
    entries = (
        (_symbol(entry.symbol, entry.file, entry.line, entry.name), _prose(entry.evidence))
        for entry in data.entrypoints[:_ENTRY_POINTS_SHOWN]
    )
    yield from _section(words.say("Where it starts"), _numbered(entries))
    core = ((_place(core.file), _prose(next(iter(core.reasons), ""))) for core in data.core_files)
    yield from _section(words.say("Core files"), _numbered(core))
    yield from _section(words.say("What it stores"), _entities(data, words))
    for path in data.paths[:1]:
        yield from _section(words.say("How data travels"), list(_walk(path)))
    yield from _section(words.say("More paths"), [*map(_journey, data.paths[1:])])
    changes = (
        (_prose(change.title, ""), _place(change.file, change.line), _code(change.test_command))
        for change in data.first_changes
    )
    yield from _section(words.say("Your first change"), _numbered(changes))
    skipped = [_prose(f"{group.count:,} · {group.reason}") for group in data.coverage.skipped]
    yield from _section(words.say("Skipped"), skipped)
    yield Text()
    yield _prose(words.say("For the whole map, add `-o map.html`."))


def _introduction(data: MapData, words: Wording) -> Iterator[RenderableType]:
    project = data.project
    facts = [
        words.count(project.files, "{n} file", "{n} files"),
        words.count(project.lines, "{n} line", "{n} lines"),
        ", ".join(language.name for language in project.languages),
    ]
    title = Text(printable(" · ".join(filter(None, [project.name, project.focus]))), "bold")
    yield Text("  ").join(filter(None, [title, _prose(" · ".join(facts))]))
    if project.description:
        yield _prose(project.description, "")
    for command in project.commands:
        yield Text.assemble(("  $ ", "dim"), _code(command.command))
    if guides := words.say(", ").join(f"`{guide.file}`" for guide in data.guides):
        yield _prose(words.say("The team's guides") + words.say(": ") + guides)


def _entities(data: MapData, words: Wording) -> list[RenderableType]:
    names = [f"`{entity.name}`" for entity in data.entities[:_ENTITIES_SHOWN]]
    if others := len(data.entities[_ENTITIES_SHOWN:]):
        names.append(words.say("… and {n} more", n=f"{others:,}"))
    return [_prose(words.say(", ").join(names))] if names else []


def _services(data: MapData, words: Wording) -> list[RenderableType]:
    """A row for each service. A single one is left out, since the entry points show it."""
    phrases, services = RunningPhrases(words), data.services if len(data.services) > 1 else ()
    rows: list[RenderableType] = [
        Text.assemble(
            (printable(each.name), "bold"),
            "  ",
            _prose(f"{phrases.kind(each)}  {phrases.calls(each)}"),
        )
        for each in services[:_SERVICES_SHOWN]
    ]
    return rows + _more(words, len(services) - _SERVICES_SHOWN)


def _needs(data: MapData, words: Wording) -> Iterator[RenderableType]:
    phrases, joined = RunningPhrases(words), words.say(", ").join
    for need in data.needs:
        if not need.optional:
            name, necessity = (printable(need.title), "bold"), _prose(phrases.necessity(need))
            yield Text.assemble(name, "  ", necessity, "  ", _place(need.file, need.line))
    if optional := joined(need.title for need in data.needs if need.optional):
        yield _prose(words.say("It can also use {names}.", names=optional))
    required = [each.name for each in data.configuration if each.required and data.services]
    if required:
        yield _prose(words.say("Set") + words.say(": ") + f"`{joined(required[:_SETTINGS_SHOWN])}`")
        yield from _more(words, len(required) - _SETTINGS_SHOWN)
    if data.services and data.configuration:
        yield _prose(
            words.count(
                len(data.configuration),
                "It has {n} setting.",
                "It has {n} settings, which `explain` describes by name.",
            )
        )


def _more(words: Wording, count: int) -> list[RenderableType]:
    return [_prose(words.say("… and {n} more", n=f"{count:,}"))] if count > 0 else []


def _section(title: str, rows: Sequence[RenderableType]) -> Iterator[RenderableType]:
    if rows:
        yield Text("\n" + title, "bold magenta")
        yield Padding(Group(*rows), (0, 0, 0, 2), expand=False)


def _numbered(items: Iterable[Iterable[Text]]) -> list[RenderableType]:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(justify="right", style="dim")
    grid.add_column(overflow="fold")
    for number, lines in enumerate(items, start=1):
        grid.add_row(str(number), Text("\n").join(filter(None, lines)))
    return [grid] if grid.rows else []


def _journey(path: DataPath) -> Text:
    return Text("  ").join(filter(None, [_prose(path.title, ""), _code(path.address)]))


def _walk(path: DataPath) -> Iterator[RenderableType]:
    """Each step, indented beneath the one that calls it."""
    yield _journey(path)
    depths: list[int] = []
    for step in path.steps:
        depths.append(0 if step.caller is None else depths[step.caller] + 1)
        arrow = "  " * min(depths[-1], _DEEPEST_INDENT) + "→ "
        crossing = "" if step.via == "call" else f"[{step.via}] "
        yield Text.assemble((arrow + crossing, "dim"), _symbol(step.symbol, step.file, step.line))
    if path.ending:
        yield _prose(path.ending)


def _symbol(symbol: str, file: str, line: int, label: str = "") -> Text:
    return Text.assemble((printable(label or symbol), "bold"), "  ", _place(file, line))


def _place(file: str, line: int | None = None) -> Text:
    return Text(printable(f"{file}:{line}" if line else file), "cyan")


def _code(text: str) -> Text:
    return Text(printable(text), "green")


def _prose(text: str, style: str = "dim") -> Text:
    """A sentence of the map, in which backticks mark code."""
    parts = printable(text).split("`")
    return Text.assemble(*((part, "" if at % 2 else style) for at, part in enumerate(parts)))
