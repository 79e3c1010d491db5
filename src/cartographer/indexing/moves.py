"""Carries a linked part over an edit that only moves lines or changes comments.

Linking copies lines and documentation from the facts, and compares lines only for their order. So
if all else in the facts is the same, the old part is right once it has the new lines and texts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from cartographer.records.facts import Definition, Facts, Function, Namespace
from cartographer.records.files import File
from cartographer.records.graph import Arm, Symbol
from cartographer.system.parts import Part

# A record's line lies in the file or symbol that the first of these fields names.
_PLACES = ("file", "importer", "caller", "user")
# Line 0 stands for no line, and line 1 also for a whole file, so neither can move.
_FIXED_LINES = {(0, 0), (1, 1)}


class _Passage(NamedTuple):
    """What a symbol takes from the text of its definition."""

    end_line: int
    doc: str
    digest: str


class Moves(NamedTuple):
    """How one file has changed."""

    file: File
    lines: Mapping[int, int]  # From old to new, as are the passages.
    passages: Mapping[_Passage, _Passage]
    doc: str  # Of the module.
    arms: list[Arm]


def moves_between(old: Facts, new: Facts, file: File) -> Moves | None:
    """How lines and comments have changed, or None if more has. It erases those from both facts."""
    top = new.scopes[0]
    doc, arms = top.doc if isinstance(top, Namespace) else "", new.arms
    (old_lines, old_passages), (new_lines, new_passages) = _erase(old), _erase(new)
    if msgspec.msgpack.encode(old) != msgspec.msgpack.encode(new):
        return None
    lines = sorted({*_FIXED_LINES, *zip(old_lines, new_lines, strict=True)})
    keeps_order = all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(lines))
    passages = set(zip(old_passages, new_passages, strict=True))
    is_unambiguous = len(dict(passages)) == len(passages)
    if not keeps_order or not is_unambiguous:
        return None
    return Moves(file, dict(lines), dict(passages), doc, arms)


def _erase(facts: Facts) -> tuple[list[int], list[_Passage]]:
    """Take the lines and comments out of facts, and return them."""
    lines: list[int] = []
    passages = []
    for scope in facts.scopes:
        if isinstance(scope, Namespace):
            scope.doc = ""
        elif isinstance(scope, Definition):
            if scope.digest:
                passages.append(_Passage(scope.end_line, scope.doc, scope.digest))
                scope.doc = scope.digest = ""
            lines += (scope.line, scope.end_line)
            scope.line = scope.end_line = 0
    for fact in _with_one_line(facts):
        lines.append(fact.line)
        fact.line = 0
    facts.arms = []
    return lines, passages


def _with_one_line(facts: Facts) -> Iterator[Any]:
    yield from (*facts.sites, *facts.mentions, *facts.imports, *facts.marks)
    for scope in facts.scopes:
        yield from scope.variables.values()
        if isinstance(scope, Function):
            yield scope.returns


def moved(part: Part, edits: Sequence[Moves]) -> Part | None:
    """The part after the edits, or None if it holds a line that their facts do not explain."""
    by_path = {moves.file.path: moves for moves in edits}
    graph = part.graph
    by_place = by_path | {
        each.id: by_path[each.file] for each in graph.symbols if each.file in by_path
    }
    try:
        symbols = tuple(
            _moved_symbol(each, by_path[each.file]) if each.file in by_path else each
            for each in graph.symbols
        )
        unmoved = replace(part, graph=replace(graph, files=(), symbols=(), arms={}))
        rest: Part = _moved(unmoved, by_place, None)
    except LookupError:
        return None
    files = tuple(by_path[each.path].file if each.path in by_path else each for each in graph.files)
    arms = graph.arms | {path: moves.arms for path, moves in by_path.items()}
    arms = {file.path: arms[file.path] for file in files if arms.get(file.path)}
    return replace(rest, graph=replace(rest.graph, files=files, symbols=symbols, arms=arms))


def _moved_symbol(symbol: Symbol, moves: Moves) -> Symbol:
    if symbol.kind == "module":
        return replace(symbol, end_line=max(moves.file.lines, 1), doc=moves.doc)
    if not symbol.digest and not symbol.doc:  # A plug-in made it, so it has no text.
        return replace(symbol, line=moves.lines[symbol.line], end_line=moves.lines[symbol.end_line])
    passage = moves.passages[_Passage(symbol.end_line, symbol.doc, symbol.digest)]
    return replace(symbol, line=moves.lines[symbol.line], **passage._asdict())


def _moved(value: Any, by_place: Mapping[str, Moves], moves: Moves | None) -> Any:
    """Any plain data with its lines moved. `moves` are those of the record that holds it."""
    kind: type = type(value)
    if kind is list or kind is tuple:
        return kind([_moved(item, by_place, moves) for item in value])
    if kind is dict:
        return {key: _moved(item, by_place, moves) for key, item in value.items()}
    if (place := _place_field(kind)) and not (moves := by_place.get(getattr(value, place))):
        return value
    if (fields := _fields(value)) is None:
        return value
    fields = _moved(fields, by_place, moves)
    if "line" in fields:
        fields["line"] = (moves.lines if moves else {})[fields["line"]]
    return kind(**fields)


@cache
def _place_field(kind: type) -> str | None:
    return next((name for name in _PLACES if hasattr(kind, name)), None)


def _fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, msgspec.Struct):
        return asdict(value)
    if hasattr(value, "_asdict"):  # A named tuple.
        return dict(value._asdict())
    return vars(value) if is_dataclass(value) else None
