"""The answers to queries as plain text, for a terminal or a model."""

from collections.abc import Iterable, Iterator

from cartographer.records.answers import (
    Answer,
    CoveringTest,
    EntityUses,
    ExplanationData,
    Link,
    PlacesData,
    RouteData,
    RouteListing,
    RoutesData,
    SettingUses,
    Use,
)
from cartographer.records.graph import MODULE
from cartographer.records.map import DataPath, Excerpt, HttpRoute, KeySymbol
from cartographer.rendering.calltree import Guide, guides
from cartographer.rendering.phrases import requests_sentence
from cartographer.rendering.running import RunningPhrases
from cartographer.wording import Wording
from cartographer.wording.characters import printable

_MOST_ROWS = 10
_MOST_USES = 2
_GUIDES: dict[Guide, str] = {"fork": "├ ", "last": "└ ", "through": "│ ", "blank": "  "}


def render_answer(answer: Answer, *, source: bool = False) -> str:
    """With `source`, each place is followed by its excerpt."""
    writer = _Writer(Wording(answer.language), source)
    match answer:
        case PlacesData():
            lines = writer.places(answer)
        case ExplanationData():
            lines = writer.explanation(answer)
        case RouteData():
            lines = writer.path(answer)
        case RoutesData():
            lines = writer.routes(answer)
    # A file's name may hold a line break or an escape code. Tabs stay, since they indent code.
    shown = ("\t".join(map(printable, line.split("\t"))).rstrip() for line in lines)
    return "\n".join(shown).strip("\n") + "\n"


