"""SQL in the code's strings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.linking.values import Unit
from cartographer.manifests.sql import read_sql
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import Expression, last_name
from cartographer.records.facts import Variable
from cartographer.system.data.drafts import Drafts
from cartographer.system.data.migrations import is_never_applied
from cartographer.system.program import Program
from cartographer.system.terms import Call, Term

_STATEMENT = (
    r"select\s[\s\S]{0,4000}?\sfrom\s|(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s"
    r"|update\s+(?:\S+\s+){1,3}set\s|delete\s+from\s|with\s+(?:\w+\s+){1,2}as\s*\("
    r"|(?:create|alter|drop|truncate)\s+(?:virtual\s+)?table\s"
)
# Tells which strings are worth reading. A sentence, as in "Select a file from", has mixed case.
_IS_SQL = re.compile(
    rf"(?:^[\s({UNKNOWN}]*|[\n;]\s*)(?:{_STATEMENT})|\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+[\w\"`\[{UNKNOWN}]"
)
_KEYWORDS = ("from", "join", "into", "update", "table")
_TEXTUAL = frozenset({form.Text, form.Join, form.Either, form.Collection, form.Tuple})


class _Held(NamedTuple):
    unit: Unit
    scope: int
    name: str
    texts: list[str]


def read_strings(program: Program, drafts: Drafts) -> None:
    """A query in a variable belongs to each function that passes the variable to a call."""
    held = dict(_variables_holding_sql(program))
    names = {each.name for each in held.values()} - {""}
    unused = dict(held)
    for unit in program.own_units:
        for number, site in enumerate(unit.facts.sites):
            receiver = site.callee.of if type(site.callee) is form.Attribute else None
            given = (receiver, *site.arguments, *(site.keywords or {}).values())
            texts = _sql_in(program, unit, given)
            named = [each for each in given if last_name(each) in names] if names else ()
            for slot in (slot for each in named for slot in program.slots(Term(unit, each))):
                if slot.variable in held:
                    texts += held[slot.variable].texts
                    unused.pop(slot.variable, None)
            if texts and not is_never_applied(program, unit, site.scope):
                _add(drafts, texts, unit, site.line, program.symbol_at(Call(unit, number)))
    for variable, (unit, scope, _, texts) in unused.items():
        if not is_never_applied(program, unit, scope):
            line = variable.line or getattr(unit.facts.scopes[scope], "line", 1)
            _add(drafts, texts, unit, line, program.symbols.around(unit, scope))


def _variables_holding_sql(program: Program) -> Iterator[tuple[Variable, _Held]]:
    """A function's result is one of them, without a name."""
    for unit in program.own_units:
        for index, scope in enumerate(unit.facts.scopes):
            for name, variable in (*scope.variables.items(), ("", getattr(scope, "returns", None))):
                if texts := variable and _sql_in(program, unit, variable.values):
                    yield variable, _Held(unit, index, name, texts)


def _add(drafts: Drafts, texts: list[str], unit: Unit, line: int, symbol: str) -> None:
    for text in texts:
        changes, queries = read_sql(text, unit.path)
        drafts.changes += (replace(each, line=line) for each in changes)
        drafts.queries += (replace(each, line=line, symbol=symbol) for each in queries)


def _sql_in(program: Program, unit: Unit, expressions: Sequence[Expression | None]) -> list[str]:
    if _TEXTUAL.isdisjoint(map(type, expressions)):
        return []
    return [
        "".join(_constant(program, Term(unit, part)) for part in parts)
        for parts in _strings(expressions)
        if _is_sql("".join(part.text if type(part) is form.Text else UNKNOWN for part in parts))
    ]


def _is_sql(text: str) -> bool:
    # The first two tests rule out nearly every string at a fraction of the pattern's cost.
    is_possible = " " in text and any(map(text.lower().__contains__, _KEYWORDS))
    return is_possible and bool(_IS_SQL.search(text))


def _strings(expressions: Sequence[Expression | None]) -> Iterator[list[Expression | None]]:
    """Each string that these hold, as the parts that it is joined from."""
    for each in expressions:
        if type(each) is form.Text:
            yield [each]
        elif type(each) is form.Join:
            yield [inner for part in each.parts for inner in next(_strings([part]), [part])]
        elif type(each) is form.Either:
            yield from _strings(each.options)
        elif isinstance(each, (form.Collection, form.Tuple)):
            yield from _strings(each.items)


def _constant(program: Program, part: Term) -> str:
    """A literal's text, or that of a name such as `TABLE_FEEDS`, which is only ever one."""
    if type(part.node) is form.Text:
        return part.node.text
    slots = program.slots(part) if isinstance(part.node, (form.Name, form.Attribute)) else ()
    values = [value for slot in slots for value in slot.variable.values]
    return values[0].text if len(values) == 1 and type(values[0]) is form.Text else UNKNOWN
