"""`explain`: what a file or a symbol is for, and how it is joined to the rest."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.excerpts import excerpt, file_summary, key_symbol, summary
from cartographer.analysis.impact import describe_impact, files_using, users_of
from cartographer.analysis.queries.entities import entities_called, uses_of_entity
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.schemas import explain_schema, schema_meant
from cartographer.analysis.queries.settings import explain_setting, setting_meant
from cartographer.analysis.queries.tracing import parts_of, path_from_entry
from cartographer.analysis.routes import Routes
from cartographer.errors import TargetError
from cartographer.records.answers import ExplanationData, LeftOut, Link
from cartographer.records.files import GUEST_ROLES
from cartographer.records.graph import Call, Symbol
from cartographer.records.map import Place

# With these, an explanation fits on about two screens.
_MOST_ITEMS = 10
_MOST_TESTS = 3
_MOST_LINES = 40
# Beyond this many calls away, nearly everything in a program depends on everything else.
_FARTHEST_EFFECT = 3


class _Use(NamedTuple):
    user: str
    used: str
    line: int
    via: str = "call"
    label: str = ""


def explain(knowledge: Knowledge, target: str) -> ExplanationData:
    codebase = knowledge.codebase
    if key := setting_meant(knowledge, target.strip().strip("`$")):
        return explain_setting(knowledge, key)
    if schema := schema_meant(knowledge, target.strip().strip("`")):
        return explain_schema(knowledge, schema, _MOST_ITEMS, _MOST_LINES)
    index = _entity_meant(knowledge, target.strip().strip("`"))
    if index is None:
        return _explain_symbol(knowledge, knowledge.targets.resolve(target))
    stored = uses_of_entity(codebase, index)
    entity = stored.entity
    if symbol := codebase.symbols.get(entity.symbol):
        return replace(_explain_symbol(knowledge, symbol), summary=entity.summary, stored=stored)
    users = dict.fromkeys(use.file for use in (*stored.writers, *stored.readers))
    source = excerpt(codebase, entity.file, entity.line, 0, min(len(entity.fields), _MOST_LINES))
    return ExplanationData(
        file=entity.file,
        symbol=entity.name,
        line=entity.line,
        end_line=entity.line,
        kind="class",
        role="source",
        summary=entity.summary,
        excerpt=source,
        affected=tuple(users)[:_MOST_ITEMS],
        left_out=LeftOut(affected=max(0, len(users) - _MOST_ITEMS)),
        language=knowledge.words.language,
        stored=stored,
    )


def _entity_meant(knowledge: Knowledge, target: str) -> int | None:
    """An entity's own name beats its namesakes. Its table's name gives way to a symbol."""
    entities = knowledge.codebase.graph.entities
    called = entities_called(knowledge.codebase, target) if target else []
    if len(called) == 1 and entities[called[0]].name == target:
        return called[0]
    try:
        symbol = knowledge.targets.resolve(target)
    except TargetError:
        if len(called) > 1:
            places = (f"{entities[each].file}:{entities[each].line}" for each in called)
            raise TargetError(f"{target!r} could be {', '.join(places)}") from None
        placed = (n for n, each in enumerate(entities) if target == f"{each.file}:{each.line}")
        return next(iter(called or placed), None)
    if symbol.kind == "module" and len(called) == 1:
        return called[0]
    return next((index for index, each in enumerate(entities) if each.symbol == symbol.id), None)


def _explain_symbol(knowledge: Knowledge, symbol: Symbol) -> ExplanationData:
    codebase, words = knowledge.codebase, knowledge.words
    parts = {part.id: part for part in parts_of(codebase, symbol)}
    scores = knowledge.symbol_scores

    def weight(other: Symbol) -> tuple[bool, float]:
        return not codebase.is_source(other), -scores.get(other.id, 0)

    def links(places: dict[str, tuple[Place, str, str]]) -> list[Link]:
        others = sorted((codebase.symbols[key] for key in places if key not in parts), key=weight)
        others.sort(
            key=lambda other: places[other.id][1] == "call"
        )  # Links first: grep misses them.
        # An import adds nothing to the calls between the same two files.
        calling = {other.file for other in others if other.kind != "module"}
        return [
            Link(other.file, other.name, other.line, *places[other.id])
            for other in others
            if symbol.kind != "module" or other.kind != "module" or other.file not in calling
        ]

    callers = links(_first_places(codebase, _uses_of(codebase, parts.values()), by_user=True))
    callees = links(_first_places(codebase, _uses_by(codebase, parts.values()), by_user=False))
    members = sorted(_members(codebase, symbol), key=weight)
    related = _related(codebase, symbol)
    affected = _affected_files(codebase, symbol)
    tests, more_tests = knowledge.tests.covering(symbol, _MOST_TESTS)
    length = symbol.end_line - symbol.line + 1
    role = codebase.files[symbol.file].role
    routes = codebase.shared(Routes)
    note = ""
    if role in GUEST_ROLES:
        note = words.say("Only the imports of tests, examples and vendored code are read.")
    return ExplanationData(
        file=symbol.file,
        symbol=symbol.name,
        line=symbol.line,
        end_line=symbol.end_line,
        kind=symbol.kind,
        role=role,
        summary=purpose(codebase, symbol),
        excerpt=excerpt(codebase, symbol.file, symbol.line, 0, min(length, _MOST_LINES) - 1),
        members=tuple(map(key_symbol, members[:_MOST_ITEMS])),
        related=tuple(map(key_symbol, related[:_MOST_ITEMS])),
        callers=tuple(callers[:_MOST_ITEMS]),
        callees=tuple(callees[:_MOST_ITEMS]),
        reached_by=path_from_entry(knowledge, symbol),
        impact=describe_impact(codebase, symbol, words),
        affected=tuple(affected[:_MOST_ITEMS]),
        tests=tests,
        left_out=LeftOut(
            lines=max(0, length - _MOST_LINES),
            members=len(members[_MOST_ITEMS:]),
            related=len(related[_MOST_ITEMS:]),
            callers=len(callers[_MOST_ITEMS:]),
            callees=len(callees[_MOST_ITEMS:]),
            affected=len(affected[_MOST_ITEMS:]),
            tests=more_tests,
        ),
        note=note,
        language=words.language,
        routes=tuple(route for route in routes.served if routes.handler(route) in parts),
    )


def purpose(codebase: Codebase, symbol: Symbol) -> str:
    """A symbol's summary. An undocumented override takes that of the method it overrides."""
    if symbol.kind == "module":
        return file_summary(codebase, symbol.file)
    return summary(symbol) or summary(codebase.symbols[symbol.overrides or symbol.id])