class _Writer:
    def __init__(self, words: Wording, source: bool) -> None:
        self._words = words
        self._source = source

    def places(self, answer: PlacesData) -> Iterator[str]:
        for number, place in enumerate(answer.places, start=1):
            yield f"{number:>2}. {_located(place.symbol, place.file, place.line)}"
            details = [place.summary, *(f"- {reason}" for reason in place.reasons)]
            if place.others:
                others = ", ".join(f"{other.symbol}:{other.line}" for other in place.others)
                details.append(self._words.say("See also: {symbols}", symbols=others))
            details += (
                self._words.say("Test: {test}", test=test.command or test.file)
                for test in place.tests
            )
            yield from _indented([*filter(None, details), *self._excerpt(place.excerpt)], 4)
            yield ""
        if answer.left_out:
            yield self._words.count(
                answer.left_out,
                "{n} more file matches less well.",
                "{n} more files match less well.",
            )
        yield answer.note

    def explanation(self, answer: ExplanationData) -> Iterator[str]:
        say, left_out = self._words.say, answer.left_out
        yield _located(answer.symbol, answer.file, answer.line) + f"-{answer.end_line}"
        yield from filter(None, (answer.summary, answer.note))
        if self._source:
            yield from self._section(say("Source"), self._excerpt(answer.excerpt), left_out.lines)
        if answer.setting:
            yield from self._setting(answer.setting)
            return
        if answer.stored:
            yield from self._stored(answer.stored)
            if not answer.stored.entity.symbol:
                return
        yield from self._first_rows(say("Routes"), map(_address, answer.routes))
        yield from self._section(say("Defines"), map(_key, answer.members), left_out.members)
        yield from self._section(say("Inheritance"), map(_key, answer.related), left_out.related)
        yield from self._section(say("Used by"), map(_caller, answer.callers), left_out.callers)
        yield from self._section(say("Uses"), map(_callee, answer.callees), left_out.callees)
        if answer.reached_by:
            way = _Writer(self._words, source=False).path(answer.reached_by)
            yield from self._section(say("How it is reached"), filter(None, way))
        affected = [answer.impact, *answer.affected]
        yield from self._section(say("What a change can reach"), affected, left_out.affected)
        tests = [line for test in answer.tests for line in _test(test)]
        tests = tests or [say("No test was seen to cover it.")]
        yield from self._section(say("Tests"), tests, left_out.tests)

    def _setting(self, uses: SettingUses) -> Iterator[str]:
        say = self._words.say
        value = RunningPhrases(self._words).value(uses.setting) or say("no default is known")
        yield from self._section(say("Value"), [value])
        yield from self._section(say("Outside system"), uses.needs)
        yield from self._first_rows(say("Read by"), map(_user, uses.readers))
        yield from self._first_rows(say("Set in"), (f"{at.file}:{at.line}" for at in uses.set_at))

    def _stored(self, stored: EntityUses) -> Iterator[str]:
        say, entity = self._words.say, stored.entity
        yield from self._section(say("Table"), filter(None, [entity.table]))
        yield from self._section(say("Fields"), (f"{f.name}  {f.type}" for f in entity.fields))
        relations = (f"{r.name} → {r.target}{'[]' * r.many}" for r in entity.relations)
        yield from self._section(say("Relations"), relations)
        lists = {
            say("Written by"): map(_user, stored.writers),
            say("Read by"): map(_user, stored.readers),
            say("Routes that can write it"): map(_address, stored.writing_routes),
            say("Routes that read it"): map(_address, stored.reading_routes),
        }
        for title, rows in lists.items():
            yield from self._first_rows(title, rows)

    def path(self, path: DataPath) -> Iterator[str]:
        yield f"{path.title}  {path.address}".rstrip()
        for step, row in zip(path.steps, guides(path), strict=True):
            line = "".join(_GUIDES[guide] for guide in row)
            line += _located(step.symbol, step.file, step.line)
            if step.called_at:
                site = f"{step.called_at.file}:{step.called_at.line}"
                line += "  " + self._words.say("(called at {place})", place=site)
            line += _crossing(step.via, step.label)
            yield line
            yield from _indented(self._excerpt(step.excerpt), 2 * len(row) + 2)
        yield path.ending
        yield from _indented(self._excerpt(path.ends_at))

    def routes(self, answer: RoutesData) -> Iterator[str]:
        for route in answer.routes:
            yield f"{route.method or '*':<7} {route.path}"
            yield from _indented(self._route(route, is_alone=len(answer.routes) == 1), 10)
        yield ""
        if len(answer.routes) < answer.total:
            counts = {"shown": f"{len(answer.routes):,}", "total": f"{answer.total:,}"}
            yield self._words.say("{shown} of {total} routes.", **counts)
        else:
            yield self._words.count(answer.total, "{n} route.", "{n} routes.")
        if requests := answer.requests:
            yield requests_sentence(self._words, requests)
            rows = (
                f"{r.method} {r.address}  {r.file}:{r.line}".strip() for r in requests.unmatched
            )
            yield from self._section(self._words.say("Requests that match no route"), rows)

    def _route(self, route: RouteListing, *, is_alone: bool) -> Iterator[str]:
        say = self._words.say
        yield _located(route.symbol, route.file, route.line)
        for title, uses in ((say("Client"), route.clients), (say("Test"), route.tests)):
            shown = uses if is_alone else uses[:_MOST_USES]
            yield from (f"{title}: {_user(use)}" for use in shown)
            if len(shown) < len(uses):
                yield say("… and {n} more", n=f"{len(uses) - len(shown):,}")

    def _first_rows(self, title: str, rows: Iterable[str]) -> Iterator[str]:
        rows = list(rows)
        return self._section(title, rows[:_MOST_ROWS], len(rows[_MOST_ROWS:]))

    def _section(self, title: str, rows: Iterable[str], left_out: int = 0) -> Iterator[str]:
        if rows := list(rows):
            if left_out:
                rows.append(self._words.say("… and {n} more", n=f"{left_out:,}"))
            yield from ("", title, *_indented(rows))

    def _excerpt(self, excerpt: Excerpt | None) -> list[str]:
        if not (self._source and excerpt):
            return []
        lines = enumerate(excerpt.text.split("\n"), start=excerpt.line)
        return [f"{number:>5}  {text}" for number, text in lines]


def _located(symbol: str, file: str, line: int) -> str:
    return f"{file}:{line}" if symbol == MODULE else f"{symbol}  {file}:{line}"


def _address(route: HttpRoute) -> str:
    return f"{route.method} {route.path}".strip()


def _user(use: Use) -> str:
    return _located(use.symbol, use.file, use.line)


def _key(symbol: KeySymbol) -> str:
    return f"{_located(symbol.symbol, symbol.file, symbol.line)}  {symbol.summary}"


def _caller(link: Link) -> str:
    return _located(link.symbol, link.at.file, link.at.line) + _crossing(link.via, link.label)


def _callee(link: Link) -> str:
    return _located(link.symbol, link.file, link.line) + _crossing(link.via, link.label)


def _crossing(via: str, label: str) -> str:
    return "" if via == "call" else f"  [{via}: {label}]"


def _test(test: CoveringTest) -> Iterator[str]:
    yield f"{test.file}  {test.reason}"
    if test.command:
        yield f"  $ {test.command}"


def _indented(lines: Iterable[str], width: int = 2) -> Iterator[str]:
    return (" " * width + line for line in lines)
