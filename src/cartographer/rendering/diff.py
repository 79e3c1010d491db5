"""A diff as text for a terminal, and as Markdown for a pull request. The sections are the same."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cartographer.records.diff import (
    Breakage,
    ChangedSymbol,
    DiffData,
    Hop,
    NamedChange,
    RouteChange,
)
from cartographer.records.graph import MODULE
from cartographer.rendering.markdown.inline import code, literal, prose
from cartographer.rendering.markdown.mermaid import label
from cartographer.wording import Wording
from cartographer.wording.characters import printable

_MARKS = {"added": "+", "removed": "-", "changed": "~"}
_ROWS_IN_TERMINAL = 12
_ROWS_IN_MARKDOWN = 6
_HOPS_SHOWN = 4
_FIELDS_SHOWN = 8
_OWNED_SHOWN = 2
_LEADING_JOURNEYS = 2
_WAYS_DRAWN = 5
# GitHub refuses a comment of more than 65,536 characters, which this keeps out of reach.
_LONGEST_PIECE = 200
_SHORT_ID = 10


class _Row(NamedTuple):
    name: str
    place: str = ""
    remark: str = ""  # Prose, in which backticks mark code.
    change: str = ""


class _Section(NamedTuple):
    title: str
    rows: Sequence[_Row]
    command: str = ""
    if_empty: str = ""


def diff_text(data: DiffData) -> str:
    words = Wording(data.language)
    lines = [_headline(data, words)]
    for section in _sections(data, words):
        shown = section.rows[:_ROWS_IN_TERMINAL]
        rows = [
            "  ".join(filter(None, [f"{_MARKS.get(row.change, '')} {row.name}".strip(), *row[1:3]]))
            for row in shown
        ]
        rows += filter(None, [_more(len(section.rows) - len(shown), words)])
        rows += [f"$ {section.command}"] if section.command else []
        lines += ["", section.title, *(f"  {row}" for row in rows or [section.if_empty])]
    lines += ["", *data.notes] if data.notes else []
    return "\n".join(map(printable, lines)) + "\n"


def diff_markdown(data: DiffData) -> str:
    words = Wording(data.language)
    changes = {"added": words.say("added"), "removed": words.say("removed")}
    changes |= {"changed": words.say("changed"), "": ""}
    blocks = [f"### {words.say('What this change does')}", _quiet(_headline(data, words))]
    for section in _sections(data, words):
        shown = section.rows[:_ROWS_IN_MARKDOWN]
        rows = [_markdown_row(row, changes[row.change]) for row in shown]
        rows += filter(None, [literal(_more(len(section.rows) - len(shown), words))])
        blocks += [
            f"**{section.title}**",
            "\n".join(f"- {row}" for row in rows) or section.if_empty,
        ]
        if section.command:
            blocks.append(f"{words.say('Run:')} {code(section.command)}")
    if diagram := "\n  ".join(_diagram(data)):
        blocks.append(f"```mermaid\nflowchart LR\n  {diagram}\n```")
    blocks += map(_quiet, data.notes[:_ROWS_IN_MARKDOWN])
    return "\n\n".join(blocks) + "\n"


def _markdown_row(row: _Row, change: str) -> str:
    name, place = (code(text[:_LONGEST_PIECE]) if text else "" for text in row[:2])
    head = " ".join(filter(None, [change, name, f"({place})" if place and name else place]))
    return " · ".join(filter(None, [head, _quiet(row.remark[: 2 * _LONGEST_PIECE])]))


def _quiet(text: str) -> str:
    return prose(text, quiet=True)


def _headline(data: DiffData, words: Wording) -> str:
    base = data.base[:_SHORT_ID]
    sides = (
        words.say("From `{base}` to `{head}`", base=base, head=data.head[:_SHORT_ID])
        if data.head
        else words.say("From `{base}` to the working tree", base=base)
    )
    if not data.files:
        return sides + words.say(": ") + words.say("nothing has changed.")
    counts = [
        words.count(len(data.files), "{n} file", "{n} files"),
        words.count(len(data.changed), "{n} symbol", "{n} symbols"),
    ]
    if data.broken:
        counts.append(words.count(len(data.broken), "{n} broken place", "{n} broken places"))
    return sides + words.say(": ") + words.say(", ").join(counts)


def _sections(data: DiffData, words: Wording) -> Iterator[_Section]:
    """The riskiest first."""
    say = words.say
    routes = [
        _Row(_address(route), _place(route), change=route.change)
        for route in data.routes
        if route.change != "affected"
    ]
    dependencies = [
        _Row(f"{each.area} → {each.uses}", each.file, change=each.change)
        for each in data.dependencies
    ]
    cycles = [
        _Row(" → ".join([*cycle.files, cycle.files[0]]), f"{cycle.files[0]}:{cycle.line}")
        for cycle in data.cycles
    ]
    owners = [
        _Row(owner.name, "", _some(owner.files, _OWNED_SHOWN, words)) for owner in data.owners
    ]
    no_tests = say("None was seen to reach the change.") if data.changed else ""
    sections = (
        _Section(say("Broken"), [_Row("", _place(each), each.reason) for each in data.broken]),
        _Section(say("Routes"), routes),
        _Section(say("Entities"), [_named(each, words) for each in data.entities]),
        _Section(say("Configuration"), [_named(each, words) for each in data.configuration]),
        _Section(say("Needs"), [_named(each, words) for each in data.needs]),
        _Section(say("New import cycles"), cycles),
        _Section(say("Dependencies between areas"), dependencies),
        _Section(say("Changed code"), list(_symbols(data.changed, words))),
        _Section(say("What reaches it"), list(_reaching(data, words))),
        _Section(
            say("Tests to run"),
            [_Row(test.file, "", test.reason) for test in data.tests],
            data.test_command,
            no_tests,
        ),
        _Section(
            say("No test was seen to reach"),
            [_Row(hop.symbol, _place(hop)) for hop in data.untested if data.tests],
        ),
        _Section(say("Owners"), owners),
        _Section(say("Usually changed too"), [_Row(c.file, "", c.reason) for c in data.companions]),
    )
    return (section for section in sections if section.rows or section.if_empty)


def _symbols(changed: Sequence[ChangedSymbol], words: Wording) -> Iterator[_Row]:
    """What came or went with its class is implied, and so is the top of a file with symbols."""
    whole = {(each.file, each.symbol, each.change) for each in changed if each.change != "changed"}
    with_symbols = {each.file for each in changed if each.symbol != MODULE}
    for each in changed:
        if (each.file, each.symbol.rpartition(".")[0], each.change) in whole:
            continue
        if each.symbol != MODULE:
            users = each.dependents if each.change == "changed" else 0
            remark = words.count(users, "{n} user", "{n} users") if users else ""
            yield _Row(each.symbol, _place(each), remark, each.change)
        elif each.file not in with_symbols:
            yield _Row(each.file, change=each.change)
        elif each.change == "changed":
            yield _Row(each.file, "", words.say("its top level"), each.change)


def _reaching(data: DiffData, words: Wording) -> Iterator[_Row]:
    kinds = {"job": words.say("job"), "command": words.say("command")}
    found = [
        (r.way, _Row(_address(r), "", _way(r.way))) for r in data.routes if r.change == "affected"
    ]
    journeys = []
    for each in data.reached_from:
        if each.kind == "journey":
            title = words.say("The journey “{title}”", title=each.name)
            journeys.append(_Row("", "", title + words.say(": ") + _way(each.way)))
        else:
            remark = kinds[each.kind] + words.say(": ") + _way(each.way)
            found.append((each.way, _Row(each.name, "", remark)))
    yield from journeys[:_LEADING_JOURNEYS]
    yield from (row for _, row in sorted(found, key=lambda pair: len(pair[0])))
    yield from journeys[_LEADING_JOURNEYS:]


def _diagram(data: DiffData) -> Iterator[str]:
    """The nearest routes, jobs and commands, each with its way to the changed code."""
    starts = [(_address(route), route.way) for route in data.routes if route.way]
    starts += [(each.name, each.way) for each in data.reached_from if each.kind != "journey"]
    starts.sort(key=lambda start: len(start[1]))
    ids: dict[Hop, str] = {}
    lines = []
    for number, (name, way) in enumerate(starts[:_WAYS_DRAWN]):
        previous = f's{number}(["{label(name)}"])'
        for hop in dict.fromkeys([way[0], way[-1]]):
            if hop not in ids:
                ids[hop] = f"n{len(ids)}"
                lines.append(f'{ids[hop]}["{label(_name(hop))}"]')
            is_shortened = hop != way[0] and len(way) > 2
            lines.append(f"{previous} {'-.->' if is_shortened else '-->'} {ids[hop]}")
            previous = ids[hop]
        lines.append(f"style {previous} stroke:#d2562b,stroke-width:3px")
    return iter(dict.fromkeys(lines))


def _named(change: NamedChange, words: Wording) -> _Row:
    fields = _some([_MARKS[f.change] + f.name for f in change.fields], _FIELDS_SHOWN, words)
    return _Row(change.name, _place(change), f"{fields} {change.detail}".strip(), change.change)


def _some(names: Sequence[str], most: int, words: Wording) -> str:
    shown = words.say(", ").join(f"`{name}`" for name in names[:most])
    return f"{shown} {_more(len(names) - most, words)}".strip()


def _more(count: int, words: Wording) -> str:
    return words.say("… and {n} more", n=f"{count:,}") if count > 0 else ""


def _way(way: Iterable[Hop]) -> str:
    names = [f"`{_name(hop)}`" for hop in way]
    if len(names) > _HOPS_SHOWN:
        names[_HOPS_SHOWN // 2 : -1] = ["…"]
    return " → ".join(names)


def _name(hop: Hop) -> str:
    return hop.file if hop.symbol == MODULE else hop.symbol


def _address(route: RouteChange) -> str:
    return f"{route.method} {route.path}".strip()


def _place(item: Hop | RouteChange | NamedChange | ChangedSymbol | Breakage) -> str:
    return f"{item.file}:{item.line}"