def _members(codebase: Codebase, symbol: Symbol) -> Sequence[Symbol]:
    if symbol.kind == "module":
        return [s for s in codebase.symbols_in[symbol.file][1:] if not s.owner and not s.test]
    return codebase.members_of.get(symbol.id, ()) if symbol.kind in TYPES else ()


def _related(codebase: Codebase, symbol: Symbol) -> list[Symbol]:
    above = (codebase.symbols[key] for key in (*symbol.bases, symbol.overrides) if key)
    overrides = (other for other in codebase.graph.symbols if other.overrides == symbol.id)
    return [*above, *codebase.subclasses_of.get(symbol.id, ()), *overrides]


def _uses_of(codebase: Codebase, parts: Iterable[Symbol]) -> Iterator[_Use]:
    for part in parts:
        yield from map(_as_use, codebase.calls_to.get(part.id, ()))
        yield from (_Use(r.user, part.id, r.line) for r in codebase.references_to.get(part.id, ()))
        if part.kind == "module":
            for edge in codebase.imports_to.get(part.file, ()):
                yield _Use(codebase.symbols_in[edge.importer][0].id, part.id, edge.line)


def _uses_by(codebase: Codebase, parts: Iterable[Symbol]) -> Iterator[_Use]:
    for part in parts:
        yield from map(_as_use, codebase.calls_from.get(part.id, ()))
        if part.kind == "module":
            for edge in codebase.imports_from.get(part.file, ()):
                yield _Use(part.id, codebase.symbols_in[edge.imported][0].id, edge.line)


def _as_use(call: Call) -> _Use:
    return _Use(
        call.caller, call.callee, call.line, call.rule if call.label else "call", call.label
    )


def _first_places(
    codebase: Codebase, uses: Iterable[_Use], *, by_user: bool
) -> dict[str, tuple[Place, str, str]]:
    places: dict[str, tuple[Place, str, str]] = {}
    for user, used, line, via, label in uses:
        place = Place(codebase.symbols[user].file, line)
        places.setdefault(user if by_user else used, (place, via, label))
    return places


def _affected_files(codebase: Codebase, symbol: Symbol) -> list[str]:
    """The other files whose code uses a symbol, or uses what does, the nearest first."""
    if symbol.kind == "module":
        return files_using(codebase, symbol.file)
    seen = {symbol.id: symbol}
    frontier = [symbol]
    for _ in range(_FARTHEST_EFFECT):
        users = {user.id: user for inner in frontier for user in users_of(codebase, inner)}
        frontier = [user for key, user in users.items() if key not in seen]
        seen |= users
    return list(dict.fromkeys(user.file for user in seen.values()))[1:]
